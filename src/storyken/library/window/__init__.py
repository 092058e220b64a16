"""`story.window`: a stretch of a story, for its author to read."""
