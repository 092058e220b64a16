import random

import pytest

import storyken

CAST = ["Mira", "Oren", "Tamsin"]
LEDGER, PASSWORD = "The ledger is under the chapel.", "The password is swordfish."
LEAK = "I hear the ledger's hidden beneath the chapel."
PROSE = (
    "*Oren stamps the mud from his boots and hangs his hat on the peg.* It has been raining since the ferry. "
    "I would give a week's wages for a dry shirt. *He holds his hands out to the stove.* Did anyone feed the mule? "
    "The carter wants paying by Friday, and I have nothing to give him but turnips."
)


def line(text, *present, **more):
    return {"speaker": "Mira", "text": text, "present": ["Mira", *present], **more}


def told(library, *events, cast=CAST):
    story = library.create_story(cast=cast)
    story.add([line("Oren, go and see to the horses.", "Oren", id="first"), *events])
    return story


def leaks(story, draft, character="Oren", **point):
    found = [finding for finding in story.check(draft, character, **point).findings if finding.type == "leak"]
    assert all(draft[finding.start : finding.stop] == finding.quote for finding in found)
    return found


def cited(story, draft, character="Oren"):
    return [finding.evidence[0].kind for finding in leaks(story, draft, character)]


@pytest.fixture
def story(real_library):
    return told(real_library, line(LEDGER, "Tamsin", id="ledger"), line(PASSWORD, "Tamsin", id="password"))


@pytest.mark.parametrize(
    ("draft", "event"),
    [(LEDGER, "ledger"), (LEAK, "ledger"), ("Swordfish, isn't it?", "password"),
     ("Why is the ledger under the chapel?", "ledger"), ("I'll fetch the ledger from under the chapel.", "ledger")],
)  # fmt: skip
def test_a_missed_line_leaks_in_any_words_and_not_from_a_witness(story, draft, event):
    (finding,) = leaks(story, draft)
    assert (finding.character, finding.severity, finding.evidence[0].id) == ("Oren", "error", event)
    assert not leaks(story, draft, "Tamsin")


@pytest.mark.parametrize("draft", ["Where is the ledger?", "What's the password?", "Good morning", PROSE, "…", "Yes."])
def test_questions_and_ordinary_talk_are_no_leak(story, draft):
    assert not leaks(story, draft)


def test_small_talk_is_no_leak_even_word_for_word(real_library):
    story = told(real_library, line("Good morning, Tamsin."), line("*She nods slowly.* Thank you."))
    assert not leaks(story, "Good morning, Tamsin. *She nods slowly.* Thank you.")


def test_only_the_leaking_clause_of_a_long_reply_is_quoted_and_only_its_sentence_goes(story):
    sentence = "The soup has gone cold, and the ledger is under the chapel."
    draft = f"{PROSE} {sentence} {PROSE}"
    assert [finding.quote for finding in leaks(story, draft)] == ["the ledger is under the chapel."]
    assert story.check(draft, "Oren").fixed == f"{PROSE} {PROSE}"


def test_the_evidence_from_a_long_passage_is_the_sentence_that_tells(real_library):
    story = told(real_library, line(f"{PROSE} {LEDGER} Now go to bed."))
    assert leaks(story, LEAK)[0].evidence[0].text == LEDGER


@pytest.mark.parametrize("kind", ["whisper", "thought"])
def test_the_private_part_of_a_passage_leaks_and_the_rest_does_not(real_library, kind):
    private = {"kind": kind, "text": LEDGER} | ({"to": ["Tamsin"]} if kind == "whisper" else {})
    public = "The baker has raised the price of rye."
    story = told(real_library, line("", "Oren", "Tamsin", parts=[{"kind": "speech", "text": public}, private]))
    assert "did not reach Oren" in leaks(story, LEAK)[0].why
    assert not leaks(story, public)
    assert bool(leaks(story, LEAK, "Tamsin")) == (kind == "thought")


@pytest.mark.parametrize(
    "events",
    [
        [{"kind": "note", "text": LEDGER}],
        [{"kind": "disclose", "who": "Tamsin", "text": LEDGER}],
        [{"kind": "enter", "who": "Tamsin", "text": LEDGER}],
        [line(LEDGER, "Oren", id="told"), {"kind": "forget", "who": "Oren", "events": ["told"]}],
    ],
)
def test_notes_disclosures_to_others_and_forgotten_things_leak(real_library, events):
    assert cited(told(real_library, *events), LEAK) == ["event"]


@pytest.mark.parametrize(
    "learn",
    [
        lambda story: story.add([line("We keep the ledger beneath the chapel.", "Oren")]),
        lambda story: story.add([{"kind": "disclose", "who": "Oren", "text": "The ledger lies beneath the chapel."}]),
        lambda story: story.entries.add(text="The guild's ledger is kept under the chapel.", owner="Oren"),
        lambda story: story.memories.add(character="Oren", body="I saw the ledger hidden under the chapel."),
        lambda story: story.characters.update("Oren", sheet="He hid the ledger under the chapel."),
        lambda story: story.ledger.claims.add(text="The ledger is hidden under the chapel.", held_by="Oren"),
    ],
)
def test_knowing_it_from_any_source_excuses_the_words(story, learn):
    learn(story)
    assert not leaks(story, LEAK)


