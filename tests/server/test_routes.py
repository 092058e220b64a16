import pytest


def test_a_character_recalls_only_what_they_witnessed(call, story):
    def recalled(character, **more):
        hits = call("POST", f"{story}/recall", character=character, query="Where is the ledger?", **more)["hits"]
        return [event for hit in hits for event in hit["events"]]

    assert recalled("Mira", limit=1) == ["b"]
    assert "b" not in recalled("Oren")
    assert "b" not in recalled("Mira", as_of="a")


def test_a_context_is_the_one_that_the_python_api_gives(call, story, library):
    asked = {"message": "And the ledger?", "speaker": "Oren", "budget": 900, "turns": 1, "moments": 2, "as_of": "b"}
    reply, direct = (
        call("POST", f"{story}/context", character="Mira", **asked),
        library.story("s").context("Mira", **asked),
    )
    assert (reply["text"], reply["messages"], reply["budget"]) == (direct.text, direct.messages, 900)
    assert len(reply["receipt"]["included"]) == len(direct.receipt.included)
    assert "chapel" not in call("POST", f"{story}/context", character="Oren")["text"]


def test_a_story_can_be_listed_changed_and_deleted(call, client, story):
    assert call("PATCH", story, title="The Ferry", player="Oren")["player"] == "Oren"
    assert call("PATCH", story, shared_history=True)["player"] == "Oren"
    assert call("PATCH", story, player=None)["player"] is None
    assert [s["title"] for s in call("GET", "/v1/stories")["stories"]] == ["The Ferry"]
    assert call("GET", f"{story}?as_of=b")["events"] == 2
    assert client.delete(story).status_code == 204
    assert client.get(story).status_code == 404


def test_a_title_in_a_path_finds_nothing(call, client, story):
    call("POST", "/v1/worlds", name="Harbour")
    assert client.delete("/v1/stories/The Ledger").status_code == 404
    assert client.delete("/v1/worlds/Harbour").status_code == 404
    assert call("GET", story)["events"] == 3


@pytest.mark.parametrize("path", ["/v1/stories/s/", "/v1/stories/s%2Fevents%2Fb", "/v1/stories/s/events/"])
def test_an_odd_id_never_reaches_another_route(client, story, timeline, path):
    assert client.delete(path).is_client_error
    assert timeline(story) == ["a", "b", "c"]


def test_events_can_be_inserted_and_retracted(call, story, timeline):
    call("POST", f"{story}/events", events=[{"id": "x", "text": "Fog."}], before="a")
    call("POST", f"{story}/events", events=[{"id": "y é?", "text": "Rain."}], after="b")
    assert call("GET", f"{story}/events/y%20%C3%A9%3F")["text"] == "Rain."
    assert call("DELETE", f"{story}/events/b")["events"] == 4
    assert timeline(story) == ["x", "a", "y é?", "c"]


def test_a_batch_is_added_whole_or_not_at_all(client, story, timeline):
    reply = client.post(f"{story}/events", json={"events": [{"text": "Fog."}, {"id": "a", "text": "Other words."}]})
    assert (reply.status_code, reply.json()["error"]["type"]) == (409, "conflict")
    assert timeline(story) == ["a", "b", "c"]


def test_a_request_takes_a_thousand_events_and_no_limit_reads_them_all(call, client, story, timeline):
    events = [{"text": f"Wave {n}."} for n in range(1001)]
    assert client.post(f"{story}/events", json={"events": events}).status_code == 413
    call("POST", f"{story}/events", events=events[:1000])
    assert len(timeline(story)) == 1003


def test_a_page_says_where_the_next_one_starts(call, story):
    def page(query):
        reply = call("GET", f"{story}/events?{query}")
        return "".join(event["id"] for event in reply["events"]), reply["next"]

    assert page("limit=2") == ("ab", "b")
    assert page("after=a&limit=2") == ("bc", None)
    assert page("as_of=b&limit=2") == ("ab", None)
    assert page("after=&limit=") == ("abc", None)


def test_null_presence_differs_from_presence_left_out(call, story):
    kept = call("PATCH", f"{story}/events/b", text="It is in the well.")["event"]
    assert (kept["present"], kept["presence"]) == (["Mira"], "given")
    inferred = call("PATCH", f"{story}/events/b", present=None)["event"]
    assert (inferred["text"], inferred["presence"]) == ("It is in the well.", "inferred")


