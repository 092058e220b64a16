"""storyken's own format: a whole story or world as one JSON document."""
