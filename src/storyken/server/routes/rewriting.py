"""Voices and rewriting."""

from storyken.server.routing import Topic

topic = Topic("Voices and rewriting")
