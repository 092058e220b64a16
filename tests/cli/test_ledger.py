import pytest

pytestmark = pytest.mark.usefixtures("ledger")


def test_a_claim_is_written_released_and_changed(say, data):
    assert "author only" in say("claim", "add", "s", "Oren is the heir.", "--id", "heir", "--kind", "setup")
    assert "Mira since secret" in say("claim", "release", "s", "heir", "Mira", "reader", "--at", "secret")
    assert "Mira, reader" in say("claim", "list", "s")
    assert data("claim", "update", "s", "heir", "--held-by", "author", "--until", "")["author_only"]
    assert "Oren is the heir." in say("ledger", "quiet", "s", "--passages", "2")
    say("claim", "remove", "s", "heir")
    assert data("claim", "list", "s") == {"claims": []}


def test_validation_fails_until_a_contradiction_is_held_open(run, say):
    for colour in ("grey", "blue"):
        say("claim", "add", "s", "--id", colour, "--subject", "Mira", "--attribute", "eyes", "--value", colour)
    outcome = run("ledger", "validate", "s")
    assert (outcome.status, "both grey and blue" in outcome.out) == (1, True)
    assert "held open" in say("relation", "add", "s", "blue", "contradicts", "grey", "--held-open")
    assert "Nothing was found" in say("ledger", "validate", "s")


def test_states_spines_and_questions(say, data):
    say("character", "update", "s", "Oren", "--spine", "desire=To be forgiven, at last.")
    say("claim", "add", "s", "It is hidden.", "--first-seen", "secret")
    say("state", "add", "s", "Oren", "--id", "wary", "--from", "news", "--knows", "Bread, too, is dear.")
    assert data("state", "update", "s", "wary", "--motif", "salt")["knows"] == ["Bread, too, is dear."]
    assert all(words in say("state", "of", "s", "Oren") for words in ("forgiven, at last", "It is hidden.", "salt"))
    assert "in force" in say("state", "list", "s")
    assert "gains the motif: salt" in say("state", "drift", "s", "Oren")
    assert "under the chapel" in say("ledger", "irony", "s", "Oren")
    assert data("ledger", "scenes", "s", "Mira", "Oren", "--before", "news")["scenes"][0]["last"] == "rain"


def test_proposals_wait_for_approval(run, say):
    say("add", "s", "Mira's eyes were grey.")
    assert "(proposed)" in say("claim", "propose", "s")
    assert "--all" in run("claim", "approve", "s").err
    say("claim", "approve", "s", "--all")
    assert "eye colour is grey" in say("claim", "list", "s")