def test_a_rewind_must_say_where_to(call, client, story, timeline):
    assert client.post(f"{story}/rewind", json={}).status_code == 422
    call("POST", f"{story}/rewind", to="a")
    assert timeline(story) == ["a"]
    call("POST", f"{story}/rewind", to=None)
    assert timeline(story) == []


def test_changes_can_be_undone_or_restored_by_revision(call, story, timeline):
    moved = call("POST", f"{story}/rewind", to="a")
    assert [change["action"] for change in call("GET", f"{story}/history?limit=2")["changes"]] == ["append", "rewind"]
    call("POST", f"{story}/restore", revision=moved["previous"])
    assert timeline(story) == ["a", "b", "c"]
    call("POST", f"{story}/undo")
    assert timeline(story) == ["a"]


def test_a_checkpoint_can_be_restored_forked_and_deleted(call, client, story, timeline):
    saved = call("POST", f"{story}/checkpoints", name="the quay")
    call("POST", f"{story}/rewind", to="a")
    assert client.post(f"{story}/checkpoints", json={"name": "the quay"}).status_code == 409
    assert (
        call("GET", f"{story}/checkpoints")["checkpoints"] == [saved] == [call("GET", f"{story}/checkpoints/the quay")]
    )
    assert call("POST", f"{story}/fork", checkpoint="the quay")["events"] == 3
    call("POST", f"{story}/checkpoints/the quay/restore")
    call("DELETE", f"{story}/checkpoints/the quay")
    assert (timeline(story), call("GET", f"{story}/checkpoints")["checkpoints"]) == (["a", "b", "c"], [])


def test_a_purge_reaches_forks_and_names_them(call, story, timeline):
    assert call("POST", f"{story}/fork", at="b", id="f")["forked_from"] == "s"
    assert {s["id"] for s in call("POST", f"{story}/events/b/purge")["stories"]} == {"s", "f"}
    assert timeline("/v1/stories/f") == ["a"]


def test_a_story_gets_a_worlds_newcomer_only_by_sync_or_by_following(call, client):
    world = call("POST", "/v1/worlds", name="Harbour", characters=["Mira"])["id"]
    call("POST", "/v1/stories", id="copy", world=world)
    call("POST", "/v1/stories", id="live", world=world, follow=True)
    call("POST", f"/v1/worlds/{world}/characters", name="Oren")
    assert [call("GET", f"/v1/stories/{s}")["cast"] for s in ("copy", "live")] == [["Mira"], ["Mira", "Oren"]]
    call("POST", "/v1/stories/copy/sync")
    assert call("GET", "/v1/stories/copy")["cast"] == ["Mira", "Oren"]
    assert client.delete(f"/v1/worlds/{world}").status_code == 409


def test_a_world_can_be_renamed_and_deleted(call):
    path = "/v1/worlds/" + call("POST", "/v1/worlds", name="Harbour")["id"]
    assert call("PATCH", path, name="Port") == call("GET", path)
    assert [world["name"] for world in call("GET", "/v1/worlds")["worlds"]] == ["Port"]
    call("DELETE", path)
    assert call("GET", "/v1/worlds") == {"worlds": []}


def test_a_character_changes_only_in_the_fields_sent(call, holder):
    sheet = {"appearance": "Tall.", "past": "A smuggler.", "fear": "Deep water."}
    call("POST", f"{holder}/characters", name="Oren", pronouns="he", sheet=sheet)
    changed = call("PATCH", f"{holder}/characters/Oren", sheet={"appearance": "Stooped.", "fear": None})
    assert changed["pronouns"] == "he"
    assert changed["sheet"] == {
        "appearance": {"text": "Stooped.", "known_by": "everyone"},
        "past": {"text": "A smuggler.", "known_by": "owner"},
    }
    path = f"{holder}/characters/{changed['id']}"
    assert call("PATCH", path, **call("GET", path)) == changed
    call("DELETE", path)
    assert [c["name"] for c in call("GET", f"{holder}/characters")["characters"]] == ["Mira"]


