"""Manuscripts."""

from storyken.server.routing import Topic

topic = Topic("Manuscripts")
