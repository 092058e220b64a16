import random

import pytest

import storyken

TERSE = ["No.", "Aye. Tomorrow.", "Can't say.", "Bad rope.", "Aye, it's late.", "Not mine.", "Don't wait. Go."]
FLORID = [
    "It is my considered opinion that the tide, which has never once been our friend, will not oblige us this evening.",
    "I do not suppose that any sailor alive has seen a harbour so thoroughly given over to gulls and to idleness.",
    "We are, if you will forgive the observation, two very small people standing beside an exceedingly large sea.",
]
PLAIN = ["Is the ferry in yet?", "The nets need mending before the week is out.", "I saw the boat go past the point."]


def chapter(number, lines, count=10):
    pick = random.Random(number).choice
    events = [{"id": f"c{number}", "kind": "scene", "text": f"Chapter {number}"}]
    for turn in range(count):
        events.append({"speaker": "Mira", "text": pick(PLAIN)})
        events.append({"id": f"{number}-{turn}", "speaker": "Oren", "text": pick(lines)})
    return events


@pytest.fixture
def tell(library):
    def tell(*chapters, count=10):
        story = library.create_story(cast=["Mira", "Oren", "Tam"])
        story.add([event for number, lines in enumerate(chapters) for event in chapter(number, lines, count)])
        return story

    return tell


def test_a_fingerprint_counts_only_what_is_said_aloud(library):
    story = library.create_story(cast=["Mira", "Oren"])
    story.add({"speaker": "Oren", "text": "*He coils the long wet rope.* Bad rope. Isn't Mr. Vane here? (OOC: brb)"})
    story.add({"text": '"I do not know," said Oren, "and nor does he." Mira frowned. "Then ask him," she said.'})
    story.add({"text": '"Not today," said Oren. "Go home."'})
    found = story.voices.get("Oren").fingerprint
    assert (found.passages, found.sentences, found.words) == (3, 5, 18)
    assert (found.sentence_length, found.questions, found.fragments, found.contractions) == (3.6, 0.2, 0.6, 0.5)


def test_pet_words_are_those_that_others_do_not_use(tell):
    voices = tell(TERSE, TERSE, TERSE).voices
    assert "aye" in voices.get("Oren").fingerprint.pet_words
    assert [voice.character for voice in voices.list()] == ["Mira", "Oren"]


def test_steady_voices_raise_nothing(tell):
    assert tell(*[TERSE + PLAIN + FLORID] * 30).voices.drift() == []


def test_a_terse_character_who_turns_florid_for_a_chapter_is_flagged(tell):
    story = tell(TERSE, TERSE, FLORID, TERSE)
    (drift,) = story.voices.drift()
    assert (drift.character, drift.kind, drift.alarm) == ("Oren", "stretch", True)
    assert drift.events == [f"2-{turn}" for turn in range(10)]
    assert "sentence_length" in drift.measures
    assert drift.quote in story.event(drift.event).text
    assert [period.first for period in story.voices.get("Oren").periods] == ["0-0", "1-0", "2-0", "3-0"]
    assert story.voices.drift(as_of="c2") == []


def test_of_two_stretches_the_later_is_the_one_that_drifts(tell):
    assert [drift.events[0] for drift in tell(TERSE, FLORID, count=12).voices.drift()] == ["1-0"]


def test_too_little_speech_raises_nothing(tell):
    assert tell(TERSE, FLORID, count=4).voices.drift() == []


@pytest.mark.parametrize(("rules", "alarm"), [([], True), (["Long, ornate sentences."], False)])
def test_a_change_with_a_state_is_an_alarm_only_without_voice_rules(tell, rules, alarm):
    story = tell(TERSE, TERSE, FLORID, FLORID)
    story.ledger.states.add({"id": "sober", "subject": "Oren"})
    story.ledger.states.add({"id": "drunk", "subject": "Oren", "valid_from": "c2", "voice_rules": rules})
    voice = story.voices.get("Oren")
    assert [(period.state, period.first) for period in voice.periods] == [("sober", "0-0"), ("drunk", "2-0")]
    assert [(drift.kind, drift.state, drift.alarm) for drift in voice.drift] == [("state_change", "drunk", alarm)]


def test_someone_with_no_speech_has_no_voice(tell):
    voices = tell(TERSE).voices
    with pytest.raises(storyken.NotFoundError, match="said nothing"):
        voices.get("Tam")
    with pytest.raises(storyken.InvalidInputError, match="no lines"):
        voices.get("reader")
