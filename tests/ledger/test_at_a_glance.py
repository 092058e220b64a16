import pytest

from storyken.errors import InvalidInputError, NotFoundError, TooLargeError


@pytest.fixture
def example(library):
    return library.create_example()


def cell(story, claim, character, **options):
    return next(row for row in story.ledger.grid([character], **options).rows if row.id == claim).cells[0]


def test_lanes_tell_being_there_from_hearing_sleeping_and_forgetting(library):
    story = library.create_story(cast=["Mira", "Oren", "Tam"])
    story.add(
        [
            {"id": "a", "speaker": "Mira", "text": "One.", "present": ["Mira", "Oren"]},
            {"id": "b", "speaker": "Mira", "text": "Two."},
            {"id": "c", "speaker": "Mira", "text": "Three.", "present": ["Mira"], "hearing": ["Oren"]},
            {"id": "d", "speaker": "Mira", "text": "Four.", "present": ["Mira"], "hearing": [], "asleep": ["Oren"]},
            {"id": "told", "kind": "disclose", "who": "Tam", "text": "The well is dry."},
            {"kind": "forget", "who": "Mira", "events": ["b"]},
        ]
    )
    mira, oren, tam = story.ledger.lanes().lanes
    assert [(run.start, run.stop, run.state, run.given) for run in oren.runs] == [
        (0, 1, "there", True),
        (1, 2, "there", False),
        (2, 3, "hearing", True),
        (3, 6, "asleep", True),
    ]
    assert [run.event for run in mira.runs if run.state == "forgotten"] == ["b"]
    assert (tam.runs, [(mark.event, mark.texts) for mark in tam.learned]) == ([], [("told", ["The well is dry."])])


def test_lanes_zoom_in_on_a_part_and_locate_events(example):
    second = example.ledger.lanes().parts[1]
    zoomed = example.ledger.lanes(["Isbet"], first=second.first, last=second.last, locate=["whisper", "gone"])
    assert [part.title for part in zoomed.parts] == ["Chapter 2: The oil store"]
    assert [mark.event for mark in zoomed.lanes[0].learned] == ["oil"]
    assert {event: at.where for event, at in zoomed.located.items()} == {"whisper": "Chapter 3: The hearing"}
    with pytest.raises(InvalidInputError, match="comes after"):
        example.ledger.lanes(first="back", last="one")
    with pytest.raises(NotFoundError):
        example.ledger.lanes(["Nobody"])
    with pytest.raises((TooLargeError, InvalidInputError)):
        example.ledger.grid(["Nell"] * 41)


def test_lanes_stay_small_for_a_long_story_with_a_large_cast(library):
    story = library.create_story(cast=[f"Guard {n}" for n in range(30)])
    assert story.ledger.lanes().parts == story.ledger.grid().parts == []
    story.add([{"text": "Rain.", "present": ["Guard 29", f"Guard {n % 2}"]} for n in range(1000)])
    found = story.ledger.lanes()
    assert (len(found.lanes), len(found.parts)) == (10, 10)
    assert [(run.start, run.stop, run.state) for run in found.lanes[0].runs] == [(0, 1000, "partly")]
    assert (found.lanes[-1].character, found.lanes[-1].there) == ("Guard 29", 1000)


def test_the_grid_agrees_with_the_ledger_at_the_end_of_every_chapter(example):
    for part in example.ledger.grid().parts:
        grid = example.ledger.grid(as_of=part.last)
        for row, claim in zip(grid.rows, example.ledger.claims.list(as_of=part.last), strict=True):
            holders = sorted(name for name, one in zip(grid.people, row.cells, strict=True) if one.holds)
            assert (holders, row.reader.holds) == (claim.holders, claim.reader)
    nell = cell(example, "bell", "Nell")
    assert (nell.how, nell.told_by, nell.since, nell.where) == ("told", "Tavish", "note", "Chapter 2: The oil store")
    found = example.ledger.grid(search="CORVIN", offset=1, limit=1)
    assert (found.total, [row.id for row in found.rows]) == (3, ["bell"])


@pytest.mark.parametrize("kind", ["forget", "never_learn"])
def test_a_claim_given_by_name_outlasts_its_passage_and_the_author_is_told(example, kind):
    assert example.add({"kind": kind, "who": "Nell", "events": ["note"]}).warnings == []
    [warning] = example.add({"kind": kind, "who": "Isbet", "events": ["whisper"]}).warnings
    assert "still held by Isbet" in warning
    nell, isbet = cell(example, "bell", "Nell"), cell(example, "bell", "Isbet")
    assert (nell.holds, nell.forgot) == (False, "note")
    assert (isbet.holds, isbet.forgot, isbet.given) == (True, "whisper", ["Isbet"])
    assert cell(example, "bell", "Nell", as_of="lost").holds
