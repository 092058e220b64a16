"""Entrances and exits in plays."""

import pytest

import storyken

CAST = [
    {"name": "Ansel", "pronouns": "he"},
    {"name": "Corvin", "pronouns": "he"},
    {"name": "Delia", "pronouns": "she"},
    {"name": "Ysolde", "aliases": ["Lady Ysolde"], "pronouns": "she"},
]
OPENING = ["Enter Ansel, Corvin, and Delia.", "Corvin> The wind is up.", "Delia> So it is.", "Ansel> It bodes ill."]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """One library for all these stories, since opening one takes longer than telling them."""
    with storyken.open(tmp_path_factory.mktemp("library"), embedder="none") as library:
        yield library


@pytest.fixture
def play(library):
    """Who is at each event of a script, told in one batch."""

    def playing(*script):
        story = library.create_story(cast=CAST)
        parts = [written.rpartition("> ") for written in script]
        events = [{"speaker": speaker, "text": text} if speaker else {"text": text} for speaker, _, text in parts]
        return [" ".join(sorted(event.present)) for event in story.add(events)]

    return playing


@pytest.mark.parametrize(
    ("direction", "left_on"),
    [
        ("Corvin exits.", "Ansel Delia"),
        ("Exit Corvin.", "Ansel Delia"),
        ("[Exit CORVIN, pursued by a goose.]", "Ansel Delia"),
        ("Exit.", "Corvin Delia"),
        ("He exits.", "Corvin Delia"),
        ("She exits.", "Ansel Corvin"),
        ("Corvin exits with Delia.", "Ansel"),
        ("Corvin and Delia exit.", "Ansel"),
        ("Exeunt Corvin and Delia.", "Ansel"),
        ("Corvin exits and Ansel weeps.", "Ansel Delia"),
        ("All but Delia exit.", "Delia"),
        ("Exeunt all except Delia.", "Delia"),
        ("They exit, leaving Delia.", "Delia"),
        ("They exit. Delia remains.", "Delia"),
        ("Exeunt. Manet Delia.", "Delia"),
        ("They exit.", ""),
        ("Exeunt.", ""),
        ("Exeunt Servants.", "Ansel Corvin Delia"),
        ("A Servant exits.", "Ansel Corvin Delia"),
        ("Corvin begins to exit.", "Ansel Corvin Delia"),
        ("Corvin dies.", "Ansel Delia"),
        ("Re-enter Lady Ysolde.", "Ansel Corvin Delia Ysolde"),
        ("Trumpets. Enter Guards with Ysolde.", "Ansel Corvin Delia Ysolde"),
        ("Enter a Maid, servant to Ysolde.", "Ansel Corvin Delia"),
        ("Enter Ysolde's Maid.", "Ansel Corvin Delia"),
        ("Enter a Clown disguised as Ysolde.", "Ansel Corvin Delia"),
        ("Corvin exits. Enter Ysolde.", "Ansel Delia Ysolde"),
    ],
)
def test_a_direction_says_who_is_on_stage(play, direction, left_on):
    assert play(*OPENING, direction, "A bell tolls.")[-1] == left_on


def test_he_who_exits_is_the_one_who_was_sent_off(play):
    assert play(*OPENING, "Ansel> Go, fetch the lantern.", "He exits.", "A bell tolls.")[-1] == "Ansel Delia"


def test_a_wrong_guess_at_who_exits_is_taken_back_when_he_speaks_again(play):
    told = play(*OPENING, "He exits.", "Delia> The night is long.", "Ansel> And cold.")
    assert told[-2:] == ["Ansel Delia"] * 2


def test_an_extra_who_speaks_and_exits_takes_nobody_with_him(play):
    told = play(*OPENING, "Enter a Herald.", "Herald> The fleet is lost.", "He exits.", "A bell tolls.")
    assert told[-1] == "Ansel Corvin Delia"


def test_a_speaker_never_announced_came_on_with_the_unnamed(play):
    told = play("Enter Ansel and Delia, with others.", "Ansel> The wind is up.", "Corvin> So it is.")
    assert told[1] == "Ansel Corvin Delia"


def test_someone_who_enters_twice_left_with_the_unnamed_between(play):
    told = play(*OPENING, "Attendants exit.", "Ansel> Now we may talk.", "Enter Corvin.")
    assert told[-2] == "Ansel Delia"
