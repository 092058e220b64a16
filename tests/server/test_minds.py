import pytest

import storyken
from tests.scripted import DEFAULTS


@pytest.fixture
def library(minded):
    return minded


def bodies(listed):
    return [memory["body"] for memory in listed["memories"]]


def test_a_storys_mode_effort_and_fading_can_be_set_and_changed(call):
    def options(info):
        return info["mode"], info["effort"], info["fading"]

    made = call("POST", "/v1/stories", id="s", mode="perspectives", effort="off", fading=False)
    assert options(made) == ("perspectives", "off", False)
    assert options(call("PATCH", "/v1/stories/s", mode="standard", fading=True)) == ("standard", "off", True)
    assert options(call("PATCH", "/v1/stories/s", effort=None)) == ("standard", "balanced", True)


def test_traits_change_one_by_one_and_zero_removes_one(call, holder):
    call("POST", f"{holder}/characters", name="Oren", traits={"empathy": 2, "impulsivity": -1}, learns=False)
    changed = call("PATCH", f"{holder}/characters/Oren", traits={"empathy": 0})
    assert (changed["traits"], changed["learns"]) == ({"impulsivity": -1}, False)
    assert call("PATCH", f"{holder}/characters/Oren", learns=None)["learns"] is None


def test_memories_can_be_written_changed_and_removed(call, client, holder):
    call("POST", f"{holder}/characters", name="Oren")
    first = call("POST", f"{holder}/memories", character="Mira", body="I row.", title="Rowing", importance=5)
    batch = [{"character": "Oren", "body": "I fish."}, {"character": "Mira", "body": "I swim."}]
    assert client.post(f"{holder}/memories/batch", json={"memories": [*batch, {"body": "Whose?"}]}).status_code == 422
    assert bodies(call("POST", f"{holder}/memories/batch", memories=batch)) == ["I fish.", "I swim."]
    path = f"{holder}/memories/{first['id']}"
    assert call("GET", path) == first
    changed = call("PATCH", path, body="I sail.", title=None)
    assert (changed["title"], changed["importance"]) == (None, 5)
    assert bodies(call("GET", f"{holder}/memories?character=Mira")) == ["I sail.", "I swim."]
    call("DELETE", path)
    assert sorted(bodies(call("GET", f"{holder}/memories"))) == ["I fish.", "I swim."]
    assert client.get(path).status_code == 404


def test_a_memory_with_evidence_starts_at_its_event_and_needs_a_view_of_it(call, client, story):
    memory = {"character": "Mira", "body": "I hid it.", "evidence": [{"event": "b", "quote": "under the chapel"}]}
    path = f"{story}/memories/" + call("POST", f"{story}/memories", **memory)["id"]
    assert bodies(call("GET", f"{story}/memories?as_of=a")) == []
    assert bodies(call("GET", f"{story}/memories?as_of=b")) == ["I hid it."]
    assert client.post(f"{story}/memories", json=memory | {"character": "Oren"}).status_code == 422
    assert call("PATCH", path, evidence=[{"event": "a"}])["evidence"] == [{"event": "a", "quote": "The ferry is late."}]


def test_a_mind_holds_the_plans_of_its_moment(call, story):
    call("POST", f"{story}/memories", character="Mira", kind="intention", body="Dig.", evidence=[{"event": "b"}])
    assert [plan["body"] for plan in call("GET", f"{story}/minds/Mira")["plans"]] == ["Dig."]
    assert call("GET", f"{story}/minds/Mira?as_of=a")["plans"] == call("GET", f"{story}/minds/reader")["plans"] == []


def test_learning_is_logged_and_a_rebuild_keeps_what_was_written(call, story, model):
    call("POST", f"{story}/memories", character="Mira", body="I row.")
    assert call("POST", f"{story}/learn", character="Mira")["failed"] == []
    assert bodies(call("GET", f"{story}/memories")) == ["I row.", "I recall: The ferry is late."]
    model.answers["learn"] = {"memories": [{"quote": "Here comes the ferry.", "memory": "The boat came at last."}]}
    call("POST", f"{story}/rebuild")
    assert bodies(call("GET", f"{story}/memories?character=Mira")) == ["I row.", "The boat came at last."]
    assert call("GET", f"{story}/cost")["total"]["calls"] == len(model.prompts)
    assert [c["purpose"] for c in call("GET", f"{story}/calls?limit=1")["calls"]] == [model.prompts[-1].purpose]


