"""Talemate's saved scenes."""
