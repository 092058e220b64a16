"""The five promises, for what a model writes into minds."""

import json
import tempfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import storyken
from tests.promises.echo import echo_model
from tests.promises.material import DECLARED, marks, picks
from tests.promises.minded import MODES, QUERY, answers, changes, names, opened, openings, played, quick
from tests.promises.remains import folder_bytes
from tests.scripted import ScriptedModel, text_of

in_both_modes = pytest.mark.parametrize("mode", MODES)
scripts = st.lists(changes, min_size=3, max_size=4)


def assert_prompts_sealed(play, model):
    calls = play.story.work.calls(len(model.prompts)) if model.prompts else []
    for call, prompt in zip(calls, model.prompts, strict=True):
        if call.character in DECLARED:
            assert marks(text_of(prompt)) <= play.perceived(call.character), (call.purpose, call.character)
    model.prompts.clear()


def assert_sealed(play, as_of=None):
    for name in DECLARED:
        told = marks(repr(answers(play.story, name, as_of)))
        assert told <= play.perceived(name, as_of) - play.enchanted(name, as_of), name


@in_both_modes
@quick(6)
@given(openings, scripts, picks, names)
def test_no_prompt_or_mind_holds_a_word_that_was_not_perceived(mode, opening, script, pick, speaker):
    model = echo_model()
    with played(model, mode, opening, effort="thorough") as play:
        play.story.minds.learn()
        assert_prompts_sealed(play, model)
        for change in script:
            play.change(*change)
            assert_sealed(play)  # a secret goes at once, and not only when the organizer has caught up
            assert play.story.minds.learn().pending == 0
            assert_prompts_sealed(play, model)
        assert_sealed(play)
        play.story.reply(speaker)
        assert not marks(text_of(model.asked("reply")[0])) & play.enchanted(speaker)
        assert_prompts_sealed(play, model)
        if play.events:
            assert_sealed(play, play.events[pick % len(play.events)]["id"])


@quick(8)
@given(openings, scripts, names)
def test_unseen_text_changes_neither_prompts_nor_context_by_a_byte(opening, script, name):
    model = echo_model()
    with played(model, "standard", opening, effort="thorough") as play:
        for change in script:
            play.change(*change)
        other = json.dumps(play.events)
        for unseen in marks(other) - play.perceived(name):
            other = other.replace(unseen, "zq1x, under the lantern by the old river")

        def lived(story):
            model.prompts.clear()
            story.minds.learn(name)
            told = answers(story, name)
            story.reply(name)
            return told, list(model.prompts)

        assert lived(play.retold()) == lived(play.retold(json.loads(other)))


@in_both_modes
@quick(6)
@given(openings, st.lists(changes.filter(lambda change: change[0] != "enchant"), min_size=3, max_size=4))
def test_a_settled_story_answers_as_one_only_told_the_surviving_events(mode, opening, script):
    with played(echo_model(background=False), mode, opening) as play:
        play.story.minds.learn()
        for change in script:
            play.change(*change)
            play.story.minds.learn()
        retold = play.retold()
        retold.minds.learn()
        for name in DECLARED:
            assert answers(play.story, name) == answers(retold, name)


@in_both_modes
@quick(5)
@given(openings, st.lists(changes.filter(lambda change: change[0] != "fork"), min_size=3, max_size=4))
def test_going_back_or_reopening_gives_the_same_minds_with_no_call(mode, opening, script):
    model = echo_model()
    with played(model, mode, opening) as play:
        story, states = play.story, []
        for change in script:
            play.change(*change)
            story.minds.learn()
            states.append((story.info().revision, [answers(story, name) for name in DECLARED]))
        model.prompts.clear()
        for revision, told in states:
            story.restore(revision)
            story.minds.learn()
            assert [answers(story, name) for name in DECLARED] == told
            with opened(play.library.settings.folder, model) as cold:
                assert [answers(cold.story(story.id), name) for name in DECLARED] == told
        assert model.prompts == []


