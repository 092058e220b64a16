import pytest

from storyken import InvalidInputError, NotFoundError


def test_a_claim_is_held_by_those_who_perceived_its_event(ledger):
    claim = ledger.claims.add("The deed is hidden.", first_seen="e2", quote="UNDER the chapel")
    assert (claim.holders, claim.reader, claim.quote) == (["Mira Vale"], True, "under the chapel")
    assert ledger.claims.get(claim.id, as_of="e1").author_only
    assert [c.id for c in ledger.claims.list(holder="Mira")] == [claim.id]
    assert not ledger.claims.list(holder="Oren")


def test_a_claim_that_names_no_holder_is_the_authors(ledger):
    ledger.claims.extend(["Oren is the heir.", {"text": "It is winter.", "held_by": ["Oren", "reader"]}])
    assert [claim.text for claim in ledger.claims.list(holder="author")] == ["Oren is the heir."]
    assert [holding.who for holding in ledger.claims.list()[1].held_by] == ["Oren", "reader"]


@pytest.mark.parametrize(
    ("fields", "error", "words"),
    [
        ({"first_seen": "e9"}, NotFoundError, "e9"),
        ({"held_by": [{"who": "Oren", "since": "e9"}]}, NotFoundError, "e9"),
        ({"first_seen": "e1", "quote": "under the chapel"}, InvalidInputError, "quote is not in"),
        ({"held_by": "Nobody"}, InvalidInputError, "Nobody"),
        ({"held_by": "witnesses"}, InvalidInputError, "first_seen"),
        ({"valid_from": "e3", "valid_until": "e1"}, InvalidInputError, "must come after"),
        ({"attribute": "hair"}, InvalidInputError, "typed claim"),
        ({"holder": "Oren"}, InvalidInputError, "not a known field"),
    ],
)
def test_a_bad_claim_is_refused_with_its_whole_batch(ledger, fields, error, words):
    with pytest.raises(error, match=words):
        ledger.claims.extend(["Fine.", {"text": "Not fine.", **fields}])
    assert not ledger.claims.list()


def test_a_typed_claims_own_text_follows_its_value(ledger):
    claim = ledger.claims.add(subject="Oren", attribute="eye colour", value="grey")
    assert ledger.claims.update(claim.id, value="blue").text == "Oren's eye colour is blue."
    ledger.claims.update(claim.id, text="His eyes are like the sea.")
    assert ledger.claims.update(claim.id, value="green").text == "His eyes are like the sea."


def test_what_is_anchored_to_a_rewound_event_lies_dormant_and_can_still_be_edited(story, ledger):
    claim = ledger.claims.add("The ferry leaves at dusk.", first_seen="e3", held_by="Oren")
    state = ledger.states.add("Oren", valid_from="e3", disposition="Restless.")
    relation = ledger.relations.add(kind="remembers", source="Mira", target=claim.id)
    assert (relation.source, relation.anchored, state.in_force) == ("Mira Vale", True, True)
    moved = story.rewind("e2")
    edited = ledger.claims.update(claim.id, status="paid_off")
    assert (edited.anchored, edited.valid, edited.holders) == (False, False, [])
    assert not ledger.states.get(state.id).anchored
    assert not ledger.relations.get(relation.id).anchored
    assert "Restless" not in story.context("Oren").text
    story.restore(moved.previous)
    assert ledger.claims.get(claim.id) == claim


def test_a_relation_joins_things_that_exist(ledger):
    claim = ledger.claims.add("The mill burned.", kind="event")
    ledger.relations.add(kind="caused_by", source=claim.id, target="e1")
    for source, target in [("Oren", "e1"), (claim.id, "nothing")]:
        with pytest.raises(NotFoundError):
            ledger.relations.add(kind="marks", source=source, target=target)
    assert len(ledger.relations.list("e1")) == 1
    ledger.claims.remove(claim.id)
    assert not ledger.relations.list()[0].anchored


def test_states_are_listed_in_story_order_for_people_and_places(story, ledger):
    ledger.states.extend(
        [
            {"subject": "Mira", "valid_from": "e3", "title": "late"},
            {"subject": "Mira", "title": "early"},
            {"subject": "The Chapel", "of": "place", "title": "ruined"},
        ]
    )
    story.characters.update("Mira", name="Mira Stone")
    assert [(s.subject, s.title, s.in_force) for s in ledger.states.list("Mira", as_of="e2")] == [
        ("Mira Stone", "early", True),
        ("Mira Stone", "late", False),
    ]
    assert [state.title for state in ledger.states.list("the chapel")] == ["ruined"]
    with pytest.raises(NotFoundError, match="Mill"):
        ledger.states.list("Mill")
