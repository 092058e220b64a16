"""Leaving, returning and the story's clock."""

import pytest

from storyken import limits
from tests.viewpoints import bridges, heard, ids, line, who_is_told

LEAVE = {"id": "out", "kind": "leave", "who": "Oren"}
ENTER = {"id": "in", "kind": "enter", "who": "Oren", "text": "Your boots are wet."}
BACK = "You are back, after 2 days. With you: Mira, Tam. Your boots are wet."


def time(text, id=None):
    return {"id": id, "kind": "time", "text": text, "present": ["Mira", "Tam"]}


@pytest.fixture
def story(library):
    story = library.create_story(cast=["Mira", "Oren"], player="Tam")
    story.add(line("Mira", ["Oren", "Tam"], id="start"))
    return story


@pytest.fixture
def returned(story):
    story.add([LEAVE, time("Two days later", "days"), line("Mira", ["Tam"], id="secret"), ENTER])
    story.add(line("Tam", id="after"))
    return story


def test_a_return_is_one_gap_and_then_one_bridge_before_the_lines_that_follow(returned):
    recent = returned.context("Oren", turns=100).sections[-1].items
    assert [item.kind for item in recent] == ["line", "leave", "gap", "bridge", "line"]
    assert bridges(returned, "Oren") == [BACK]
    assert bridges(returned, "Mira") == []
    assert "Oren arrives." in returned.context("Mira").text


def test_a_duration_counts_only_the_time_of_that_absence(story):
    story.add({"kind": "time", "text": "A week later", "present": ["Mira", "Oren", "Tam"]})
    story.add([LEAVE, time("Two days later"), time("Three hours later"), ENTER])
    story.add([LEAVE | {"id": None}, line("Mira", ["Tam"]), {"kind": "enter", "who": "Oren"}])
    assert [bridge.partition(".")[0] for bridge in bridges(story, "Oren")] == [
        "You are back, after 2 days and 3 hours",
        "You are back",
    ]


def test_a_duration_follows_edits(returned):
    returned.revise("days", "Five hours later")
    assert "after 5 hours" in bridges(returned, "Oren")[0]
    returned.revise("days", duration="PT90M")
    assert "after 1 hour and 30 minutes" in bridges(returned, "Oren")[0]
    returned.retract("days")
    assert bridges(returned, "Oren")[0].startswith("You are back. ")


def test_words_written_from_a_duration_stay_in_step_with_it(story):
    story.add({"id": "t", "duration": "two days"})
    assert story.revise("t", duration=3_600).event.text == "1 hour later"
    assert story.revise("t", "Three days later").event.duration == story.info().elapsed == 3 * 86_400


def test_a_first_entrance_says_so(library):
    story = library.create_story(cast=["Mira", "Oren"])
    story.add([line("Mira", []), {"duration": 600, "present": ["Mira"]}, ENTER])
    assert bridges(story, "Oren") == [
        "You are here for the first time in this story. With you: Mira. Your boots are wet."
    ]


def test_an_arrival_note_reaches_no_other_character_and_can_be_edited(returned):
    assert who_is_told(returned, "boots") == {"Oren", "@narrator", "@author"}
    returned.revise("in", "You are hungry.")
    assert bridges(returned, "Oren") == [BACK.replace("Your boots are wet", "You are hungry")]
    returned.revise("in", "")
    assert bridges(returned, "Oren") == [BACK.removesuffix(" Your boots are wet.")]


def test_the_bridge_stays_until_their_first_reply_however_tight_the_budget(returned):
    returned.revise("in", "Your boots are wet. " * 200)
    returned.add([line("Mira", ["Oren", "Tam"], text="The rain goes on. " * 30)] * 20)
    tight = {"budget": limits.LEAST_BUDGET, "turns": 1}
    assert [bridge[:26] for bridge in bridges(returned, "Oren", **tight)] == [BACK[:26]]
    assert returned.context("Oren", **tight).tokens <= limits.LEAST_BUDGET
    returned.add(line("Oren"))
    assert bridges(returned, "Oren", **tight) == []


def test_regenerating_a_reply_keeps_the_markers_and_the_note(returned):
    before = returned.context("Oren", turns=0).text
    returned.add(line("Oren", id="reply", text="A first try."))
    assert returned.context("Oren", turns=0, replacing="reply").text == before
    returned.add({"id": "gone", "kind": "leave", "who": "Mira"})
    assert heard(returned, "Oren", replacing="reply")[-3:] == ["in", "after", "gone"]
    returned.revise("reply", "A second try.")
    assert (ids(returned)[-2:], bridges(returned, "Oren")) == (["reply", "gone"], [BACK])


def test_entering_again_adds_nothing(returned):
    before = [returned.context(viewer).text for viewer in ("Mira", "Oren")]
    returned.add(ENTER)
    returned.add(ENTER | {"id": "reconnected"})
    assert [returned.context(viewer).text for viewer in ("Mira", "Oren")] == before


def test_a_forgotten_entrance_takes_its_note_with_it(returned):
    returned.add({"kind": "forget", "who": "Oren", "events": ["in"]})
    assert who_is_told(returned, "boots") == {"@narrator", "@author"}


def test_a_sleeper_wakes_to_a_bridge(story):
    story.add([line("Mira") | {"asleep": ["Oren"]}, line("Mira", id="up") | {"asleep": []}])
    assert heard(story, "Oren") == ["start", "gap", "up"]
    assert bridges(story, "Oren") == ["You are awake again. With you: Mira, Tam."]


def test_nobody_learns_of_an_eavesdropper_from_a_bridge_or_from_their_going(library):
    story = library.create_story(cast=["Mira", "Oren", "Sela"])
    story.add([line("Mira", []) | {"hearing": ["Sela"]}, ENTER, line("Mira"), {"kind": "leave", "who": "Sela"}])
    assert [viewer for viewer in ("Mira", "Oren") if "Sela" in story.context(viewer).text] == []


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("Two days later", 172_800),
        ("An hour and a half passes.", 5_400),
        ("Half an hour later", 1_800),
        ("Twenty-five minutes later", 1_500),
        ("A couple of weeks later", 1_209_600),
        ("1,000 years later", 31_536_000_000),
        ("The next morning", 86_400),
        ("P1DT2H", 93_600),
        ("Days later", None),
        ("Three years earlier", None),
        ("Noon", None),
    ],
)
def test_the_clock_reads_a_length_of_time_only_where_one_is_stated(story, text, seconds):
    assert story.add(time(text))[0].duration == seconds
    assert story.info().elapsed == (seconds or 0)
