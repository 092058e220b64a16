import pytest

from storyken import InvalidInputError, NotFoundError

BOTH = ["Mira", "Oren"]


def texts(known):
    return [item.text for item in known]


def test_a_state_merges_what_was_written_with_what_the_gate_can_tell(story, ledger):
    story.characters.update("Oren", spine={"desire": "To be forgiven."})
    story.entries.add("Her oath.", owner="Mira")
    ledger.claims.extend(
        [
            {"id": "deed", "text": "A deed is hidden.", "first_seen": "e2"},
            {"id": "ferry", "text": "A ferry runs.", "first_seen": "e3"},
            {"id": "heir", "text": "Oren is the heir."},
            {"text": "Only proposed.", "review": "proposed"},
        ]
    )
    ledger.states.add("Oren", valid_from="e3", title="Restless", knows=["ferry", "Bread is dear."], motifs=["salt"])
    now = ledger.state("Oren")
    assert [(k.text, k.written, k.derived) for k in now.knows] == [
        ("A ferry runs.", True, True),
        ("Bread is dear.", True, False),
    ]
    assert texts(now.must_not_know) == ["A deed is hidden.", "Oren is the heir.", "Her oath."]
    assert texts(now.reader_knows) == ["A deed is hidden.", "A ferry runs."]
    assert texts(now.author_knows) == ["Oren is the heir.", "To be forgiven."]
    then = ledger.state("Oren", as_of="e2")
    assert (now.title, now.motifs, then.state, then.knows) == ("Restless", ["salt"], None, [])


def test_a_place_has_what_is_about_it_and_an_institution_what_its_group_is_given(ledger):
    ledger.states.extend([{"subject": "Chapel", "of": "place"}, {"subject": "The Guild", "of": "institution"}])
    ledger.claims.extend(["The chapel's crypt floods.", {"text": "Tolls will rise.", "held_by": "#The Guild"}])
    ledger.claims.add("A ferry runs.", first_seen="e3")
    chapel = ledger.state("chapel")
    assert (chapel.of, texts(chapel.author_knows), chapel.reader_knows) == ("place", ["The chapel's crypt floods."], [])
    assert texts(ledger.state("the guild").knows) == ["Tolls will rise."]


def test_drift_says_what_changes_from_state_to_state(ledger):
    ledger.claims.add("A deed is hidden.", first_seen="e2")
    ledger.states.add("Mira", disposition="Calm.", motifs=["salt"])
    ledger.states.add("Mira", valid_from="e2", disposition="Wary.", motifs=["smoke"], voice_rules=["No jokes."])
    first, second = ledger.drift("Mira")
    assert (first.learned, second.learned, second.disposition_before) == ([], ["A deed is hidden."], "Calm.")
    assert (second.motifs_gained, second.motifs_dropped) == (["smoke"], ["salt"])
    assert second.voice_rules_gained == ["No jokes."]


def test_scenes_where_all_are_present_at_once(story, ledger):
    for number, heading, casts in [(1, "Chapter 1", [BOTH, BOTH]), (2, "The pier", BOTH), (3, "Chapter 2", [BOTH])]:
        story.add({"id": f"s{number}", "kind": "scene", "text": heading})
        story.add([{"text": "Gulls cry.", "present": cast if cast is BOTH else [cast]} for cast in casts])

    def found(**bounds):
        return [(scene.heading, scene.chapter, scene.passages) for scene in ledger.scenes(BOTH, **bounds)]

    assert found() == [(None, None, 2), ("s1", 1, 2), ("s3", 2, 1)]
    assert found(before=2, after="e3") == [("s1", 1, 2)]
    assert found(after=1) == [("s3", 2, 1)]
    assert found(before="e3") == [(None, None, 1)]
    with pytest.raises(NotFoundError, match="from 1 to 2"):
        found(before=8)
    with pytest.raises(InvalidInputError, match="people"):
        ledger.scenes([])


def test_what_the_reader_knows_and_a_character_does_not(ledger):
    ledger.claims.extend([{"text": "A deed is hidden.", "first_seen": "e2"}, "Oren is the heir."])
    irony = ledger.irony("Oren")
    assert (texts(irony.claims), [p.event for p in irony.passages], irony.missed) == (["A deed is hidden."], ["e2"], 1)
    assert ledger.irony("Oren", as_of="e1").missed == ledger.irony("Mira").missed == 0


def test_setups_and_motifs_go_quiet_until_they_are_touched_or_paid_off(story, ledger):
    ledger.claims.add("A hidden paper.", id="deed", kind="setup", first_seen="e2", keys=["chapel floor"])
    ledger.claims.add("The ferry at dusk.", id="ferry", kind="motif")
    ledger.claims.add("Done with.", kind="setup", status="paid_off")
    ledger.states.add("Mira", motifs=["white gulls"])
    story.add([{"id": f"f{n}", "text": f"White gulls cry over the chapel, {n}.", "present": BOTH} for n in range(3)])
    assert [(q.claim, q.last_touched, q.passages) for q in ledger.quiet(3)] == [("deed", "e2", 4), ("ferry", "e3", 3)]
    assert not ledger.quiet(3, as_of="f0")
    story.add({"text": "They lift the chapel floors.", "present": BOTH})
    ledger.relations.add(kind="marks", source="f2", target="ferry")
    assert not ledger.quiet(3)


def test_an_empty_story_answers_every_question(library):
    ledger = library.create_story(cast=BOTH).ledger
    ledger.states.add("Mira", motifs=["salt"])
    assert not any([ledger.scenes(BOTH), ledger.quiet(), ledger.irony("Mira").missed, ledger.propose().claims])
    assert len(ledger.drift("Mira")) == 1
