"""A game's options, bios and facts."""

from storyken.server.routing import Topic

topic = Topic("Games")
