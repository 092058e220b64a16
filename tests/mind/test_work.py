"""The organizer at work: failures, changes in mid-call, the background thread, and which model does what."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

import storyken
from storyken.library.work import in_background
from tests.mind.telling import CAST, bodies, chatter, line, told
from tests.model_server import ModelServer
from tests.promises.remains import folder_bytes
from tests.scripted import DEFAULTS, Pause, ScriptedModel, is_repair, memory, teaching, text_of

SECRET = "The heir is the ferryman"
SLEEP = {"kind": "sleep"}


@pytest.fixture
def story(minded):
    return told(minded, line("Oren", SECRET, id="heir"), line("Oren", "Tell nobody of it.", id="hush"))


@pytest.mark.parametrize(("effort", "calls"), [("off", 1), ("minimal", 1), ("balanced", 2), ("thorough", 2)])
@pytest.mark.parametrize("answer", ['{"memories": [', "No.", {"memories": [memory("It was never said")]}])
def test_an_unusable_answer_is_repaired_as_effort_allows_and_then_shown(story, model, answer, effort, calls):
    model.answers["learn"] = answer
    story.update(effort=effort)
    with pytest.raises(storyken.ModelError):
        story.minds.learn("Mira")
    [failed] = story.work.wait().failed
    assert (failed.character, failed.first, failed.last, len(model.prompts)) == ("Mira", "heir", "hush", calls)
    model.answers["learn"] = DEFAULTS["learn"]
    assert not story.work.retry().failed
    assert bodies(story) == [f"I recall: {SECRET}"]


def test_a_repair_that_works_is_no_failure(story, model):
    model.answers["learn"] = lambda prompt: {"memories": [memory(SECRET)]} if is_repair(prompt) else "{"
    assert not story.minds.learn("Mira").failed
    assert [bool(call.error) for call in story.work.calls()] == [True, False]


@pytest.mark.parametrize(
    ("purpose", "answer"),
    [
        ("learn", f'{{"memories": [{{"quote": "{SECRET}", "memory": "x", "importance": 1e999}}]}}'),
        ("learn", {"memories": [memory(SECRET, "\ud800")]}),
        ("learn", {"memories": [memory(SECRET, "\0")]}),
        ("learn", '{"memories": ' + "[" * 100_000),
        ("summarize", {"summary": "Fine.", "threads": ["\0"]}),
        ("summarize", {"summary": "Fine.", "title": "\0"}),
    ],
    ids=["infinity", "surrogate", "nul", "deep", "thread", "title"],
)
def test_an_odd_answer_never_stops_the_rest_of_the_work(story, model, purpose, answer):
    model.answers[purpose] = answer
    story.minds.sleep()
    for name in CAST:
        story.characters.update(name, learns=True)
    story.work.wait()
    assert story.work.wait().pending == 0


def test_a_server_that_is_down_is_not_asked_for_every_stretch(minded, model):
    model.answers["learn"] = TimeoutError()
    story = told(minded, *chatter(200))
    status = story.work.wait()
    assert (len(model.prompts), len(status.failed), status.pending > 20) == (2, 2, True)
    assert "Item 199" in story.context("Mira").text
    model.answers["learn"] = DEFAULTS["learn"]
    status = story.work.retry()
    assert (status.pending, status.failed) == (0, [])


@contextmanager
def in_mid_call(model, purpose, work):
    pause = model.answers[purpose] = Pause(model.answers[purpose])
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        assert pause.reached.wait(30)
        try:
            yield
        finally:
            pause.release.set()
        assert isinstance(running.exception(), storyken.StorykenError | None)


def test_a_rewind_in_mid_call_leaks_nothing_and_loses_nothing(story, model):
    with in_mid_call(model, "learn", lambda: story.minds.learn("Mira")):
        story.rewind(None)
    assert bodies(story) == []
    story.undo()
    assert (bodies(story), len(model.prompts)) == ([f"I recall: {SECRET}"], 1)


def test_a_correction_in_mid_call_keeps_the_answer_from_them(story, model):
    with in_mid_call(model, "learn", lambda: story.minds.learn("Mira")):
        story.correct("heir", remove=["Mira"])
    assert bodies(story) == ["I recall: Tell nobody of it."]


@pytest.mark.parametrize("purpose", ["perceive", "learn", "summarize", "refine", "reply"])
@pytest.mark.parametrize("erase", [lambda story: story.purge("heir"), storyken.Story.delete], ids=["purge", "delete"])
def test_an_answer_that_comes_after_an_erasure_leaves_no_trace(minded, model, erase, purpose):
    mode = "perspectives" if purpose == "perceive" else "standard"
    story = told(minded, line("Oren", SECRET, id="heir"), *chatter(16), SLEEP, mode=mode, effort="thorough")
    model.answers["reply"] = SECRET
    work = {"refine": lambda: story.context("Mira", "The heir", turns=1), "reply": lambda: story.reply("Mira")}
    with in_mid_call(model, purpose, work.get(purpose, story.work.wait)):
        erase(story)
    assert b"ferryman" not in folder_bytes(minded.settings.folder)


def test_a_purge_erases_what_was_learned_with_a_written_memory_of_the_event_in_mind(story, minded, model):
    story.memories.add(character="Mira", kind="intention", body="I will tell.", evidence=[{"event": "heir"}])
    model.answers["learn"] = teaching({"Off we go now": {"memories": {"memory": "That boatman will be king."}}})
    story.add([SLEEP, line("Oren", "Off we go now.")])
    story.minds.learn("Mira")
    story.purge("heir")
    assert b"boatman" not in folder_bytes(minded.settings.folder)


def test_a_purge_keeps_what_was_learned_and_edited_elsewhere(story, model):
    story.add([SLEEP, *chatter(3), SLEEP, *chatter(3, 3)])
    story.minds.learn("Mira")
    story.memories.update(story.memories.list("Mira")[1].id, body="The heir is nothing to me.")
    before = bodies(story)
    story.purge("heir")
    assert bodies(story) == before[1:]


def test_the_background_thread_holds_nothing_up_and_doubles_no_call(tmp_path, embedder):
    pause = Pause(DEFAULTS["learn"])
    model = ScriptedModel(learn=pause)
    with storyken.open(tmp_path, embedder=embedder, model=model) as library, ThreadPoolExecutor(3) as pool:
        story = told(library, *chatter(60))
        assert pause.reached.wait(30)
        story.add(chatter(60, 60))
        assert "Item 119" in story.context("Mira").text
        helpers = [pool.submit(story.work.wait) for _ in range(3)]
        pause.release.set()
        assert [helper.result().pending for helper in helpers] == [0, 0, 0]
        asked = [text_of(prompt) for prompt in model.prompts]
        assert len(asked) == len(set(asked))


def test_work_left_from_an_earlier_run_is_taken_up(minded, embedder):
    story, pause = told(minded, *chatter(30)), Pause(DEFAULTS["learn"])
    pause.release.set()
    with storyken.open(minded.settings.folder, embedder=embedder, model=ScriptedModel(learn=pause)) as library:
        library.story(story.id).context("Mira")
        assert pause.reached.wait(30)


def test_each_role_can_have_its_own_model(tmp_path, embedder):
    common, own = ScriptedModel(), ScriptedModel()
    with storyken.open(tmp_path, embedder=embedder, model=common, reply_model=own, background=False) as library:
        story = told(library, *chatter(3))
        story.reply("Mira")
        story.minds.learn("Mira")
    assert [[prompt.purpose for prompt in model.prompts] for model in (common, own)] == [["learn"], ["reply"]]


@pytest.mark.parametrize("own_key", [None, "reply-key"])
def test_a_key_goes_only_to_its_own_address(tmp_path, embedder, own_key):
    with ModelServer(lambda _: json.dumps({"memories": []})) as common, ModelServer() as own:
        settings = {"model": "big", "model_url": common.url, "model_key": "common-key", "background": False}
        settings |= {"reply_model": "small", "reply_model_url": own.url, "reply_model_key": own_key}
        with storyken.open(tmp_path, embedder=embedder, **settings) as library:
            story = told(library, *chatter(3))
            story.reply("Mira")
            story.minds.learn("Mira")
    assert ("common-key" in repr(common.calls), "reply-key" in repr(common.calls)) == (True, False)
    assert ("common-key" in repr(own.calls), "reply-key" in repr(own.calls)) == (False, bool(own_key))
    assert b"-key" not in folder_bytes(tmp_path)


def test_a_request_in_flight_at_close_is_logged(tmp_path, embedder):
    pause = Pause({"memories": []})
    with storyken.open(tmp_path, embedder=embedder, model=ScriptedModel(learn=pause)) as library:
        story = library.create_story(cast=["Mira"], id="story")
        story.add([{"speaker": "Mira", "text": f"This is line {number}."} for number in range(40)])
        assert pause.reached.wait(30)
    pause.release.set()
    with storyken.open(tmp_path, embedder=embedder) as library:
        assert ["closed" in call.error for call in library.story("story").work.calls()] == [True]


def test_the_background_stops_paying_for_a_model_whose_answers_are_all_unusable(minded, model):
    model.answers["learn"] = "nonsense"
    story = minded.create_story(cast=["Mira"])
    story.add([{"speaker": "Mira", "text": f"This is line {number}."} for number in range(300)])
    list(in_background(minded._engine, story.id))
    assert len(model.prompts) == 8
