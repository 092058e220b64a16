"""Profiles over REST."""

PROFILES = "/v1/game/profiles"


def test_a_profile_is_made_assigned_changed_and_removed(call, client):
    call("POST", PROFILES, name="Gruff", prompt="Be gruff.", voice="onyx")
    assert call("PATCH", "/v1/game/npcs/mira/profile", profile="Gruff")["voice"] == "onyx"
    assert call("PATCH", "/v1/game/default-profile", profile="Gruff")["name"] == "Gruff"
    changed = call("PATCH", f"{PROFILES}/Gruff", voice=None)
    assert (changed["prompt"], changed["voice"]) == ("Be gruff.", None)
    assert call("GET", f"{PROFILES}?search=gruff&limit=1")["items"] == [changed | {"default": True, "npcs": 1}]
    assert call("GET", "/v1/game/profile-assignments")["items"] == [{"npc_id": "mira", "profile": "Gruff"}]
    assert client.post(PROFILES, json={"name": "Far", "provider": "reply"}).is_client_error
    call("DELETE", f"{PROFILES}/Gruff")
    assert call("GET", "/v1/game/npcs/mira/profile")["name"] == "default"