@in_both_modes
@quick(4)
@given(openings, scripts)
def test_every_learned_memory_quotes_the_characters_own_view(mode, opening, script):
    with played(echo_model(background=mode == "standard"), mode, opening) as play:
        for change in script:
            play.change(*change)
            play.story.minds.learn()
            for memory in play.story.memories.list():
                assert memory.evidence
                for item in memory.evidence if memory.kind != "forgot" else ():
                    assert item.quote in play.views(memory.character)[item.event]


@in_both_modes
@quick(3)
@given(openings, scripts)
def test_an_exported_story_keeps_its_minds(mode, opening, script):
    model = echo_model()
    with played(model, mode, opening) as play, tempfile.TemporaryDirectory() as folder, opened(folder, model) as other:
        for change in script:
            play.change(*change)
            play.story.minds.learn()
        copy = other.story(other.import_data(play.story.export()).story)
        assert [answers(copy, name) for name in DECLARED] == [answers(play.story, name) for name in DECLARED]


@quick(4)
@given(openings, st.lists(changes.filter(lambda change: change[0] not in ("fork", "restore")), max_size=4), picks)
def test_nothing_that_a_person_wrote_is_lost(opening, script, pick):
    with played(echo_model(), "standard", [("line", "Mira", "Mira", []), *opening]) as play:
        story = play.story
        story.minds.learn()
        learned = story.memories.list("Mira")
        story.memories.update(learned[pick % len(learned)].id, body="As I edited it.")
        story.memories.add(character="Mira", body="As I wrote it.", evidence=[{"event": play.events[0]["id"]}])
        for change in script:
            play.change(*change)
        story.minds.sleep()
        story.minds.rebuild()
        assert {"As I edited it.", "As I wrote it."} <= {memory.body for memory in story.memories.list("Mira")}


@in_both_modes
@quick(4)
@given(openings, st.sampled_from([TimeoutError(), storyken.ModelError("down"), KeyError("bug"), "{", "[]", "{}"]))
def test_a_failing_model_is_shown_and_once_it_works_nothing_is_missing(mode, opening, fault):
    working = echo_model(background=False).answers
    model = ScriptedModel(**dict.fromkeys(working, fault))
    with played(model, mode, [("line", "Mira", "Mira", ["Oren"]), *opening]) as play:
        story = play.story
        with pytest.raises(storyken.ModelError):
            story.minds.learn()
        assert story.work.status().failed
        assert all(call.error for call in story.work.calls())
        assert not story.memories.list()
        if mode == "perspectives":
            with pytest.raises(storyken.ModelError):
                story.context("Oren", QUERY)
        model.answers = working
        assert not story.work.retry().failed
        retold = play.retold()
        story.minds.learn()
        retold.minds.learn()
        assert [answers(story, name) for name in DECLARED] == [answers(retold, name) for name in DECLARED]


@in_both_modes
@quick(5)
@given(openings, picks)
def test_a_purge_leaves_none_of_an_events_words_in_the_file(mode, opening, pick):
    with played(echo_model(), mode, [("whisper", "Mira", "Oren", DECLARED), *opening], effort="thorough") as play:
        story, target = play.story, play.events[pick % 3]
        story.minds.learn()
        for memory in story.memories.list("Mira"):
            story.memories.update(memory.id, importance=5)
        story.reply("Oren")
        story.fork().minds.rebuild()
        story.purge(target["id"])
        assert not marks(repr(target)) & marks(folder_bytes(play.library.settings.folder).decode("latin-1"))


@in_both_modes
@quick(3)
@given(openings, scripts)
def test_deleting_a_fork_leaves_none_of_its_own_words_in_the_file(mode, opening, script):
    with played(echo_model(), mode, opening) as play:
        shared = marks(repr([play.events, play.sheets, play.entries]))
        play.fork(play.events[-1])
        play.change("rewrite_sheet", 0, "Mira")
        for change in script:
            if change[0] != "fork":
                play.change(*change)
            play.story.minds.learn()
        play.story.delete()
        assert marks(folder_bytes(play.library.settings.folder).decode("latin-1")) <= shared
