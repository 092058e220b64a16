import pytest


@pytest.fixture
def library(minded):
    return minded


def test_a_receipt_travels_as_json_from_prepare_to_accept(call, client, story, model):
    model.answers["rewrite"] = "Here comes the ferry at last."
    receipt = call("POST", f"{story}/rewrites/prepare", event="c", instruction="Add relief.")
    assert client.post(f"{story}/rewrites/generate", json=receipt).is_client_error
    edited = call("POST", f"{story}/rewrites/edit", **receipt | {"hidden": ["a"]})
    assert "is late" not in edited["prompt"]["system"]
    approved = call("POST", f"{story}/rewrites/approve", **edited)
    result = call("POST", f"{story}/rewrites/generate", **approved)
    assert call("POST", f"{story}/rewrites/accept", rewrite=result)["event"]["text"] == "Here comes the ferry at last."
    assert client.post(f"{story}/rewrites/generate", json=approved).status_code == 409


def test_voices_are_served(call, story):
    assert {voice["character"] for voice in call("GET", f"{story}/voices")["voices"]} == {"Oren", "Mira"}
    assert call("GET", f"{story}/voices/Oren?as_of=b")["fingerprint"]["words"] == 4
