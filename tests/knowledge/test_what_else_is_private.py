import pytest


@pytest.fixture
def story(library):
    crypt = {"id": "crypt", "text": "The key is brass.", "known_by": ["Mira"], "pinned": True}
    return library.create_story(cast=["Mira", "Oren", "Tam"], entries=[crypt])


def test_forgetting_a_lesson_forgets_what_it_taught(story):
    story.add({"id": "lesson", "kind": "learn", "who": "Tam", "entry": "crypt"})
    assert "brass" in story.context("Tam").text
    story.add({"kind": "forget", "who": "Tam", "events": ["lesson"]})
    assert "brass" not in story.context("Tam").text


def test_never_learn_beats_an_earlier_disclosure_and_not_a_later_one(story):
    disclosure = {"kind": "disclose", "who": "Tam", "entry": "crypt"}
    story.add([disclosure, {"kind": "never_learn", "who": "Tam", "entry": "crypt"}])
    assert "brass" not in story.context("Tam").text
    story.add(disclosure)
    assert "brass" in story.context("Tam").text


def test_a_remark_out_of_character_in_a_heading_reaches_no_character(story, library):
    scene = {"kind": "scene", "place": "Barn", "text": "Dusk (OOC: zebra) <think>gold</think>", "present": ["Tam"]}
    story.add([scene, {"kind": "time", "text": "(OOC: say 3 days) An hour later", "present": ["Tam"]}])
    for told in (story, library.story(library.import_data(story.export()).story)):
        assert "<when>Dusk, Barn</when>\n<when>An hour later</when>" in told.context("Tam").text
        assert told.info().elapsed == 3600
        assert told.events()[0].text == scene["text"]


def test_someone_who_only_hears_gets_only_the_speech_of_a_new_message(story):
    story.add({"speaker": "Oren", "text": "Hello.", "present": ["Mira"], "hearing": ["Tam"]})
    message = "*hides the knife* All is well."
    last = {name: story.context(name, message, speaker="Oren").messages[-1]["content"] for name in ("Mira", "Tam")}
    assert last["Mira"].endswith(f"Oren: {message}")
    assert last["Tam"].endswith("Oren: All is well.")


def test_the_narrator_has_an_arrival_note_and_the_reader_does_not(story):
    story.add([{"kind": "enter", "who": "Mira"}, {"kind": "enter", "who": "Tam", "text": "You are limping."}])
    holds = {viewer: "limping" in story.context(viewer).text for viewer in ("Tam", "narrator", "Mira", "reader")}
    assert holds == {"Tam": True, "narrator": True, "Mira": False, "reader": False}


@pytest.mark.parametrize(
    ("text", "present"),
    [
        ("Oren se sienta junto al fuego y piensa en Mira.", ["Oren"]),
        ("Oren setzt sich ans Feuer. Tam öffnet die Tür.", ["Oren", "Tam"]),
        ("Oren сидит у огня.", ["Oren"]),
        ("Oren lives far away.", []),
        ("Oren lives in Los Angeles.", []),
    ],
)
def test_in_other_languages_a_name_that_opens_a_sentence_places_its_bearer(story, text, present):
    assert story.add({"text": text})[0].present == present
