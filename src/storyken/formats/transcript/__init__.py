"""Plain transcripts and scripts: `Name: words`, with narration between."""
