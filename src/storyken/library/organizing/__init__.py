"""The organizer: what a model has yet to write for a story, and the doing of it."""
