"""Worlds, events, names and timelines: plain types, with no I/O."""
