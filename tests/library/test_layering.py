"""A story's own changes, over a world that goes on changing."""

import pytest

from tests.viewpoints import who_is_told


@pytest.fixture
def world(library):
    mira = {"name": "Mira", "sheet": {"looks": "Tall.", "past": "A smuggler."}}
    return library.create_world("Fenland", characters=[mira, "Oren"], entries=[{"id": "mill", "text": "It turns."}])


@pytest.fixture
def story(library, world):
    return library.create_story(world=world, follow=True)


def test_a_change_to_one_part_of_a_sheet_leaves_the_others_following_the_world(world, story):
    story.characters.update("Mira", sheet={"looks": "Scarred."})
    world.characters.update("Mira", sheet={"looks": "Short.", "past": {"text": "A nun.", "known_by": "author"}})
    assert "Mira" in who_is_told(story, "Scarred")
    assert story.characters.get("Mira").sheet["past"] == world.characters.get("Mira").sheet["past"]


def test_a_reworded_entry_still_takes_its_audience_from_the_world(world, story):
    story.entries.update("mill", text="It burns.", pinned=True)
    world.entries.update("mill", known_by=["Oren"])
    assert who_is_told(story, "It burns") == {"Oren", "@author"}


def test_a_storys_own_character_shadows_a_later_namesake_in_the_world(world, story):
    own = story.characters.add("Ash")
    world.characters.add("Ash")
    assert [character.id for character in story.characters if character.name == "Ash"] == [own.id]
