"""Memories and lore as a folder of Markdown notes, such as Obsidian keeps."""
