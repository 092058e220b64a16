import pytest


def test_bios_facts_and_options_are_edited_over_rest(call, client):
    assert len(call("POST", "/v1/game/example")["facts"]) == 5
    call("POST", "/v1/game/bios", id="g", name="Guard", text="I stand.")
    call("POST", "/v1/game/bios/batch", bios=[{"id": "h", "name": "Hob", "text": "I sit."}])
    assert call("PATCH", "/v1/game/bios/h", name="Guard")["text"] == "I sit."
    call("POST", "/v1/game/facts/batch", facts=[{"id": "a", "text": "The password is heron.", "npc": "g"}])
    call("POST", "/v1/game/facts", id="b", text="The password is otter.", npc="h")
    assert call("PATCH", "/v1/game/facts/a", title="Word")["npc"] == "g"
    found = [fact["id"] for fact in call("GET", "/v1/game/facts?search=password&known_to=g")["items"]]
    assert found[0] == "a"
    assert "b" not in found
    assert call("POST", "/v1/worlds/game/entries/search", query="otter")["items"][0]["id"] == "b"
    assert call("GET", "/v1/game/bios?limit=3")["next"] == 3
    call("DELETE", "/v1/game/facts/a")
    assert client.get("/v1/game/facts/a").status_code == 404
    call("PATCH", "/v1/game/options", history_limit=3)
    call("PATCH", "/v1/game/options", actions=["wave"])
    assert call("GET", "/v1/game/options")["history_limit"] == 3


@pytest.mark.parametrize("session", ["slot:1", "-x", "author", ".", "..", "...", "x" * 64])
def test_checkpoints_work_by_any_session_id(library, call, session):
    save = f"/v1/game/saves/{'game%20' * (session in ('.', '..'))}{session}"
    library.game.turn(session, {"id": "a", "name": "Ann"}, "Wren", "Hello.")
    call("POST", f"{save}/checkpoints", name="one")
    library.game.turn(session, {"id": "b", "name": "Bob"}, "Wren", "Hello.")
    call("POST", f"{save}/checkpoints/one/restore")
    assert call("GET", f"{save}/npcs")["items"] == [{"id": "a", "name": "Ann"}]
    assert call("GET", "/v1/game/saves")["items"][0]["session_id"] == session
    call("DELETE", f"{save}/checkpoints/one")
    assert call("GET", f"{save}/checkpoints") == {"checkpoints": []}
