import json
from pathlib import Path

import pytest

import storyken
from tests.model_server import Raw
from tests.scripted import DEFAULTS, memory

pytestmark = pytest.mark.usefixtures("ledger")


@pytest.fixture
def learner(say, ledger):
    say("character", "update", "s", "Mira", "--learns", "yes")
    say("character", "update", "s", "Oren", "--learns", "no")


@pytest.mark.usefixtures("served")
def test_a_storys_mode_effort_and_fading_are_set(data):
    def options(*words):
        info = data(*words)
        return info["mode"], info["effort"], info["fading"]

    made = options("new", "T", "--mode", "perspectives", "--effort", "off", "--no-fading")
    assert made == ("perspectives", "off", False)
    assert options("set", "T", "--mode", "standard", "--effort", "", "--fading") == ("standard", "balanced", True)


def test_traits_change_one_by_one(run, say, data):
    say("character", "add", "s", "Tull", "--trait", "courage=-2,empathy=1.5", "--learns", "no")
    assert "courage -2, empathy +1.5" in say("character", "show", "s", "Tull")
    tull = data("character", "update", "s", "Tull", "--trait", "courage=0", "--learns", "auto")
    assert (tull["traits"], tull["learns"]) == ({"empathy": 1.5}, None)
    assert "courage" in say("character", "traits")
    for trait in ("courage", "courage=nan", "courage=9", "curage=1"):
        assert run("character", "update", "s", "Tull", "--trait", trait).status == 1


@pytest.mark.parametrize("holder", [["s"], ["--world", "Harbour"]])
def test_a_memory_is_added_changed_and_removed(say, data, holder):
    say("world", "new", "Harbour", "--cast", "Mira")
    say("memory", "add", *holder, "Mira", "I will sail.", "--kind", "intention", "--emotion", "hope", "--id", "m")
    assert "I will sail." in say("memory", "list", *holder, "Mira")
    changed = data("memory", "update", *holder, "m", "--status", "done", "--emotion", "", "--key", "boat,sea")
    assert (changed["status"], changed["emotion"], changed["keys"]) == ("done", None, ["boat", "sea"])
    assert "boat, sea" in say("memory", "show", *holder, "m")
    say("memory", "remove", *holder, "m", "--yes")
    assert data("memory", "list", *holder) == {"memories": []}


def test_a_memory_rests_only_on_what_its_holder_saw(run, say):
    assert "under the chapel" in say("memory", "add", "s", "Mira", "I hid it.", "--event", "secret")
    assert "[memory " in say("recall", "s", "Mira", "hid")
    assert run("memory", "add", "s", "Oren", "She hid it.", "--event", "secret").status == 1


@pytest.mark.usefixtures("learner")
def test_learning_shows_in_the_memories_the_cost_and_the_drops(say, data, served):
    served.answers["learn"] = {"memories": [memory("The ledger is under the chapel."), memory("Dragons ate my boat")]}
    say("mind", "learn", "s", "Mira", terminals=["stderr"])
    assert "I recall: The ledger" in say("memory", "list", "s")
    assert data("work", "cost", "s")["total"]["dropped"] == 1
    assert "learn" in say("work", "cost", "s")
    assert "  dropped: " in say("work", "calls", "s")
    assert "  prompt: " in say("work", "calls", "s", "--full")
    served.answers["learn"] = {"memories": [memory("The ledger is under the chapel.", "Anew.")]}
    say("mind", "rebuild", "s")
    assert [held["body"] for held in data("memory", "list", "s", "Mira")["memories"]] == ["Anew."]


@pytest.mark.usefixtures("learner")
def test_failed_work_is_listed_and_retried(run, say, served):
    served.answers["learn"] = Raw(400, {"error": {"message": "out of credit"}})
    assert run("mind", "sleep", "s").status == 1
    assert "failed" in say("work", "status", "s")
    assert (run("work", "wait", "s").status, run("work", "retry", "s").status) == (1, 1)
    served.answers["learn"] = DEFAULTS["learn"]
    assert say("work", "retry", "s") == "No work is due.\n"
    assert "Memories" in say("mind", "show", "s", "Mira")


