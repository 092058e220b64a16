"""The commands, a module for each topic, in the order that the help lists them."""

from storyken.cli.commands import (
    asking,
    characters,
    checkpoints,
    connecting,
    controls,
    entries,
    events,
    files,
    history,
    ledger,
    linting,
    manuscripts,
    mcp,
    memories,
    minds,
    playing,
    rewriting,
    starting,
    stories,
    views,
    work,
    worlds,
)

TOPICS = [
    *(module.topic for module in (starting, connecting, mcp, playing, asking, stories, events, controls)),
    controls.groups,
    *(
        module.topic
        for module in (history, checkpoints, characters, entries, worlds, memories, minds, views, work, files)
    ),
    *(topic for module in (linting, manuscripts, ledger, rewriting) for topic in module.TOPICS),
]
