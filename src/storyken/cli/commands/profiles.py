"""Profiles, and which NPCs have them."""

from storyken.cli.topic import Topic

topic = Topic("Profiles")
