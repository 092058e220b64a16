"""A game's options, bios and facts."""

from storyken.cli.topic import Topic

topic = Topic("Games")
