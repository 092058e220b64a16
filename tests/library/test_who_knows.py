import pytest

import storyken

SECRET = "The ledger is under the chapel."
CAST = ["Mira", "Oren", "Tam", "Bram"]
TALK = ["The rain has not let up.", "That candle is nearly out.", "My boots are soaked.", "Pass the salt."]
ASKED = ["Where is the ledger?", SECRET, "Who knows that the ledger is under the chapel?"]


@pytest.fixture(params=["default model", "keywords"])
def story(request, tmp_path):
    embedder = request.getfixturevalue("real_embedder") if request.param == "default model" else "none"
    with storyken.open(tmp_path, embedder=embedder) as library:
        story = library.create_story(cast=CAST)
        small_talk(story)
        yield story


def small_talk(story):
    story.add([{"speaker": name, "text": text, "present": CAST} for name, text in zip(CAST, TALK, strict=True)])


def say(story, speaker, text, *listeners, **fields):
    story.add({"speaker": speaker, "text": text, "present": listeners, **fields})
    small_talk(story)


def how(answer):
    return {knower.character: (knower.how, knower.since, knower.told_by) for knower in answer.knowers}


@pytest.mark.parametrize("query", ASKED)
def test_it_says_who_knows_since_when_how_and_in_what_words(story, query):
    say(story, "Mira", f"Come closer. {SECRET}", "Oren", id="told")
    answer = story.who_knows(query)
    assert (answer.knows, answer.does_not_know) == (["Mira", "Oren"], ["Bram", "Tam"])
    assert how(answer) == {"Mira": ("said", "told", None), "Oren": ("told", "told", "Mira")}
    assert [(q.text, q.event, q.speaker) for q in answer.knowers[1].quotes] == [(SECRET, "told", "Mira")]


@pytest.mark.parametrize("query", ASKED)
def test_a_secret_spreads_as_it_is_retold_and_not_before(story, query):
    say(story, "Mira", SECRET, "Oren", id="first")
    say(story, "Oren", "She keeps the ledger under the chapel, you know.", "Tam", id="second")
    assert how(story.who_knows(query))["Tam"] == ("told", "second", "Oren")
    assert story.who_knows(query).knows == ["Mira", "Oren", "Tam"]
    assert story.who_knows(query, as_of="first").knows == ["Mira", "Oren"]


@pytest.mark.parametrize("query", ASKED)
def test_asking_or_speaking_of_the_subject_is_not_knowing(story, query):
    say(story, "Mira", SECRET, "Oren")
    say(story, "Tam", "Where is the ledger?", "Bram")
    say(story, "Bram", "I never saw any ledger.", "Tam")
    assert story.who_knows(query).knows == ["Mira", "Oren"]


def test_a_bare_answer_counts_for_those_who_heard_it(story):
    both = ["Mira", "Oren"]
    story.add(
        [{"speaker": "Oren", "text": "What is the password?", "present": both}, {"speaker": "Mira", "text": "Juniper."}]
    )
    answer = story.who_knows("What is the password?")
    assert (answer.knows, answer.knowers[1].quotes[0].text) == (both, "Juniper.")


def test_no_idea_is_not_an_answer(story):
    story.add([{"speaker": "Oren", "text": "What is the password?"}, {"speaker": "Mira", "text": "I have no idea."}])
    assert story.who_knows("What is the password?").knows == []


@pytest.mark.parametrize(("kind", "to", "knows"), [("whisper", ["Tam"], ["Mira", "Tam"]), ("thought", [], ["Mira"])])
def test_a_private_part_is_known_only_to_those_it_reached(story, kind, to, knows):
    parts = [{"kind": "speech", "text": "Never mind the ledger now."}, {"kind": kind, "text": SECRET, "to": to}]
    story.add({"speaker": "Mira", "parts": parts, "present": CAST})
    answer = story.who_knows(SECRET)
    assert answer.knows == knows
    assert answer.knowers[0].how == {"whisper": "said", "thought": "thought"}[kind]


def test_seeing_overhearing_and_disclosure_are_told_apart(story):
    story.add({"id": "seen", "text": "Mira hides the ledger under the chapel.", "present": ["Mira"]})
    say(story, "Mira", SECRET, hearing=["Oren"], id="said")
    story.add({"id": "given", "kind": "disclose", "who": "Tam", "text": SECRET, "speaker": "Oren"})
    assert how(story.who_knows(SECRET)) == {
        "Mira": ("saw", "seen", None),
        "Oren": ("heard", "said", "Mira"),
        "Tam": ("disclosed", "given", "Oren"),
    }


def test_rules_and_forgetting_change_the_answer(story):
    say(story, "Mira", SECRET, "Oren", id="told")
    story.add([{"kind": "forget", "who": "Oren", "events": ["told"]}])
    story.add([{"id": "rule", "kind": "learn", "who": "Tam", "events": ["told"]}])
    assert how(story.who_knows(SECRET)) == {"Mira": ("said", "told", None), "Tam": ("learned", "rule", None)}


def test_entries_and_sheets_count_too(story):
    story.entries.add(id="vault", text="The vault opens with a brass tuning fork.", keys=["vault"], known_by=["Bram"])
    story.characters.update("Tam", sheet={"past": "Deserted from the northern army."})
    story.add({"id": "rule", "kind": "learn", "who": "Oren", "entry": "vault"})
    answer = story.who_knows("How does the vault open?")
    assert how(answer) == {"Bram": ("background", None, None), "Oren": ("learned", "rule", None)}
    assert answer.knowers[0].quotes[0].entry == "vault"
    assert story.who_knows("Tam deserted from the army").knows == ["Tam"]


@pytest.mark.parametrize("query", ["Who stole the zeppelin?", "?", "the"])
def test_nobody_knows_what_the_story_does_not_hold(story, query):
    answer = story.who_knows(query)
    assert (answer.knows, answer.does_not_know) == ([], sorted(CAST))


def test_an_empty_story_knows_nothing(library):
    assert library.create_story(cast=["Mira"]).who_knows(SECRET).does_not_know == ["Mira"]


def test_the_holder_of_an_entry_still_knows_it_once_it_is_disclosed(story):
    story.entries.add(title="Crypt", text="The crypt key is brass.", known_by=["Mira"])
    story.add({"kind": "disclose", "who": "Tam", "entry": "Crypt"})
    assert story.who_knows("What is the crypt key made of?").knows == ["Mira", "Tam"]


def test_a_passing_mention_does_not_say_where(story):
    story.add({"speaker": "Mira", "text": "The zebra is in the barn.", "present": ["Oren"]})
    story.add({"speaker": "Tam", "text": "I miss my zebra.", "present": ["Bram"]})
    assert story.who_knows("Where is the zebra?").knows == ["Mira", "Oren"]
