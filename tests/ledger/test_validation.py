import pytest

SECRET = "Oren poisoned the miller."


def found(ledger):
    return [(problem.type, problem.severity) for problem in ledger.validate().problems]


def say(story, text, speaker="Mira", **fields):
    story.add([{"kind": "line", "speaker": speaker, "text": text, "present": ["Mira", "Oren"], **fields}])


def test_a_sound_ledger_has_no_problems(library, ledger):
    ledger.claims.add(SECRET, id="secret")
    ledger.claims.add("The deed is under the chapel floor.", id="deed", first_seen="e2")
    ledger.states.add("Mira", valid_from="e2", knows=["deed"], must_not_know=["secret"], author_knows=["secret"])
    assert not found(ledger)
    empty = library.create_story(cast=["Oren"]).ledger
    empty.claims.add(SECRET)
    empty.states.add("Oren", knows=["Bread is dear."], must_not_know=["It rains."])
    assert empty.validate().ok


@pytest.mark.parametrize(
    ("speaker", "text"),
    [("Mira", "Sit down. It was Oren who poisoned the miller, long ago."), ("Oren", "I poisoned the miller.")],
)
def test_the_text_giving_a_secret_away_is_an_error(story, ledger, speaker, text):
    ledger.claims.add(SECRET, id="secret")
    say(story, text, speaker, id="slip")
    (problem,) = ledger.validate().problems
    assert (problem.type, problem.severity, problem.id, problem.event) == ("leaked_secret", "error", "secret", "slip")
    assert problem.quote in text
    assert not ledger.validate().ok


@pytest.mark.parametrize(
    "text",
    [
        "Did Oren poison the miller?",
        "Oren never poisoned the miller.",
        "I poisoned the miller.",
        "Oren met the miller.",
    ],
)
def test_a_question_a_denial_or_another_culprit_gives_nothing_away(story, ledger, text):
    ledger.claims.add(SECRET)
    say(story, text)
    assert not found(ledger)


def test_one_sentence_of_a_long_secret_is_enough_and_bare_names_are_not(story, ledger):
    ledger.claims.extend([f"The mill has a cellar that floods. {SECRET}", "Oren is Mira."])
    say(story, f"{SECRET} Mira greets Oren.")
    assert [problem.quote for problem in ledger.validate().problems] == [SECRET]


def test_a_secret_in_other_words_is_a_warning(real_library):
    story = real_library.create_story(cast=["Mira", "Oren"])
    story.ledger.claims.add("Oren killed the miller.")
    say(story, "Oren murdered the miller.")
    assert found(story.ledger) == [("leaked_secret", "warning")]


def test_only_what_comes_before_its_release_gives_a_secret_away(story, ledger):
    say(story, SECRET, id="early")
    say(story, SECRET, id="reveal")
    ledger.claims.add(SECRET, held_by=[{"who": "reader", "since": "reveal"}])
    assert [problem.event for problem in ledger.validate().problems] == ["early"]


def test_an_entry_a_sheet_or_a_memory_can_give_a_secret_away(story, ledger):
    ledger.claims.add("The miller died.", kind="event", held_by="reader", cause=SECRET)
    story.entries.add(SECRET, known_by="author")
    assert not found(ledger)
    story.entries.add(f"The mill is shut. {SECRET}")
    story.characters.update("Oren", sheet={"past": "Poisoned the miller at harvest."})
    story.memories.add(character="Oren", body="I poisoned the miller.")
    assert [problem.evidence[1].kind for problem in ledger.validate().problems] == ["entry", "sheet", "memory"]


def test_a_state_cannot_give_the_reader_an_author_only_claim(ledger):
    ledger.claims.add(SECRET, id="secret")
    ledger.states.add("Mira", reader_knows=["secret"])
    assert found(ledger) == [("leaked_secret", "error")]


def test_a_state_that_knows_a_fact_from_its_future(ledger):
    ledger.claims.add("The ferry leaves at dusk.", id="ferry", first_seen="e3")
    ledger.states.add("Mira", id="early", knows=["ferry"])
    assert found(ledger) == [("future_knowledge", "warning")]
    ledger.states.add("Mira", valid_from="e3", knows=["ferry"])
    assert found(ledger) == [("future_knowledge", "error")]
    ledger.claims.update("ferry", held_by=["witnesses", {"who": "Mira", "since": "e1"}])
    assert not found(ledger)
    ledger.states.add("Oren", valid_until="e2", knows=["The deed is under the chapel."])
    assert found(ledger) == [("future_knowledge", "warning")]


@pytest.mark.parametrize(
    "lists",
    [
        {"knows": ["It is spring"], "must_not_know": ["it is spring."]},
        {"must_not_know": ["deed"]},
        {"must_not_know": ["The deed is under the chapel."]},
    ],
)
def test_a_state_that_knows_and_must_not_know(ledger, lists):
    ledger.claims.add("A deed is hidden.", id="deed", first_seen="e2")
    ledger.states.add("Oren", must_not_know=lists["must_not_know"])
    assert not found(ledger)
    ledger.states.add("Mira", **lists)
    assert found(ledger) == [("knows_and_must_not", "error")]


@pytest.mark.parametrize(
    "settle",
    [
        lambda ledger: ledger.claims.update("grey", valid_until="e3"),
        lambda ledger: ledger.claims.update("grey", status="contradicted"),
        lambda ledger: ledger.claims.update("blue", review="proposed"),
        lambda ledger: ledger.relations.add(kind="contradicts", source="blue", target="grey", held_open=True),
    ],
)
def test_overlapping_typed_claims_contradict_until_that_is_settled(ledger, settle):
    ledger.claims.add(id="grey", subject="Mira", attribute="eye colour", value="grey", held_by="reader")
    ledger.claims.add(id="blue", subject="Mira Vale", attribute="Eye colour", value="blue", valid_from="e3")
    assert found(ledger) == [("contradiction", "error")]
    settle(ledger)
    assert not found(ledger)


def test_anchors_that_dangle_are_warnings(story, ledger):
    ledger.claims.add("A deed is hidden.", first_seen="e2", quote="under the chapel")
    ledger.claims.add("A ferry runs.", id="ferry", first_seen="e3")
    ledger.states.add("Oren", valid_from="e3")
    ledger.relations.add(kind="marks", source="e1", target="ferry")
    story.revise("e2", text="The deed is in the well.")
    story.rewind("e2")
    assert found(ledger) == [("dangling", "warning")] * 4
    assert ledger.validate().ok