def test_sleep_is_an_event(say):
    assert say("sleep", "s", "Mira", "--id", "z") == "z  [sleep: Mira]\n"
    assert say("sleep", "s", "--id", "all") == "all  [sleep]\n"


def test_with_no_model_it_says_so(run, say):
    assert "No chat model" in say("work", "status", "s")
    assert "STORYKEN_MODEL" in run("mind", "learn", "s").err


@pytest.mark.usefixtures("served")
def test_views_are_listed_redone_written_and_left_to_the_rules(run, say, data):
    def authors(*words):
        return {view["character"]: view["by"] for view in data("view", *words)["views"]}

    say("set", "s", "--mode", "perspectives")
    say("add", "s", "A bell rings.", "--present", "Mira,Oren", "--id", "bell")
    assert "missing" in say("view", "unfinished", "s")
    assert say("view", "redo", "s") == "No view is unfinished.\n"
    assert authors("write", "s", "bell", "Oren", "") == {"Mira": "model", "Oren": "hand"}
    assert "(nothing)" in say("view", "show", "s", "bell")
    assert run("view", "write", "s", "bell", "Oren").status == 1
    say("view", "write", "s", "bell", "Oren", "--clear")
    assert authors("by-rule", "s", "bell") == {"Mira": "rules", "Oren": "rules"}


@pytest.mark.usefixtures("served")
@pytest.mark.parametrize(("words", "background"), [(["add", "s", "Wind."], False), (["chat", "s"], True)])
def test_only_a_command_that_stays_works_in_the_background(say, monkeypatch, words, background):
    say("set", "s", "--player", "Oren")
    opened, real = [], storyken.open
    monkeypatch.setattr(storyken, "open", lambda *a, **k: opened.append(real(*a, **k)) or opened[-1])
    say(*words)
    assert [library.settings.background for library in opened] == [background]


def test_a_vault_is_exported_edited_and_imported(say, data):
    say("memory", "add", "s", "Mira", "I fear gulls.", "--title", "Birds", "--id", "m")
    say("memory", "export", "s", "vault")
    note = next(path for path in Path("vault").rglob("*.md") if "I fear gulls." in path.read_text())
    note.write_text(note.read_text().replace("gulls", "crows"))
    assert "1 updated" in say("memory", "import", "s", "vault")
    assert data("memory", "show", "s", "m")["body"] == "I fear crows."


def test_the_doctor_fails_only_if_something_is_wrong(run, say, served, monkeypatch):
    served.answers["other"] = served.answers["reply"] = Raw(401, {"error": {"message": "bad key"}})
    outcome = run("doctor")
    assert (outcome.status, "FAILED" in outcome.out) == (1, True)
    outcome = run("doctor", "--json")
    assert (outcome.status, json.loads(outcome.out)["ok"]) == (1, False)
    assert "Failed" in say("work", "cost")
    monkeypatch.delenv("STORYKEN_MODEL")
    monkeypatch.delenv("STORYKEN_MODEL_URL")
    assert "FAILED" not in say("doctor")


@pytest.mark.parametrize("holder", [["s"], ["--world", "Harbour"]])
def test_a_character_is_built_from_a_description(say, served, holder):
    served.answers["create"] = {"personality": "Gruff.", "beliefs": [{"i_believe": "The sea takes all."}]}
    say("world", "new", "Harbour")
    made = say("character", "create", *holder, "Tull", "-", "--pronouns", "he/him", stdin=b"An old ferryman.")
    assert all(words in made for words in ("he/him", "Gruff.", "The sea takes all."))
    assert "The sea takes all." in say("memory", "list", *holder, "Tull")


def test_the_model_places_people(say, data, served):
    say("add", "s", "Oren became one with the night.", "--id", "gone")
    say("add", "s", "The candle gutters.")
    served.answers["place"] = {"moves": []}
    assert say("place", "s") == "Nobody was placed differently.\n"
    move = {"quote": "Oren became one with the night", "person": "Oren", "move": "leaves", "passage": 1}
    served.answers["place"] = {"moves": [move]}
    assert data("place", "s", "gone")["events"][-1]["present"] == ["Mira"]
