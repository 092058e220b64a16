"""The commands, a module for each topic, in the order that the help lists them."""

from storyken.cli.commands import (
    asking,
    characters,
    checkpoints,
    controls,
    entries,
    events,
    files,
    history,
    starting,
    stories,
    worlds,
)

TOPICS = [
    *(module.topic for module in (starting, asking, stories, events, controls)),
    controls.groups,
    *(module.topic for module in (history, checkpoints, characters, entries, worlds, files)),
]
