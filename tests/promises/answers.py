"""Asks a story everything, so that two stories, or one story at two moments, can be compared."""

from dataclasses import asdict

from tests.promises.material import BLANK, QUERIES

# Few turns leave most of a short story to be recalled; the small budgets cut lines and sheets short.
SHAPES = ({"budget": 200, "turns": 2}, {"budget": 450, "turns": 1, "moments": 3}, {"budget": 16_000, "turns": 2})
EVENT_FIELDS = ("id", "kind", *BLANK)


def told(story, viewer, as_of=None, receipts=False):
    """What the viewer is handed. Receipts are the author's, and may depend on anything."""
    answers = [asdict(story.recall(viewer, query, 5, as_of=as_of)) for query in QUERIES]
    for message, shape in zip((*QUERIES, None), SHAPES[::-1], strict=True):
        context = asdict(story.context(viewer, message, **shape, as_of=as_of))
        answers.append(context if receipts else context | {"receipt": None})
    return answers


def shown(story, as_of=None):
    """What the author sees of the story."""
    info = story.info(as_of=as_of)
    return (
        story.events(as_of=as_of),
        info.cast,
        info.places,
        info.groups,
        info.elapsed,
        info.player,
        info.shared_history,
    )


def sent(event):
    return {name: event[name] for name in EVENT_FIELDS}


def unversioned(part):
    return {name: value for name, value in part.items() if name != "version"}


def retold(library, state):
    """A new story that is only ever told this state."""
    story = library.create_story(
        cast=[unversioned(character) for character in state.characters.values()],
        entries=[unversioned(entry) for entry in state.entries.values()],
        **unversioned(state.options),
    )
    waiting, earlier = [], set()
    for event in state.events:
        # A rule can outlive what it is about, but cannot be told without it.
        gone = [{"id": each, "kind": "note", "text": "Gone."} for each in event["events"] or () if each not in earlier]
        waiting += [*gone, sent(event)]
        earlier.add(event["id"])
        if gone:
            story.add(waiting)
            waiting = []
        for stand_in in gone:
            story.retract(stand_in["id"])
    story.add(waiting)
    return story
