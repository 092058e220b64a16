"""Who is there when `present` is left out, and what scenes tell."""

import pytest

from tests.viewpoints import heard, line, who_is_told

RAIN = {"text": "It rains."}


def companies(story, *events):
    return [event.present for event in story.add(events)]


@pytest.fixture
def chat(library):
    return library.create_story(cast=["Mira"], player="Tam")


@pytest.fixture
def story(library):
    return library.create_story(cast=["Mira", "Oren"], player="Tam")


def test_a_one_character_story_has_that_character_and_the_player(chat):
    assert companies(chat, RAIN, line("Tam"), {"kind": "scene"}, line("Mira")) == [["Mira", "Tam"]] * 4


def test_an_aside_in_a_one_character_story_does_not_carry_on(chat):
    assert companies(chat, line("Tam", []), RAIN) == [["Tam"], ["Mira", "Tam"]]


@pytest.mark.parametrize("given", [{"kind": "scene", "present": ["Tam"]}, line("Tam", ["Bram"])])
def test_a_scene_or_a_third_person_parts_the_two_of_a_one_character_story(chat, given):
    assert "Mira" not in companies(chat, given, RAIN)[1]


def test_a_passage_at_which_nobody_could_be_placed_is_warned_of(story):
    assert "Nobody could be placed at 1 of" in story.add(RAIN).warnings[0]
    assert story.add([line("Mira"), RAIN]).warnings == []


def test_a_third_voice_ends_the_one_character_rule_until_it_is_retracted(chat):
    chat.add([line("Bram", ["Tam"], id="third"), RAIN | {"id": "rain"}])
    assert chat.event("rain").present == ["Bram", "Tam"]
    chat.retract("third")
    assert chat.event("rain").present == ["Mira", "Tam"]


def test_adding_a_second_character_gives_them_none_of_the_past_and_takes_none_away(chat):
    chat.add(RAIN | {"id": "before"})
    chat.characters.add("Oren")
    chat.add(RAIN | {"id": "after"})
    assert (heard(chat, "Mira"), heard(chat, "Oren")) == (["before", "after"], ["gap"])


def test_a_story_about_one_of_a_worlds_characters_is_a_one_character_story(library):
    world = library.create_world("Fenland", characters=["Mira", "Oren"])
    assert companies(library.create_story(world=world, cast=["Mira"], player="Tam"), RAIN) == [["Mira", "Tam"]]


def test_unknown_presence_never_means_everyone(story):
    assert companies(story, RAIN, line("Mira")) == [[], ["Mira"]]


def test_the_last_known_company_carries_on_and_a_speaker_joins_it(story):
    story.add(
        [line("Mira", ["Oren"]), {"kind": "note", "text": "Slower."}, {"kind": "time", "text": "Noon."}, line("Tam")]
    )
    assert [(event.present, event.presence) for event in story.events()] == [
        (["Mira", "Oren"], "given"),
        ([], "given"),
        (["Mira", "Oren"], "inferred"),
        (["Mira", "Oren", "Tam"], "inferred"),
    ]


def test_a_new_scene_starts_with_nobody_unless_it_says_who(story):
    story.add(line("Mira", ["Oren"]))
    assert companies(story, {"kind": "scene"}, RAIN) == [[], []]
    assert companies(story, {"kind": "scene", "present": ["Tam"]}, RAIN) == [["Tam"], ["Tam"]]


def test_changing_who_was_there_changes_what_carried_on_from_it(story):
    story.add([line("Mira", ["Oren"], id="a"), RAIN | {"id": "b"}, line("Oren", [], id="c"), RAIN | {"id": "d"}])
    story.revise("a", present=["Tam"])
    assert (heard(story, "Oren"), heard(story, "Tam")) == (["gap", "c", "d"], ["a", "b", "gap"])
    story.revise("c", present=None)
    assert heard(story, "Tam") == ["a", "b", "c", "d"]


def test_a_scene_tells_its_place_and_date_to_whoever_walks_in(story):
    heading = {"id": "scene", "kind": "scene", "place": "The cellar", "date": "3 May"}
    story.add([heading, line("Mira", id="alone")])
    story.add(line("Oren", id="arrives"))
    assert heard(story, "Oren") == ["gap", "scene", "arrives"]
    assert story.recall("Oren", "well")[0].when == "The cellar, 3 May"
    assert "Tam" not in who_is_told(story, "cellar")


def test_a_scene_that_says_who_is_there_tells_nobody_else(story):
    story.add([{"kind": "scene", "text": "Mira hides the key", "present": ["Mira"]}, line("Oren")])
    assert who_is_told(story, "hides the key") == {"Mira", "@reader", "@narrator", "@author"}


def test_each_absence_is_one_gap_and_a_note_leaves_none(story):
    note = {"kind": "note", "text": "Oren must not learn this.", "present": ["Oren"]}
    story.add([line("Oren", id="a"), note, line("Oren", id="b"), line("Mira", []), RAIN, line("Oren", id="c")])
    assert heard(story, "Oren") == ["a", "b", "gap", "c"]
    assert who_is_told(story, "must not learn") == {"@narrator", "@author"}
