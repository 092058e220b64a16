import pytest

from storyken.library.library import Library


@pytest.fixture(autouse=True)
def _story(say, _plain_surroundings):
    say("new", "Inn", "--cast", "Mira,Oren,Pell")
    say("add", "Inn", "It is under the chapel.", "--speaker", "Mira", "--present", "Mira,Oren", "--id", "a")


@pytest.mark.parametrize(
    ("words", "character", "knows"),
    [
        (["learn", "Inn", "Pell", "--event", "a"], "Pell", True),
        (["disclose", "Inn", "Pell", "Try the chapel."], "Pell", True),
        (["correct", "Inn", "a", "--add", "Pell"], "Pell", True),
        (["never-learn", "Inn", "Oren", "--event", "a"], "Oren", False),
        (["forget", "Inn", "Oren", "a"], "Oren", False),
        (["revise", "Inn", "a", "--asleep", "Oren"], "Oren", False),
    ],
)
def test_a_control_changes_what_a_character_knows(say, words, character, knows):
    say(*words)
    assert ("chapel" in say("context", "Inn", character, "Where?")) == knows


def test_events_tell_inferred_presence_from_given_and_why_shows_what_is_private(say):
    say("add", "Inn", "--speaker", "Oren", "--parts", '[{"kind": "thought", "text": "She lies."}]')
    listing = say("events", "Inn", "--why")
    assert "-- present: Mira, Oren" in listing
    assert "-- present (inferred): Mira, Oren" in listing
    assert "thought by Oren (given): She lies." in listing


def test_an_interrupted_import_says_what_was_saved(run, monkeypatch):
    def interrupted(*_, **__):
        interrupt = KeyboardInterrupt()
        interrupt.add_note("The story is saved.")
        raise interrupt

    monkeypatch.setattr(Library, "import_files", interrupted)
    outcome = run("import", "inn.txt")
    assert (outcome.status, "The story is saved." in outcome.err) == (130, True)
