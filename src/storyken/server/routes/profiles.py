"""Profiles, and which NPCs have them."""

from storyken.server.routing import Topic

topic = Topic("Profiles")