def test_an_entry_is_private_by_default_where_its_kind_or_owner_says_so(call, client, holder):
    entries = [{"text": "Tides."}, {"text": "A debt.", "owner": "Mira"}, {"text": "A storm.", "kind": "intention"}]
    added = call("POST", f"{holder}/entries/batch", entries=entries)["entries"]
    assert [(e["known_by"], e["pinned"]) for e in added] == [("everyone", False), ("owner", False), ("author", True)]
    assert call("POST", f"{holder}/entries", title="Fire", text="She lit it.", kind="backstory")["known_by"] == "author"
    assert call("PATCH", f"{holder}/entries/Fire", text="He lit it.")["known_by"] == "author"
    assert client.patch(f"{holder}/entries/Fire", json={"known_by": None}).status_code == 422


def test_an_export_can_be_imported_again(call, client, story, holder):
    for path, kind in ((story, "stories"), (holder, holder.split("/")[2])):
        exported, characters = client.get(f"{path}/export").content, call("GET", f"{path}/characters")
        call("DELETE", path)
        imported = client.post("/v1/import", content=exported).json()
        assert call("GET", f"/v1/{kind}/{imported['story'] or imported['world']}/characters") == characters


def test_a_transcript_can_start_a_story_or_go_into_one(call, client, story):
    transcript = b"Mira: Who goes there?\nOren: Only me.\nMira: Come in.\nOren: Thank you.\n"
    new = client.post("/v1/import?name=gate.txt&title=Gate&player=Oren", content=transcript).json()
    info = call("GET", f"/v1/stories/{new['story']}")
    assert (info["title"], info["player"], info["events"]) == ("Gate", "Oren", 4)
    assert client.post("/v1/import?into=The Ledger", content=transcript).status_code == 404
    assert client.post("/v1/import?into=s", content=transcript).json()["story"] == "s"
    assert call("GET", story)["events"] == 7


def test_who_knows_names_the_witnesses_as_of_any_event(call, story):
    answer = call("POST", f"{story}/who-knows", query="The ledger is under the chapel.")
    assert (answer["knows"], answer["does_not_know"], answer["knowers"][0]["since"]) == (["Mira"], ["Oren"], "b")
    assert call("POST", f"{story}/who-knows", query="The ledger is under the chapel.", as_of="a")["knows"] == []


def test_null_hands_a_field_back_to_inference_and_leaving_it_out_keeps_it(call, story):
    def revised(**changes):
        return call("PATCH", f"{story}/events/c", **changes)["event"]

    parts = [{"kind": "thought", "text": "Here comes the ferry."}]
    assert revised(parts=parts)["perception"] == "given"
    event = revised(hearing=["Mira"])
    assert (event["hearing"], event["perception"]) == (["Mira"], "given")
    event = revised(parts=None)
    assert (event["hearing"], event["perception"]) == (["Mira"], "inferred")


def test_a_range_is_corrected_in_one_change(call, story):
    events = call("POST", f"{story}/correct", first="a", last="c", add=["Oren"])["events"]
    assert all("Oren" in event["present"] for event in events)
    call("POST", f"{story}/undo")
    assert call("GET", f"{story}/events/b")["present"] == ["Mira"]


def test_a_context_leaves_out_the_reply_that_it_replaces(call, story):
    assert "Here comes" not in call("POST", f"{story}/context", character="Oren", replacing="c")["text"]


def test_the_cast_as_of_an_event_lacks_later_newcomers(call, story):
    call("POST", f"{story}/events", events=[{"speaker": "Pell", "text": "Tickets."}])
    assert [c["name"] for c in call("GET", f"{story}/characters?as_of=c")["characters"]] == ["Mira", "Oren"]


@pytest.mark.parametrize("route", ["learn", "rebuild", "work/retry"])
def test_with_no_chat_model_its_routes_say_how_to_set_one_up(call, client, story, route):
    reply = client.post(f"{story}/{route}")
    assert (reply.status_code, reply.json()["error"]["type"]) == (503, "model_unavailable")
    assert "STORYKEN_MODEL" in reply.json()["error"]["message"]
    assert call("POST", f"{story}/work/wait")["model"] is None


def test_a_characters_groups_can_be_changed(call, story):
    call("PATCH", f"{story}/characters/Mira", groups=["Guild"])
    assert list(call("GET", story)["groups"].values()) == [["Mira"]]
