import pytest


@pytest.fixture
def library(minded):
    minded.game.event(
        "one", "item_given", "The amulet is under the well.", npc={"id": "lydia", "name": "Lydia"}, player="Dov"
    )
    return minded


MIND = "/v1/stories/one/minds/lydia"


def test_a_summary_is_regenerated_edited_and_cleared(call):
    assert call("POST", f"{MIND}/summary/regenerate")["by"] == "model"
    assert call("POST", f"{MIND}/summary/regenerate", extracts=True)["text"].endswith("under the well.")
    call("PUT", f"{MIND}/summary", text="I serve Dov.")
    assert call("GET", MIND)["story_so_far"] == "I serve Dov."
    call("DELETE", f"{MIND}/summary")
    assert call("GET", f"{MIND}/summary")["by"] is None


def test_a_diary_is_written_searched_and_edited(call, client):
    [written] = call("POST", f"{MIND}/write-diary")["items"]
    mine = call("POST", f"{MIND}/diary", text="A long day.")
    assert client.get(f"{MIND}/diary", params={"query": "day", "limit": 1}).json()["items"] == [mine]
    assert call("PATCH", f"{MIND}/diary/{written['id']}", text="Hm.")["edited"]
    call("DELETE", f"{MIND}/diary/{mine['id']}")
    assert call("GET", f"{MIND}/diary")["total"] == 1


def test_a_fact_is_proposed_rejected_approved_and_promoted(call):
    path = f"{MIND}/proposals/{call('POST', f'{MIND}/propose')['items'][0]['id']}"
    assert call("POST", f"{path}/reject")["status"] == "rejected"
    assert call("POST", f"{path}/approve")["status"] == "approved"
    assert call("POST", f"{path}/promote")["promoted"] == call("GET", path)["promoted"] is not None
