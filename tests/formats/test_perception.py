import json
from dataclasses import asdict

import pytest

from storyken.errors import InvalidInputError

CAST = ["Mira", "Oren", "Pell"]
PARTS = [{"kind": "speech", "text": "Good night."}, {"kind": "thought", "text": "He took the key."}]


@pytest.fixture
def told(library):
    story = library.create_story(cast=CAST)
    story.add(
        [
            {"id": "a", "speaker": "Mira", "parts": PARTS, "present": CAST, "asleep": ["Pell"]},
            {"id": "b", "speaker": "Oren", "text": "Sleep well. <think>She knows.</think>"},
            {"kind": "leave", "who": "Oren"},
            {"kind": "time", "text": "Two days later"},
            {"kind": "enter", "who": "Oren", "text": "You are soaked."},
            {"kind": "join", "who": "Pell", "group": "Guild"},
            {"kind": "disclose", "who": "#Guild", "text": "The harbour is shut."},
            {"kind": "forget", "who": "Oren", "events": ["a"]},
            {"id": "c", "text": "Pell wakes up. Mira leaves the room."},
        ]
    )
    return story


def answers(story):
    return story.events(), [story.context(name, "What happened?").text for name in CAST]


def test_an_export_keeps_what_was_stated_and_inferred_even_through_later_edits(library, told):
    copy = library.story(library.import_data(told.export()).story)
    assert answers(copy) == answers(told)
    for story in (told, copy):
        story.revise("b", "Goodbye. *He walks out.*")
    assert answers(copy) == answers(told)


def test_a_listing_imports_as_the_same_events_and_groups_stay_out_of_the_cast(library, told):
    listing = "\n".join(json.dumps(asdict(event)) for event in told.events())
    result = library.import_data(listing.encode())
    assert result.cast == CAST
    assert library.story(result.story).events() == told.events()


@pytest.mark.parametrize(
    "damage",
    [
        {"private": []},
        {"parts": None, "private": [[5, 900, "thought", None, []]]},
        {"parts": None, "private": [[5, 9, "thought", None, []], [0, 6, "ooc", None, []]]},
        {"parts": None, "private": [[0, 4, "speech", None, []]]},
        {"placing": [[["x", "here", "speaks", -(10**9), True]]]},
        {"seconds": 10**30},
        {"group": "Guild"},
        {"whispers": []},
    ],
    ids=str,
)
def test_an_export_with_damaged_perception_is_refused(library, told, damage):
    document = json.loads(told.export())
    next(record["event"] for record in document["story"]["records"] if "event" in record).update(damage)
    with pytest.raises(InvalidInputError, match="damaged"):
        library.import_data(json.dumps(document).encode())
