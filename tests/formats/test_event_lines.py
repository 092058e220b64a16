import json
from dataclasses import asdict

import pytest

from storyken import InvalidInputError

EVENTS = [
    {"id": "s", "kind": "scene", "place": "The chapel", "date": "Midwinter"},
    {"id": "a", "speaker": "Mira", "text": "It is under the altar.", "present": ["Mira", "Oren"]},
    {"id": "b", "text": "The candle\u2028went out."},
    {"id": "c", "kind": "note", "text": "Slow down."},
    {"id": "d", "speaker": "Bram", "text": "Anyone here?", "present": []},
]


def lines(*events):
    return "\n".join(json.dumps(event, ensure_ascii=False) for event in events).encode()


def said(speaker, *present):
    return {"speaker": speaker, "text": "Well.", "present": present}


@pytest.mark.parametrize(
    "data",
    [
        lines(*EVENTS),
        b"\n" + lines(*EVENTS).replace(b"\n", b"\r\n\r\n"),
        b"```json\n" + lines(*EVENTS) + b"\n```\n",
        json.dumps(EVENTS, indent=2).encode(),
        json.dumps({"events": EVENTS, "next": "d"}).encode(),
    ],
    ids=["lines", "spaced lines", "fenced", "array", "page"],
)
def test_events_are_read_as_if_they_had_been_added(library, data):
    expected = library.create_story(cast=["Mira", "Oren", "Bram"]).add(EVENTS).events
    result = library.import_data(data)
    assert (result.format, result.cast, result.warnings) == ("jsonl", ["Mira", "Oren", "Bram"], [])
    assert library.story(result.story).events() == expected


def test_what_a_story_lists_can_be_imported(library):
    listed = library.story(library.import_data(lines(*EVENTS)).story).events()
    assert library.story(library.import_data(lines(*map(asdict, listed))).story).events() == listed


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "Hush.", "presnet": ["Mira"]}', "presnet: is not a known field"),
        ('{"text": "Hush.", "presnet": null}', "presnet"),
        ('{"text": "Hush.", "present": "Mira"}', "present"),
        ('{"text": "Hush.", "present": [], "present": ["Oren"]}', "given twice"),
        ('{"text": "Hush.", "presence": ["Mira"]}', "go in `present`"),
        ('{"text": "Hush.", "presence": "given"}', "missing"),
        ('{"events": [], "present": ["Mira"]}', "'present' is not a known field"),
        ('{"kind": "line", "text": "Hush."}', "needs a speaker"),
        ('{"id": "a", "text": "Other."}', "taken by the event at line 1"),
        ('{"text": "\\ud800"}', "text"),
        ('{"text": "Hush.",}', "not valid JSON"),
        ('{"text": ', "never ends"),
        ('"Hush."', "an event is an object"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        pytest.param("9" * 10_000, "too long", id="long number"),
    ],
)
def test_an_error_names_the_line_and_nothing_is_written(library, line, cause):
    with pytest.raises(InvalidInputError, match=f"^inn.jsonl: Line 3.*{cause}"):
        library.import_data(lines(EVENTS[1]) + f"\n\n{line}\n".encode(), name="inn.jsonl")
    assert library.stories() == []


def test_a_file_called_jsonl_is_never_taken_for_a_transcript(library):
    with pytest.raises(InvalidInputError, match="Line 1"):
        library.import_data(b"My events\n" + lines(*EVENTS), name="inn.jsonl")


@pytest.mark.parametrize(
    ("events", "cast"),
    [
        ([said("Luc Moreau"), said("Mira", "luc")], ["Luc Moreau", "Mira"]),
        ([said("Luc"), said("Mira", "Luc Moreau")], ["Mira", "Luc Moreau"]),
        ([said("Guard"), said("Second Guard")], ["Guard", "Second Guard"]),
        ([said("Guard", "Second Guard")], ["Guard", "Second Guard"]),
        ([said("Guard", "Guard 2")], ["Guard", "Guard 2"]),
        ([said("Mira", "Mary", "Mary Jane")], ["Mira", "Mary", "Mary Jane"]),
    ],
)
def test_a_short_form_is_one_character_only_beyond_doubt(library, events, cast):
    result = library.import_data(lines(*events))
    assert result.cast == cast
    assert {name for event in library.story(result.story).events() for name in event.present} == set(cast)


def test_two_speakers_are_never_merged_and_the_author_is_told(library):
    result = library.import_data(lines(said("Luc"), said("Luc Moreau")))
    assert result.cast == ["Luc", "Luc Moreau"]
    assert "different people" in result.warnings[0]


def test_a_shared_surname_places_nobody(library):
    result = library.import_data(lines(said("Ana Moreau"), said("Luc Moreau"), said("Mira", "Moreau")))
    assert result.cast == ["Ana Moreau", "Luc Moreau", "Mira"]
    assert library.story(result.story).events()[-1].present == ["Mira"]
    assert "'Moreau' fits more than one" in result.warnings[0]


def test_importing_the_same_events_again_adds_nothing(library):
    story = library.import_data(lines(*EVENTS)).story
    again = library.import_data(lines(*EVENTS), into=story)
    assert (again.events, len(library.story(story).events())) == (0, len(EVENTS))
    assert "already" in again.warnings[0]
