"""What each turn was given, and what came of it."""

from storyken.server.routing import Topic

topic = Topic("Traces")
