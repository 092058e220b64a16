"""Lint."""

from storyken.server.routing import Topic

topic = Topic("Lint")
