"""Adding, inserting, revising and retracting events."""

import pytest

import storyken
from tests.viewpoints import ids, line


@pytest.fixture
def story(library):
    story = library.create_story(cast=["Mira Vale", "Oren"])
    story.add([line("Mira", ["Oren"], id="a"), line("Oren", id="b")])
    return story


def test_events_go_at_the_end_or_before_or_after_another(story):
    story.add(line("Mira", id="last"))
    story.add([line("Mira", id="x"), line("Mira", id="y")], before="a")
    story.add(storyken.NewEvent(id="z", text="Rain."), after="a")
    assert ids(story) == ["x", "y", "a", "z", "b", "last"]
    assert ids(story, after="y", limit=2) == ids(story, after="y", as_of="z") == ["a", "z"]


def test_the_same_words_without_an_id_are_two_events(story):
    assert len({event.id for event in story.add([line("Oren"), line("Oren")])}) == 2


def test_text_is_kept_exactly(story):
    text = "  “Привет”\r\n\t你好 🕯️ \u202e <gap> "
    assert story.event(story.add({"text": text})[0].id).text == text


def test_sending_an_event_again_changes_nothing_however_its_people_are_written(story):
    revision = story.info().revision
    again = story.add([line("mira vale", ["OREN", "Mira"], id="a"), line("Oren", id="b"), line("Oren", id="b")])
    assert [event.id for event in again] == ["a", "b", "b"]
    assert (ids(story), story.info().revision) == (["a", "b"], revision)


def test_a_retried_batch_adds_only_what_is_new(story):
    story.add([line("Oren", id="b"), line("Mira", id="c")])
    assert ids(story) == ["a", "b", "c"]


@pytest.mark.parametrize(
    "change", [{"text": "Other."}, {"speaker": "Oren"}, {"present": []}, {"present": None}, {"kind": "narration"}]
)
def test_a_live_id_with_other_content_is_a_conflict(story, change):
    with pytest.raises(storyken.ConflictError, match="'a'"):
        story.add(line("Mira", ["Oren"], id="a") | change)


def test_a_rewound_id_may_be_used_again_and_undo_brings_back_its_first_use(story):
    story.rewind("a")
    story.add(line("Mira", text="A swipe.", id="b"))
    assert story.event("b").text == "A swipe."
    story.undo()
    story.undo()
    assert story.event("b").text == "Well then."


@pytest.mark.parametrize("spoiler", [{"text": ""}, line("Oren", text="Other.", id="b"), line("Oren", id="new")])
def test_a_batch_is_all_or_none(story, spoiler):
    before = story.info()
    with pytest.raises(storyken.StorykenError):
        story.add([line("Bram", id="new"), spoiler])
    assert (story.info(), ids(story)) == (before, ["a", "b"])


def test_a_batch_of_characters_is_all_or_none(story):
    with pytest.raises(storyken.ConflictError):
        story.characters.extend(["Bram", "Oren"])
    assert story.info().cast == ["Mira Vale", "Oren"]


def test_a_revision_changes_only_what_is_given(story):
    assert story.revise("a", "The key is lost.").event.present == ["Mira Vale", "Oren"]
    assert story.revise("a", present=[]).event.text == "The key is lost."
    assert [hit.text for hit in story.recall("Mira", "key", 1)] == ["The key is lost."]
    assert "key" not in story.context("Oren").text


def test_a_retracted_event_is_gone_from_every_read(story):
    assert story.retract("a").events == 1
    for read in (story.event, story.rewind, lambda event: story.context("Oren", as_of=event)):
        with pytest.raises(storyken.NotFoundError, match="rewound or retracted"):
            read("a")
