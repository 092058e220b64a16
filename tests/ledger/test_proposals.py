from concurrent.futures import ThreadPoolExecutor

import pytest

import storyken
from storyken.mind.asking import size
from tests.scripted import Pause, tagged, text_of

DEED = {"quote": "under the chapel floor", "claim": "The deed is in the chapel.", "kind": "setup"}


@pytest.fixture
def library(minded):
    return minded


def test_rules_propose_attributes_and_deaths_which_count_once_approved(story, ledger, model):
    story.add(
        [
            {"id": "eyes", "text": "Mira's eyes were grey.", "present": ["Mira"]},
            {"id": "again", "text": "Mira had gray eyes.", "present": ["Mira"]},
            {"id": "death", "text": "Oren died that night.", "present": ["Mira"]},
        ]
    )
    eyes, death = ledger.propose().claims
    assert (eyes.subject, eyes.value, eyes.first_seen, eyes.holders) == ("Mira Vale", "grey", "eyes", [])
    assert (death.value, death.valid_from, death.quote) == ("dead", "death", "Oren died that night.")
    assert not ledger.claims.list()
    assert not ledger.propose().claims
    assert ledger.approve(eyes.id)[0].holders == ["Mira Vale"]
    ledger.reject([death.id])
    ledger.claims.update(eyes.id, text="Her eyes are like slate.")
    assert not ledger.propose().claims
    assert not model.prompts


def test_the_organizers_claims_need_real_quotes_and_are_not_repeated(ledger, model):
    model.answers["propose"] = {"claims": [DEED, {"quote": "a dragon sleeps here", "claim": "A dragon."}, 7]}
    made = ledger.propose(organizer=True)
    assert [(c.kind, c.first_seen, c.review) for c in made.claims] == [("setup", "e2", "proposed")]
    assert "2 of the model's claims" in made.warnings[0]
    ledger.reject(made.claims[0].id)
    model.answers["propose"] = {"claims": [{"quote": "deed is under the chapel floor", "claim": "It is hidden."}]}
    assert not ledger.propose(organizer=True).claims


def test_the_organizer_reads_the_readers_views_in_sittings_that_fit(library, story, ledger, model):
    model.answers["propose"] = {"claims": []}
    story.add(
        [{"kind": "note", "text": "Steer to the twist."}, {"id": "long", "text": "The tide turns again. " * 2_000}]
    )
    assert ledger.propose("e2", organizer=True).ok
    assert len(model.prompts) > 2
    assert all(size(text_of(p)) + p.max_tokens <= library.settings.model_context for p in model.prompts)
    read = "\n".join(line for prompt in model.prompts for line in tagged(prompt, "pages"))
    assert (read.count("tide"), "twist" in read, "Good morning" in read) == (2_000, False, False)


def test_a_failure_is_shown_and_loses_no_earlier_answer(story, ledger, model):
    story.add({"id": "long", "text": "The tide turns again. " * 2_000})
    model.answers["propose"] = storyken.ModelError("The server is down.")
    with pytest.raises(storyken.ModelError, match="down"):
        ledger.propose(organizer=True)
    model.answers["propose"] = lambda p: {"claims": [DEED]} if "chapel" in text_of(p) else storyken.ModelError("Down.")
    made = ledger.propose(organizer=True)
    assert (made.ok, len(made.claims), [part.last for part in made.unread]) == (False, 1, ["long"])
    model.answers["propose"] = "No JSON here."
    assert not ledger.propose(last="e3", organizer=True).ok


def test_the_story_is_free_during_the_request_and_a_purge_drops_its_answer(story, ledger, model):
    model.answers["propose"] = pause = Pause({"claims": [DEED]})
    with ThreadPoolExecutor() as pool:
        made = pool.submit(ledger.propose, organizer=True)
        assert pause.reached.wait(30)
        story.purge("e2")
        pause.release.set()
    assert not ledger.claims.list(review="all")
    assert "changed" in made.result().warnings[0]
