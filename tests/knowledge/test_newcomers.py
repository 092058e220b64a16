"""Characters and places that first appear in the story itself."""

import pytest

import storyken
from tests.viewpoints import heard, line


@pytest.fixture
def story(library):
    return library.create_story(cast=["Mira", "Oren"])


def test_a_new_speaker_joins_the_cast_and_knows_nothing_from_before(story):
    story.add([line("Mira", ["Oren"], id="before"), line("Bram", id="hello"), line("BRAM", id="again")])
    assert story.info().cast == ["Mira", "Oren", "Bram"]
    assert heard(story, "bram") == ["gap", "hello", "again"]


def test_newcomers_and_places_belong_to_their_story_and_go_with_a_rewind(library):
    world = library.create_world(
        "Fenland", characters=["Mira"], entries=[{"kind": "place", "title": "Mill", "text": "Old."}]
    )
    story, other = library.create_story(world=world), library.create_story(world=world)
    story.add([line("Mira", id="first"), {"kind": "scene", "place": "The ferry"}, line("Bram")])
    story.sync()

    assert (story.info().cast, story.info().places) == (["Mira", "Bram"], ["Mill", "The ferry"])
    assert [character.name for character in world.characters] == other.info().cast == ["Mira"]
    story.rewind("first")
    assert (story.info().cast, story.info().places) == (["Mira"], ["Mill"])


def test_someone_placed_before_they_speak_was_there(story):
    assert "not in the cast" in story.add(line("Mira", ["Bram"], id="overheard")).warnings[0]
    story.add(line("Bram", [], id="own"))
    assert heard(story, "Bram") == ["overheard", "own"]


def test_a_new_speaker_is_not_taken_for_an_earlier_newcomer_with_a_longer_name(story):
    story.add([line("Second Guard", [], id="first")])
    story.add([line("Guard", [], id="second")])
    assert heard(story, "Guard") == ["gap", "second"]


@pytest.mark.parametrize("first_seen", [line("Bram", [], id="early"), line("Mira", ["Bram"], id="early")])
def test_a_newcomer_keeps_their_past_when_added_and_then_renamed(story, first_seen):
    story.add(first_seen)
    story.characters.add("Bram", sheet="A ferryman.")
    story.characters.update("Bram", name="Abraham")
    assert story.info().cast == ["Mira", "Oren", "Abraham"]
    assert heard(story, "Abraham") == ["early"]


def test_the_name_that_a_renamed_newcomer_gave_up_is_someone_elses(story):
    story.add(line("Bram", [], id="early"))
    story.characters.update("Bram", name="Abraham")
    story.add([line("Mira", ["Bram"], id="secret")])
    story.add([line("Bram", [], id="late")])
    assert heard(story, "Abraham") == ["early", "gap"]
    assert heard(story, "Bram") == ["gap", "secret", "late"]


def test_an_alias_makes_a_newcomer_that_character_until_it_is_taken_away(story):
    story.add(line("The Stranger", [], id="masked"))
    story.characters.update("Oren", aliases=["the stranger"])
    assert (story.info().cast, heard(story, "Oren")) == (["Mira", "Oren"], ["masked"])
    story.characters.update("Oren", aliases=[])
    assert (story.info().cast, heard(story, "Oren")) == (["Mira", "Oren", "The Stranger"], ["gap"])


def test_nobody_who_speaks_can_be_removed(story):
    story.add([line("Mira"), line("Bram")])
    for name in ("Mira", "Bram"):
        with pytest.raises(storyken.ConflictError, match="Retract their lines"):
            story.characters.remove(name)
