"""Disclosures, rules, forgettings, groups and the narrator's guide."""

import pytest

import storyken
from tests.viewpoints import heard, line, who_is_told

MAP = {"id": "map", "text": "The map is forged.", "known_by": ["Mira"], "pinned": True}


@pytest.fixture
def story(library):
    story = library.create_story(cast=["Mira", "Oren"], player="Tam", entries=[MAP])
    story.add([line("Mira", ["Tam"], id="secret", text="The heir lives."), line("Oren", ["Mira", "Tam"], id="all")])
    return story


def knowing(story, words):
    return {viewer for viewer in who_is_told(story, words) if not viewer.startswith("@")}


def test_a_disclosure_reaches_one_character_from_then_on_as_no_dialogue(story):
    story.add({"kind": "disclose", "who": "Oren", "text": "The well is dry.", "speaker": "Mira"})
    assert who_is_told(story, "well is dry") == {"Oren", "@narrator", "@author"}
    assert "<known>From Mira: The well is dry.</known>" in story.context("Oren").text
    assert story.recall("Oren", "dry")[0].kind == "disclose"
    assert "dry" not in story.context("Oren", as_of="all").text
    assert heard(story, "Tam") == ["secret", "all"]


def test_a_disclosed_entry_is_a_frozen_copy(story):
    story.add({"kind": "disclose", "who": "Oren", "entry": "map"})
    story.entries.update("map", text="The map is true.")
    assert (knowing(story, "map is forged"), knowing(story, "map is true")) == ({"Oren"}, {"Mira"})


@pytest.mark.parametrize(("about", "words"), [({"entry": "map"}, "forged"), ({"events": ["secret"]}, "heir")])
def test_rules_override_known_by_and_presence_and_the_later_wins(story, about, words):
    for kind, knows in [("learn", True), ("never_learn", False), ("learn", True)]:
        story.add({"kind": kind, "who": ["Mira", "Oren"], **about})
        assert knowing(story, words) - {"Tam"} == ({"Mira", "Oren"} if knows else set())


def test_a_forgotten_event_leaves_a_hole_and_calls_nothing_to_mind(story):
    story.entries.add({"text": "Crowns pass by blood.", "keys": ["heir"]})
    assert "Crowns" in story.context("Tam").text
    story.add({"kind": "forget", "who": "Tam", "events": ["secret"]})
    assert (heard(story, "Tam"), knowing(story, "heir lives")) == (["gap", "all"], {"Mira"})
    assert "Crowns" not in story.context("Tam").text
    assert "secret" not in [event for hit in story.recall("Tam", "heir") for event in hit.events]


def test_a_forgotten_heading_dates_nothing(story):
    story.add([{"id": "crypt", "kind": "scene", "place": "The crypt"}, line("Oren")])
    story.add({"kind": "forget", "who": "Oren", "events": ["crypt"]})
    assert "crypt" not in story.context("Oren", "well", turns=0).text + repr(story.recall("Oren", "well"))


def test_a_rule_is_about_the_event_of_that_id_that_stands_before_it(story):
    rule = {"id": "rule", "kind": "forget", "who": "Tam", "events": ["secret"]}
    again = line("Mira", ["Tam"], id="secret", text="The heir lives.")
    story.add(rule)
    story.retract("secret")
    story.add([rule, again])
    assert knowing(story, "heir") == {"Mira", "Tam"}
    story.retract("secret")
    story.add(again, before="all")
    assert knowing(story, "heir") == {"Mira"}
    with pytest.raises(storyken.InvalidInputError, match="no earlier event"):
        story.add(rule | {"id": None}, before="secret")


def test_a_group_has_its_entries_while_in_it_and_keeps_what_was_announced_then(story):
    story.entries.add({"text": "The password is eel.", "known_by": ["#Guild"], "pinned": True})
    story.add({"kind": "join", "who": "Oren", "group": "Guild"})
    story.add({"kind": "disclose", "who": "#Guild", "text": "We strike at noon."})
    assert knowing(story, "is eel") == {"Oren"}
    story.add([{"kind": "quit", "who": "Oren", "group": "guild"}, {"kind": "join", "who": "Tam", "group": "Guild"}])
    assert (knowing(story, "is eel"), knowing(story, "strike")) == ({"Tam"}, {"Oren"})
    assert (story.info().groups, story.info(as_of="all").groups) == ({"Guild": ["Tam"]}, {})


def test_the_narrator_is_told_who_present_does_not_know(story):
    assert "The heir lives. <guide>Not known to Oren.</guide>" in story.context("narrator").text
    assert "<guide>" not in story.context("reader").text
    story.add({"kind": "learn", "who": "Oren", "events": ["secret"]})
    assert "<guide>" not in story.context("narrator").text


def test_the_guide_as_of_a_point_does_not_name_someone_who_joined_later(story):
    story.add(line("Mira", ["Bram"], id="then"))
    before = story.context("narrator").text
    story.add(line("Bram"))
    assert story.context("narrator", as_of="then").text == before


@pytest.mark.parametrize(
    "control",
    [
        {"kind": "disclose", "text": "The well is dry."},
        {"kind": "learn", "entry": "map"},
        {"kind": "learn", "events": ["secret"]},
        {"kind": "never_learn", "events": ["all"]},
        {"kind": "forget", "events": ["all"]},
        {"kind": "join", "group": "Guild"},
    ],
)
def test_a_rewind_takes_a_control_back(story, control):
    story.entries.add({"text": "The password is eel.", "known_by": ["#Guild"], "pinned": True})
    before = story.context("Oren")
    story.add(control | {"who": "Oren"})
    assert story.context("Oren").text != before.text
    story.rewind("all")
    assert story.context("Oren") == before


@pytest.mark.parametrize(
    ("event", "message"),
    [
        ({"kind": "enter"}, "needs `who`"),
        ({"kind": "enter", "who": "#Guild"}, "A group cannot enter"),
        ({"kind": "leave", "who": "Nobody"}, "Nobody"),
        ({"kind": "disclose", "who": "Oren"}, "either `text` or `entry`"),
        ({"kind": "learn", "who": "Oren", "entry": "atlas"}, "atlas"),
        ({"kind": "forget", "who": "Oren", "events": ["later"]}, "no earlier event 'later'"),
        ({"kind": "join", "who": "Oren"}, "needs `group`"),
        ({"duration": "a while"}, "length of time"),
        ({"parts": [{"kind": "thought", "text": "Hm.", "to": "Oren"}]}, "only a whisper"),
        ({"text": "One. Two.", "parts": [{"kind": "speech", "text": "One."}]}, "do not cover"),
        ({"text": "One. Two.", "parts": [{"kind": "speech", "text": "Two."}]}, "not what comes next"),
    ],
)
def test_a_bad_event_is_refused_with_its_whole_batch(story, event, message):
    with pytest.raises(storyken.InvalidInputError, match=message):
        story.add([line("Mira"), event])
    assert story.info().events == 2
