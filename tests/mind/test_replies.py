"""Replies that the model writes from a context."""

import pytest

import storyken
from tests.mind.telling import CAST, line, told
from tests.scripted import text_of


@pytest.fixture
def story(minded):
    secret = line("Oren", "The heir is the ferryman.", ["Oren"], id="heir")
    return told(minded, secret, line("Oren", "Good evening.", id="hello"), cast=CAST[:2], player="Tam")


def texts(story):
    return [event.text for event in story.events(after="hello")]


def test_a_reply_is_streamed_from_the_characters_context_and_stored(story, model):
    with story.stream_reply("Mira", "Who is the heir?") as replying:
        pieces = list(replying)
    assert len(pieces) > 1
    assert texts(story) == ["Who is the heir?", "".join(pieces)] == ["Who is the heir?", "As you say."]
    assert (replying.reply.event.speaker, replying.reply.message.speaker) == ("Mira", "Tam")
    prompt = text_of(model.prompts[0])
    assert (prompt.count("Who is the heir?"), "ferryman" in prompt) == (1, False)


def test_the_narrator_writes_narration(story, model):
    assert story.reply("narrator").event.kind == "narration"
    assert "ferryman" in text_of(model.prompts[0])


def test_a_reply_ends_where_it_runs_into_anothers_line(story, model):
    model.answers["reply"] = "Mira: Not tonight.\nTam: Why not?"
    assert "".join(story.stream_reply("Mira")) == "Not tonight."
    assert texts(story) == ["Not tonight."]


def test_a_reply_is_regenerated_without_its_old_words(story, model):
    old = story.reply("Mira", "Well?")
    model.answers["reply"] = "On second thought, no."
    assert story.reply("Mira", replacing=old.event.id).event.id == old.event.id
    assert old.text not in text_of(model.prompts[-1])
    assert texts(story) == ["Well?", "On second thought, no."]
    story.undo()
    assert texts(story) == ["Well?", old.text]
    with pytest.raises(storyken.InvalidInputError):
        story.reply("Oren", replacing=old.event.id)


@pytest.mark.parametrize(
    "meddle",
    [
        lambda story: story.cancel_replies(),
        lambda story: story.rewind("heir"),
        lambda story: story.revise("hello", "Good morning."),
        lambda story: story.purge("hello"),
        lambda story: story.add({"kind": "forget", "who": "Mira", "events": ["hello"]}),
    ],
    ids=["cancel", "rewind", "edit", "purge", "forget"],
)
def test_a_reply_that_is_cancelled_or_overtaken_is_not_stored(story, meddle):
    replying = story.stream_reply("Mira")
    next(iter(replying))
    meddle(story)
    with pytest.raises(storyken.ConflictError):
        replying.finish()
    assert "Mira" not in [event.speaker for event in story.events()]
    assert story.cancel_replies() == 0


def test_a_reply_that_is_dropped_halfway_is_logged_and_not_stored(story):
    with story.stream_reply("Mira") as replying:
        next(iter(replying))
    assert (texts(story), story.work.cost().total.failed) == ([], 1)


@pytest.mark.parametrize("answer", [TimeoutError(), "", "Tam: I speak for you.", "A\0B"])
def test_a_failed_reply_keeps_the_message_and_can_be_asked_for_again(story, model, answer):
    model.answers["reply"] = answer
    with pytest.raises(storyken.ModelError):
        story.reply("Mira", "Well?", message_id="m")
    model.answers["reply"] = "Yes."
    story.reply("Mira", "Well?", message_id="m")
    assert texts(story) == ["Well?", "Yes."]


def test_with_no_model_a_reply_says_so_and_adds_nothing(library):
    story = told(library, cast=["Mira"], player="Tam")
    with pytest.raises(storyken.ModelError, match="STORYKEN_MODEL"):
        story.reply("Mira", "Well?")
    assert story.events() == []


@pytest.mark.parametrize("label", ["**{}:**", "**{}**:"])
def test_names_in_bold_are_labels_too(story, model, label):
    model.answers["reply"] = f"{label.format('Mira')} *sighs* **Not** tonight.\n\n{label.format('Tam')} Why not?"
    assert ["".join(story.stream_reply("Mira"))] == texts(story) == ["*sighs* **Not** tonight."]
