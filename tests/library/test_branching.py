"""Rewinds, checkpoints, undo, forks and reading the past."""

import pytest

import storyken
from tests.viewpoints import heard, ids, line


@pytest.fixture
def story(library):
    story = library.create_story("Flood", cast=["Mira"])
    story.add([line("Mira", id=event) for event in "abc"])
    return story


def test_a_rewind_keeps_edits_to_what_remains_and_a_restore_takes_them_back(story):
    story.checkpoints.save("start")
    story.revise("a", "Edited.")
    story.entries.add("New lore.")
    story.rewind("b")
    assert (ids(story), story.event("a").text, len(story.entries)) == (["a", "b"], "Edited.", 1)
    story.checkpoints.restore("start")
    assert (ids(story), story.event("a").text, len(story.entries)) == (["a", "b", "c"], "Well then.", 0)


def test_a_restore_can_be_undone_and_so_can_that(story):
    story.checkpoints.save("start")
    story.add(line("Mira", id="d"))
    story.checkpoints.restore("start")
    undone = story.undo()
    assert ids(story) == ["a", "b", "c", "d"]
    story.restore(undone.previous)
    assert ids(story) == ["a", "b", "c"]


def test_checkpoints_are_listed_moved_and_deleted_by_name(story):
    story.checkpoints.save("one")
    story.rewind("a")
    story.checkpoints.save("two")
    assert [(saved.name, saved.events) for saved in story.checkpoints] == [("one", 3), ("two", 1)]
    with pytest.raises(storyken.ConflictError, match="replace"):
        story.checkpoints.save("one")
    assert story.checkpoints.save("one", replace=True).events == 1
    story.checkpoints.delete("one")
    with pytest.raises(storyken.NotFoundError, match="'one'"):
        story.checkpoints.restore("one")


def test_a_checkpoint_holds_a_story_of_any_length(tmp_path):
    with storyken.open(tmp_path, embedder="none") as library:
        story = library.create_story(cast=["Mira"])
        story.add([{"id": str(number), "text": "Tick."} for number in range(5_000)])
        story.retract("77")
        story.checkpoints.save("long")
        story.rewind(None)
        story.checkpoints.restore("long")
        assert ids(story) == [str(number) for number in range(5_000) if number != 77]


def test_the_history_names_each_change(story):
    story.revise("a", "Edited.")
    story.rewind("a")
    assert [(change.revision, change.action, change.added, change.removed) for change in story.history()] == [
        (1, "create", 0, 0),
        (2, "append", 3, 0),
        (3, "revise", 1, 1),
        (4, "rewind", 0, 2),
    ]
    with pytest.raises(storyken.NotFoundError, match="1 to 4"):
        story.restore(5)


def test_a_fork_shares_the_past_and_then_goes_its_own_way(story):
    fork = story.fork("b")
    fork.add(line("Mira", text="Another way.", id="c"))
    story.revise("a", "Edited.")
    assert [event.text for event in story.events()] == ["Edited.", "Well then.", "Well then."]
    assert [event.text for event in fork.events()] == ["Well then.", "Well then.", "Another way."]
    assert (fork.info().title, fork.info().forked_from) == ("Flood", story.id)


def test_a_fork_cannot_take_an_id_in_use(library, story):
    with pytest.raises(storyken.ConflictError):
        story.fork(id=story.id)
    assert len(library.stories()) == 1


def test_a_purge_spares_another_event_that_a_fork_gave_the_same_id(story):
    fork = story.fork("b")
    fork.add(line("Mira", text="Another way.", id="c"))
    story.purge("c")
    assert (ids(story), ids(fork)) == (["a", "b"], ["a", "b", "c"])


def test_reading_as_of_an_event_changes_nothing(story):
    assert heard(story, "Mira", as_of="b") == ["a", "b"]
    assert story.info(as_of="b").events == 2
    assert heard(story, "Mira") == ["a", "b", "c"]
