"""Books: plain text, Markdown, DOCX and EPUB, as chapters, scenes and paragraphs."""
