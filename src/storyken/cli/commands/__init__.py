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
    game,
    history,
    ledger,
    linting,
    manuscripts,
    mcp,
    memories,
    minds,
    notes,
    playing,
    profiles,
    rewriting,
    starting,
    stories,
    traces,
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
    *(module.topic for module in (game, profiles, notes, traces)),
    *(topic for module in (linting, manuscripts, ledger, rewriting) for topic in module.TOPICS),
]
