"""A short story to look around in."""

import tomllib
from importlib.resources import files
from typing import TYPE_CHECKING

from storyken.library.story import Story

if TYPE_CHECKING:
    from storyken.library.library import Library


def create(library: "Library") -> Story:
    script = tomllib.loads(files(__package__).joinpath("example.toml").read_text(encoding="utf-8"))
    story, told = library.create_story(**script["story"], effort="off"), script["told"]
    try:
        story.add(told["events"])
        story.memories.extend(told["memories"])
        story.ledger.claims.extend(told["claims"])
        story.ledger.states.extend(told["states"])
        story.ledger.relations.extend(told["relations"])
    except BaseException:
        story.delete()
        raise
    return story
