"""Views that a model writes."""

import pytest

import storyken
from tests.mind.telling import CAST, chatter, line, told
from tests.scripted import DEFAULTS, is_repair, text_of

PASSAGE, SEEN = "Oren lifts the lid and palms the ruby.", "Oren lifts the lid."
VIEWS = {"Mira": SEEN, "Oren": PASSAGE, "Tam": ""}


@pytest.fixture
def story(minded, model):
    model.answers["perceive"] = VIEWS
    return told(minded, {"id": "lid", "text": PASSAGE, "present": CAST}, cast=[*CAST, "Ysolde"], mode="perspectives")


def states(story, event="lid"):
    return {view.character: view.state for view in story.views.of(event)}


def test_one_request_writes_the_view_of_everyone_present(story, model):
    assert model.prompts == []
    texts = {name: story.context(name).text for name in [*CAST, "Ysolde", "reader"]}
    assert [name for name in texts if "ruby" in texts[name]] == ["Oren", "reader"]
    assert [name for name in texts if "lid" in texts[name]] == ["Mira", "Oren", "reader"]
    assert {view.character: view.text for view in story.views.of("lid")} == VIEWS
    [prompt] = model.prompts
    assert "Ysolde" not in text_of(prompt)


def test_learning_reads_the_written_view(story, model):
    story.minds.learn("Mira")
    assert "ruby" not in text_of(model.asked("learn")[0])


def test_notes_thoughts_and_whispers_are_not_sent(minded, model):
    parts = [
        {"kind": "speech", "text": "Good evening."},
        {"kind": "thought", "text": "I poisoned the wine."},
        {"kind": "whisper", "to": "Mira", "text": "Avoid the claret."},
    ]
    story = told(minded, {"kind": "note", "text": "Kill Tam."}, line("Oren", "", parts=parts), mode="perspectives")
    mira, tam = story.context("Mira").text, story.context("Tam").text
    assert ("claret" in mira, "claret" in tam, "poisoned" in mira + tam) == (True, False, False)
    [prompt] = model.prompts
    assert not any(word in text_of(prompt) for word in ("Kill", "poisoned", "claret"))


def test_a_missing_view_gets_one_repair(story, model):
    model.answers["perceive"] = lambda prompt: VIEWS if is_repair(prompt) else {"Oren": PASSAGE}
    assert SEEN in story.context("Mira").text
    assert len(model.prompts) == 2


@pytest.mark.parametrize("view", [None, 7, "A dragon ate every goat in Aldwick."])
def test_after_a_failed_repair_the_context_fails_and_can_be_retried(story, model, view):
    model.answers["perceive"] = VIEWS | {"Mira": view}
    for ask in (story.context, lambda name: story.recall(name, "lid"), story.reply):
        with pytest.raises(storyken.ModelError) as failure:
            ask("Mira")
        assert failure.value.passing
        assert "ruby" not in str(failure.value)
    assert len(model.prompts) == 2
    assert states(story) == {"Mira": "failed", "Oren": "current", "Tam": "current"}
    assert "ruby" in story.context("Oren").text
    model.answers["perceive"] = VIEWS
    assert not story.work.retry().failed
    assert SEEN in story.context("Mira").text


def test_without_a_model_a_missing_view_never_falls_back(story, minded):
    with storyken.open(minded.settings.folder, embedder="none") as plain:
        story = plain.story(story.id)
        with pytest.raises(storyken.ModelError):
            story.context("Mira")
        with pytest.raises(storyken.ModelError):
            story.who_knows(PASSAGE)
        story.views.by_rule()
        assert PASSAGE in story.context("Mira").text


def test_an_edit_keeps_old_views_out_until_they_are_redone(story, model):
    story.work.wait()
    model.answers["perceive"] = DEFAULTS["perceive"]
    story.add(chatter(12))
    story.work.wait()
    model.prompts.clear()
    story.revise("lid", "Oren shuts the window.")
    assert set(states(story).values()) == {"out_of_date"}
    context = story.context("Mira", "lid window", turns=50)
    assert ("lifts" in context.text, "shuts" in context.text, model.prompts) == (False, False, [])
    assert "out of date" in context.warnings[0]
    assert story.views.redo() == []
    assert "shuts" in story.context("Mira", turns=50).text
    assert len(model.prompts) == 5


def test_one_passages_views_can_be_written_again(story, model):
    story.work.wait()
    model.answers["perceive"] = VIEWS | {"Tam": SEEN}
    assert [view.text for view in story.views.redo("lid")] == [SEEN, PASSAGE, SEEN]
    story.undo()
    assert [view.text for view in story.views.of("lid")] == [SEEN, PASSAGE, ""]


def test_a_view_written_by_hand_stands_until_the_passage_is_edited(story, model):
    story.views.write("lid", "Mira", "Something glints.")
    story.views.redo("lid")
    assert "glints" in story.context("Mira").text
    story.revise("lid", f"{PASSAGE} He coughs.")
    assert states(story)["Mira"] == "out_of_date"
    assert not any(word in story.context("Mira").text for word in ("glints", "ruby"))
    with pytest.raises(storyken.InvalidInputError):
        story.views.write("lid", "Ysolde", "I was not there.")


def test_a_view_written_by_hand_goes_when_part_of_the_passage_becomes_private(minded):
    story = told(minded, line("Oren", "Good evening. The ruby is mine.", id="ruby"))
    story.views.write("ruby", "Mira", "Evening. He claims the ruby.")
    parts = [{"kind": "speech", "text": "Good evening."}, {"kind": "whisper", "to": "Tam", "text": "The ruby is mine."}]
    story.revise("ruby", parts=parts)
    assert "ruby" not in story.context("Mira").text


def test_someone_who_turns_out_to_have_been_away_loses_their_view(story):
    story.work.wait()
    story.views.write("lid", "Tam", "A lid creaks.")
    story.correct("lid", present=["Oren"])
    assert "lid" not in story.context("Mira").text + story.context("Tam").text


def test_earlier_passages_keep_their_views_when_the_mode_changes(story, model):
    story.work.wait()
    story.update(mode="standard")
    story.add({"text": "Oren pockets a pearl.", "present": CAST})
    story.update(mode="perspectives")
    text = story.context("Mira").text
    assert ("pearl" in text, "ruby" in text, len(model.prompts)) == (True, False, 1)


def test_perspectives_needs_a_model(library):
    with pytest.raises(storyken.InvalidInputError):
        library.create_story(mode="perspectives")


def test_a_view_that_changes_who_does_a_thing_is_refused(minded, model):
    story = minded.create_story(cast=["Mira", "Oren"], mode="perspectives")
    model.answers["perceive"] = {"Mira": "Mira sets a cup down.", "Oren": "Oren sets a cup down."}
    story.add({"id": "cup", "text": "Mira sets a cup down.", "present": ["Mira", "Oren"]})
    story.work.wait()
    assert [view.state for view in story.views.of("cup")] == ["current", "failed"]


def test_an_endless_sentence_is_split_between_words(minded):
    text = "word " * 3_000 + "end"
    story = told(minded, line("Oren", text, id="said"), mode="perspectives")
    story.work.wait()
    assert [(view.text or "").split() for view in story.views.of("said")] == [text.split()] * 3


def test_who_knows_waits_for_views(minded):
    story = minded.create_story(cast=["Mira", "Tam"], mode="perspectives")
    story.add({"speaker": "Mira", "text": "The key is in the old well.", "present": ["Mira", "Tam"]})
    assert story.who_knows("The key is in the old well.").knows == ["Mira", "Tam"]