def test_sleep_is_an_event_and_its_work_can_be_waited_for(call, story, timeline):
    call("PATCH", story, mode="perspectives")
    call("POST", f"{story}/events", events=[{"text": "Night falls.", "present": ["Mira", "Oren"]}])
    slept = call("POST", f"{story}/sleep", who=["Mira"])
    assert (slept["kind"], slept["id"]) == ("sleep", timeline(story)[-1])
    assert call("GET", f"{story}/work")["pending"] > 0
    assert call("POST", f"{story}/work/wait") == {"model": "scripted", "pending": 0, "next": [], "failed": []}


def test_failed_work_blames_the_model_and_can_be_retried(call, client, story, model):
    model.answers["learn"] = storyken.ModelError("The server is down.", passing=True)
    reply = client.post(f"{story}/learn", json={"character": "Mira"})
    assert (reply.status_code, reply.json()["error"]["type"]) == (503, "model_unavailable")
    assert [job["error"] for job in call("GET", f"{story}/work")["failed"]] == ["The server is down."]
    model.answers["learn"] = DEFAULTS["learn"]
    assert call("POST", f"{story}/work/retry")["failed"] == []
    assert call("GET", f"{story}/memories?character=Mira")["memories"]


@pytest.fixture
def passage(call, story):
    """The path of a passage whose views a model has yet to write."""
    call("PATCH", story, mode="perspectives")
    call("POST", f"{story}/events", events=[{"id": "d", "text": "A bell rings.", "present": ["Mira", "Oren"]}])
    return f"{story}/events/d"


def made(listed):
    return [(view["character"], view["by"], view["state"]) for view in listed["views"]]


@pytest.mark.parametrize(("how", "by"), [("redo", "model"), ("by-rule", "rules")])
@pytest.mark.parametrize("every", [True, False])
def test_unfinished_views_are_made_by_the_model_or_by_rule(call, story, passage, how, by, every):
    assert made(call("GET", f"{story}/views/unfinished")) == [(name, "model", "missing") for name in ("Mira", "Oren")]
    done = call("POST", f"{story if every else passage}/views/{how}")
    current = [("Mira", by, "current"), ("Oren", by, "current")]
    assert (made(done), made(call("GET", f"{passage}/views"))) == ([] if every else current, current)


def test_a_missing_view_fails_a_context_until_it_is_written_by_hand(call, client, story, passage, model):
    model.answers["perceive"] = "not JSON"
    reply = client.post(f"{story}/context", json={"character": "Oren"})
    assert (reply.status_code, reply.json()["error"]["type"]) == (503, "model_unavailable")
    assert client.patch(f"{passage}/views/Oren", json={}).status_code == 422
    assert ("Oren", "hand", "current") in made(call("PATCH", f"{passage}/views/Oren", text="Something clangs."))
    text = call("POST", f"{story}/context", character="Oren")["text"]
    assert ("clangs" in text, "bell" in text) == (True, False)
    assert made(call("PATCH", f"{passage}/views/Oren", text=None))[1][1] == "model"


def test_a_created_character_is_stored_where_the_request_says(call, holder, model):
    model.answers["create"] = {"beliefs": [{"i_believe": "I trust the river."}]}
    _, _, kind, key = holder.split("/")
    where = {"story" if kind == "stories" else "world": key}
    made = call("POST", "/v1/characters", name="Ines", description="A ferrywoman.", groups=["Guild"], **where)
    assert made["character"] == call("GET", f"{holder}/characters/Ines")
    assert bodies(made) == bodies(call("GET", f"{holder}/memories")) == ["I trust the river."]


def test_a_character_with_no_home_is_only_returned_and_costs_no_story(call, client, story, model):
    model.answers["create"] = {"beliefs": [{"i_believe": "I trust the river."}]}
    wanted = {"name": "Ines", "description": "A ferrywoman."}
    assert client.post("/v1/characters", json=wanted | {"story": "The Ledger"}).status_code == 404
    assert call("POST", "/v1/characters", **wanted)["character"]["name"] == "Ines"
    assert [call("GET", f"{path}/cost")["total"]["calls"] for path in ("/v1", story)] == [1, 0]


def test_the_model_places_someone_whom_the_rules_kept(call, story, model):
    gone = "Oren takes the north road alone."
    model.answers["place"] = {"moves": [{"person": "Oren", "move": "leaves", "quote": gone}]}
    call("POST", f"{story}/events", events=[{"id": "d", "text": gone}, {"id": "e", "speaker": "Mira", "text": "Good."}])
    placed = call("POST", f"{story}/place", first="d")["events"]
    assert (placed[-1]["id"], placed[-1]["present"]) == ("e", ["Mira"])
