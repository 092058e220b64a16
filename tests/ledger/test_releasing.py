import pytest

from storyken import ConflictError, NotFoundError
from tests.promises.remains import folder_bytes, traces

SECRET = "The miller was poisoned."


def has(story, viewer, text=SECRET, **options):
    return text in story.context(viewer, text.lower(), **options).text


def test_a_released_claim_reaches_its_holder_until_a_rewind_takes_it_back(story, ledger):
    ledger.claims.add(SECRET, id="secret")
    assert not any(has(story, viewer) for viewer in ("Mira", "Oren", "reader", "narrator", "author"))
    released = ledger.release("secret", "Oren")
    assert (released.holders, released.reader, released.held_by[0].since) == (["Oren"], False, "e3")
    assert [has(story, "Oren"), has(story, "Mira"), has(story, "Oren", as_of="e2")] == [True, False, False]
    assert not has(story, "Oren", replacing="e3")
    assert ledger.release("secret", ["Oren"]) == released
    story.rewind("e2")
    assert not has(story, "Oren")
    assert ledger.claims.get("secret").author_only


def test_a_claim_can_be_released_to_a_group_or_the_reader(story, ledger):
    story.characters.update("Mira", groups=["Guild"])
    ledger.claims.add(SECRET, id="secret")
    assert ledger.release("secret", ["#Guild", "reader"], at="e1").holders == ["Mira Vale"]
    assert has(story, "narrator", as_of="e1")


def test_a_release_needs_an_approved_claim_and_a_real_event(ledger):
    ledger.claims.add(SECRET, id="secret", review="proposed")
    with pytest.raises(ConflictError, match="Approve"):
        ledger.release("secret", "Oren")
    ledger.approve("secret")
    with pytest.raises(NotFoundError, match="e9"):
        ledger.release("secret", "Oren", "e9")


def test_whoever_missed_the_end_of_a_claim_goes_on_believing_it(story, ledger):
    ledger.claims.add("The deed is lost.", held_by=["Mira", "Oren"], valid_until="e2")
    assert [has(story, viewer, "The deed is lost.") for viewer in ("Mira", "Oren", "reader")] == [False, True, False]


def test_only_those_who_heard_a_whisper_hold_its_claim(story, ledger):
    story.characters.add("Bram")
    parts = [
        {"kind": "action", "text": "Mira leans in."},
        {"kind": "whisper", "text": "The well is dry.", "by": "Mira", "to": ["Oren"]},
    ]
    text = "Mira leans in. The well is dry."
    story.add({"id": "w", "speaker": "Mira", "text": text, "present": ["Mira", "Oren", "Bram"], "parts": parts})
    assert ledger.claims.add("No water.", first_seen="w", quote="well is dry").holders == ["Mira Vale", "Oren"]
    assert "Bram" in ledger.claims.add("She leans.", first_seen="w", quote="leans in").holders


def test_who_knows_answers_from_claims(story, ledger):
    ledger.claims.add(SECRET, id="secret")
    ledger.claims.add("A document proves her inheritance.", id="deed", first_seen="e2", quote="under the chapel")
    assert story.who_knows("Was the miller poisoned?").knows == []
    ledger.release("secret", "Oren")
    (knower,) = story.who_knows("Was the miller poisoned?").knowers
    assert (knower.character, knower.since, knower.how, knower.quotes[0].claim) == ("Oren", "e3", "learned", "secret")
    assert story.who_knows(SECRET, as_of="e2").knows == []
    (knower,) = story.who_knows("what proves her inheritance?").knowers
    assert (knower.character, knower.how, knower.quotes[0].text) == ("Mira Vale", "said", "under the chapel")


def test_a_purge_erases_the_claims_drawn_from_the_event_in_every_version_and_fork(library, story, ledger):
    drawn, kept = "A quillwort marks the spot.", "The ferry is slow."
    ledger.claims.add(drawn, id="drawn", first_seen="e2", quote="under the chapel floor", held_by="Oren")
    ledger.claims.add(kept, id="kept", held_by=[{"who": "Oren", "since": "e2"}])
    fork = story.fork()
    fork.ledger.claims.update("drawn", first_seen="e1", quote="")
    story.purge("e2")
    stored = folder_bytes(library.settings.folder)
    assert traces(stored, drawn) == traces(stored, "under the chapel floor") == set()
    assert traces(stored, kept) == {"words", "encodings"}
    assert [[claim.id for claim in each.ledger.claims] for each in (story, fork)] == [["kept"]] * 2


def test_a_spine_changes_part_by_part(story):
    story.characters.update("Oren", spine={"goal": "Get across.", "desire": "To be forgiven."})
    spine = story.characters.update("Oren", spine={"fear": "Deep water."}).spine
    assert (spine.goal, spine.fear) == ("Get across.", "Deep water.")
    assert story.characters.update("Oren", spine=None).spine is None
