"""Lint."""

from storyken.cli.topic import Topic

TOPICS: list[Topic] = []
