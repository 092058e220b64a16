"""What each turn was given, and what came of it."""

from storyken.cli.topic import Topic

topic = Topic("Traces")
