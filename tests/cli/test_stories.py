import pytest

pytestmark = pytest.mark.usefixtures("ledger")


def test_a_story_is_listed_shown_and_changed(say, data):
    assert "Ledger" in say("list")
    assert "Mira, Oren" in say("show", "ledger")
    changed = data("set", "s", "--title", "Accounts", "--player", "Oren", "--shared-history")
    assert (changed["title"], changed["player"], changed["shared_history"]) == ("Accounts", "Oren", True)
    changed = data("set", "Accounts", "--player", "")
    assert (changed["player"], changed["shared_history"]) == (None, True)


def test_a_list_takes_commas_repeats_and_escaped_commas(data):
    assert data("new", "--cast", "Ana, Luc", "--cast", r"Bo\, Jr.")["cast"] == ["Ana", "Luc", "Bo, Jr."]


def test_events_are_listed_with_their_company(say):
    assert say("events", "s", "--limit", 2).splitlines() == [
        "-- present: Mira, Oren",
        "rain  Rain on the counting house.",
        "-- present: Mira",
        "secret  Mira: The ledger is under the chapel.",
    ]


def test_events_can_be_inserted(say, ids):
    say("add", "s", "--kind", "scene", "--place", "The quay", "--before", "rain", "--id", "quay")
    say("add", "s", "-", "--after", "rain", "--id", "piped", stdin="Ça va.\n".encode())
    assert ids() == ["quay", "rain", "piped", "secret", "news"]
    assert "quay  [scene] The quay\n" in say("events", "s")
    assert "piped  Ça va.\n" in say("events", "s")


def test_revising_changes_only_what_is_given(data):
    def revised(*words):
        event = data("revise", "s", "secret", *words)["event"]
        return event["text"], event["present"]

    assert revised("In the well.") == ("In the well.", ["Mira"])
    assert revised("--infer", "present") == ("In the well.", ["Mira", "Oren"])
    assert revised("--present", "") == ("In the well.", ["Mira"])


def test_going_back_can_be_undone(say, data, ids):
    before = data("show", "s")["revision"]
    say("retract", "s", "secret")
    assert ids() == ["rain", "news"]
    say("rewind", "s", "--all")
    assert ids() == []
    say("undo", "s")
    assert ids() == ["rain", "news"]
    say("restore", "s", before)
    assert ids() == ["rain", "secret", "news"]
    assert say("rewind", "s", "news").startswith("Nothing changed.")
    assert [change["action"] for change in data("history", "s", "--limit", 2)["changes"]] == ["undo", "restore"]
    assert "retract" in say("history", "s")


def test_checkpoints_are_saved_restored_forked_and_forgotten(say, data, ids):
    say("checkpoint", "save", "s", "eve")
    say("rewind", "s", "rain")
    assert "eve" in say("checkpoint", "list", "s")
    assert ids(data("fork", "s", "--checkpoint", "eve")["id"]) == ["rain", "secret", "news"]
    say("checkpoint", "restore", "s", "eve")
    assert ids(data("fork", "s", "--at", "secret")["id"]) == ["rain", "secret"]
    say("checkpoint", "delete", "s", "eve")
    assert data("checkpoint", "list", "s") == {"checkpoints": []}


@pytest.mark.parametrize(
    "words",
    [
        ["rewind", "s"],
        ["rewind", "s", "rain", "--all"],
        ["revise", "s", "rain"],
        ["revise", "s", "rain", "--infer", "present", "--present", "Mira"],
        ["set", "s"],
        ["add", "s"],
        ["character", "update", "s", "Mira", "--sheet", "no part"],
    ],
)
def test_an_unclear_change_is_refused(run, data, words):
    before = data("show", "s")
    assert run(*words).status == 1
    assert data("show", "s") == before
