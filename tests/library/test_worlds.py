"""Worlds, and the stories that copy them, follow them and lay their own layers over them."""

import pytest

import storyken
from tests.viewpoints import heard, line


@pytest.fixture
def world(library):
    mira = {"name": "Mira", "aliases": ["Wren"], "pronouns": "she/her", "sheet": "A clerk."}
    entry = {"id": "mill", "title": "The mill", "text": "It stands idle.", "pinned": True}
    return library.create_world("Fenland", characters=[mira, "Oren"], entries=[entry])


def test_a_story_starts_with_its_worlds_characters_and_entries(library, world):
    story = library.create_story(world="fenland")
    assert (story.characters.list(), story.entries.list()) == (world.characters.list(), world.entries.list())
    text = story.context("Wren").text
    assert all(words in text for words in ("Mira (she/her)", "A clerk.", "It stands idle."))


def test_a_story_keeps_its_copy_until_it_syncs_and_a_sync_can_be_undone(library, world):
    story = library.create_story(world=world)
    before = story.context("Mira").text
    world.characters.add("Sela")
    world.entries.update("The mill", text="It has burned.")
    assert (story.info().cast, story.context("Mira").text) == (["Mira", "Oren"], before)

    synced = story.sync()
    assert story.info().cast == ["Mira", "Oren", "Sela"]
    assert "It has burned." in story.context("Mira").text
    assert story.sync().revision == synced.revision

    story.undo()
    assert (story.info().cast, story.context("Mira").text) == (["Mira", "Oren"], before)


def test_a_following_story_and_its_forks_see_each_change_at_once(library, world):
    story = library.create_story(world=world, follow=True)
    fork = story.fork()
    assert "idle" in story.context("Oren").text + fork.context("Oren").text
    world.entries.update("mill", known_by=["Mira"])
    assert "idle" not in story.context("Oren").text + fork.context("Oren").text


def test_a_story_that_stops_following_keeps_the_world_as_it_was_then(library, world):
    story = library.create_story(world=world)
    story.update(follow=True)
    world.characters.add("Sela")
    story.update(follow=False)
    world.characters.add("Bram")
    assert story.info().cast == ["Mira", "Oren", "Sela"]
    story.undo()
    world.characters.add("Ida")
    assert story.info().cast == ["Mira", "Oren", "Sela", "Bram", "Ida"]


@pytest.mark.parametrize("follow", [False, True])
def test_what_a_story_changes_is_its_own_and_outlasts_a_sync(library, world, follow):
    story, other = (library.create_story(world=world, follow=follow) for _ in range(2))
    story.characters.update("Mira", sheet="A queen.")
    story.characters.remove("Oren")
    story.entries.remove("mill")
    story.entries.extend(["The river is high."])
    story.sync()

    assert [(c.name, c.sheet["description"].text) for c in story.characters] == [("Mira", "A queen.")]
    assert [entry.text for entry in story.entries] == ["The river is high."]
    assert (other.characters.list(), other.entries.list()) == (world.characters.list(), world.entries.list())
    assert world.characters.get("Mira").sheet["description"].text == "A clerk."


def test_one_character_lives_many_stories_and_they_never_mix(library, world):
    one, other = library.create_story(world=world), library.create_story(world=world)
    one.add(line("Mira", text="The key is in the well.", id="same"))
    other.add(line("Mira", text="The key is in the loft.", id="same"))
    assert one.characters.get("Mira").id == other.characters.get("Mira").id
    assert [hit.text for hit in one.recall("Mira", "key loft")] == ["The key is in the well."]
    assert "well" not in other.context("Mira", "key").text


def test_a_rename_in_the_world_keeps_a_characters_past(library, world):
    story = library.create_story(world=world)
    story.add(line("Mira", ["Oren"], id="said"))
    world.characters.update("Oren", name="Orrin")
    story.sync()
    assert (story.event("said").present, heard(story, "Orrin")) == (["Mira", "Orrin"], ["said"])


def test_a_speaker_removed_from_the_world_stays_in_the_story_without_their_sheet(library, world):
    story = library.create_story(world=world, follow=True)
    story.add(line("Mira", id="said"))
    world.characters.remove("Mira")
    assert heard(story, "Mira") == ["said"]
    assert "clerk" not in story.context("Mira").text


def test_a_world_is_deleted_only_once_nothing_follows_it_and_stories_keep_their_copies(library, world):
    story = library.create_story(world=world, follow=True)
    with pytest.raises(storyken.ConflictError, match=story.id):
        world.delete()
    story.update(follow=False)
    world.delete()

    assert library.worlds() == []
    with pytest.raises(storyken.NotFoundError, match="keeps its own copy"):
        story.sync()
    assert "It stands idle." in story.context("Mira").text


def test_a_story_with_no_world_has_none_to_sync_with(library):
    with pytest.raises(storyken.InvalidInputError, match="not set in a world"):
        library.create_story().sync()


def test_changing_a_character_that_was_handed_out_changes_nothing_stored(library, world):
    story = library.create_story(world=world, follow=True)
    story.characters.get("Mira").sheet.clear()
    assert "A clerk." in story.context("Mira").text