def test_knowing_each_word_apart_does_not_excuse_them(story):
    story.add([line("The ledger has gone missing.", "Oren"), line("The chapel bell rings at six.", "Oren")])
    assert leaks(story, LEAK)


def test_a_draft_is_checked_against_its_own_point_in_the_story(story):
    story.add([line(LEDGER, "Oren")])
    assert not leaks(story, LEAK)
    assert leaks(story, LEAK, as_of="password")
    assert not leaks(story, LEAK, replacing="ledger")


@pytest.mark.parametrize(
    ("keep", "kind", "from_narrator"),
    [
        (lambda s: s.entries.add(text=LEDGER, owner="Mira"), "entry", False),
        (lambda s: s.entries.add(text=LEDGER, known_by="author", keys=["accounts"]), "entry", True),
        (lambda s: s.characters.update("Mira", sheet={"secret": LEDGER}), "sheet", False),
        (lambda s: s.characters.update("Mira", sheet={"x": {"text": LEDGER, "known_by": "author"}}), "sheet", True),
        (lambda s: s.characters.update("Mira", spine={"desire": "To get the ledger under the chapel."}), "sheet", True),
        (lambda s: s.memories.add(character="Mira", body="I hid the ledger under the chapel."), "memory", False),
        (lambda s: s.ledger.claims.add(text=LEDGER), "claim", True),
        (lambda s: s.ledger.claims.add(text="Mira prays daily.", held_by="Oren", cause=LEDGER), "claim", True),
        (lambda s: s.ledger.states.add(subject="Oren", must_not_know=[LEDGER]), "state", False),
        (lambda s: s.ledger.states.add(subject="Mira", author_knows=[LEDGER]), "state", True),
    ],
)
def test_what_the_setting_keeps_private_leaks(real_library, keep, kind, from_narrator):
    story = told(real_library)
    keep(story)
    assert cited(story, LEAK) == [kind]
    assert cited(story, "The ledger lay hidden beneath the chapel.", None) == [kind] * from_narrator


def test_a_claim_is_no_secret_once_released_or_while_only_proposed(real_library):
    story = told(real_library)
    claim = story.ledger.claims.add(text=LEDGER, review="proposed")
    assert not leaks(story, LEAK)
    story.ledger.approve(claim.id)
    assert leaks(story, LEAK)
    story.ledger.release(claim.id, "Oren")
    assert not leaks(story, LEAK)
    assert [finding.severity for finding in leaks(story, LEDGER, None)] == ["warning"]


def test_the_event_that_first_shows_a_claim_does_not_leak_it(real_library):
    story = told(real_library, {"id": "shown", "text": LEDGER, "present": ["Mira"]})
    story.ledger.claims.add(text=LEDGER, first_seen="shown")
    assert not leaks(story, LEDGER, None, replacing="shown")
    assert leaks(story, LEDGER, None, as_of="first")


def test_in_narration_each_speaker_answers_for_their_own_words(story):
    (finding,) = leaks(story, f'"The password is swordfish," said Tamsin.\n\n"{LEAK[:-1]}," said Oren.', None)
    assert (finding.character, finding.evidence[0].id) == ("Oren", "ledger")


def test_one_may_repeat_what_was_said_aloud_earlier_in_the_draft_but_not_what_was_thought(story):
    reply = f'\n\n"{LEAK[:-1]}," said Oren.'
    assert not leaks(story, f'"{LEDGER[:-1]}," said Tamsin.{reply}', None)
    assert leaks(story, f"*{LEDGER[:-1]},* Tamsin thought.{reply}", None)


def test_chance_matches_in_a_long_story_are_no_leak(real_library):
    chance, words = random.Random(1), PROSE.replace("*", "").split()
    noise = [line(" ".join(chance.sample(words, 12)), *["Oren"] * bool(at % 3)) for at in range(300)]
    story = told(real_library, *noise[:150], line(LEDGER), *noise[150:])
    assert [finding.quote for finding in leaks(story, f"{PROSE} {LEAK}")] == [LEAK]


class SentencesOnly:
    name = "sentences"

    def __init__(self, embedder):
        self.embedder = embedder

    def embed(self, texts):
        return [storyken.Embedding(embedding.parts) for embedding in self.embedder.embed(texts)]


@pytest.mark.parametrize("vectors", [True, False])
def test_leaks_are_found_without_vectors_for_words(tmp_path, real_embedder, vectors):
    with storyken.open(tmp_path, embedder=SentencesOnly(real_embedder) if vectors else "none") as library:
        story = told(library, line(LEDGER), line(PASSWORD))
        assert len(leaks(story, f"{LEAK} {PROSE} Swordfish, isn't it? Where is the ledger?")) == 2


@pytest.mark.parametrize(
    ("secret", "innocent"), [("Книга спрятана под часовней.", "Доброе утро."), ("账本藏在教堂下面。", "早上好。")]
)
def test_leaks_are_found_in_a_script_that_the_model_cannot_read(real_library, secret, innocent):
    story = told(real_library, line(secret))
    assert leaks(story, secret)
    assert not leaks(story, innocent)


def test_each_sentence_is_embedded_once(library, embedder):
    story = told(library, line(LEDGER))
    story.check("You promised to mend the roof. It is raining.", "Oren")
    assert embedder.seen.count("You promised to mend the roof.") == 1
