import pytest


@pytest.fixture(params=["story", "world"])
def holder(request, say):
    """The words that name a story or a world with Mira and Oren in it."""
    in_world = request.param == "world"
    say(*["world"] * in_world, "new", "Harbour", "--cast", "Mira,Oren")
    return ["--world"] * in_world + ["Harbour"]


def test_a_character_is_added_changed_and_removed(say, data, holder):
    sheet = ["--sheet", "appearance=Tall.", "--sheet", "past=Two, plus two=four.", "--sheet", "fear=Gulls."]
    say("character", "add", *holder, "Tull", "--pronouns", "he/him", *sheet, "--known-by", "Past=Mira,Oren")
    tull = data("character", "update", *holder, "Tull", "--sheet", "past=A spy.", "--drop", "fear", "--pronouns", "")
    assert (list(tull["sheet"]), tull["pronouns"]) == (["appearance", "past"], None)
    shown = [line.split() for line in say("character", "show", *holder, "Tull").splitlines()]
    assert ["appearance", "everyone", "Tall."] in shown
    assert ["past", "Mira,", "Oren", "A", "spy."] in shown
    say("character", "remove", *holder, "Tull", "--yes")
    assert "Tull" not in say("character", "list", *holder)


def test_an_entry_is_added_changed_and_removed(say, data, holder):
    say("entry", "add", *holder, "It is rusted shut.", "--title", "Gate", "--known-by", "Oren", "--key", "gate,tide")
    assert all(words in say("entry", "list", *holder) for words in ("Oren", "by gate, tide", "rusted shut"))
    entry = data("entry", "update", *holder, "Gate", "It swings.", "--known-by", "Everyone", "--pin", "--key", "")
    assert (entry["text"], entry["known_by"], entry["pinned"], entry["keys"]) == ("It swings.", "everyone", True, [])
    assert "It swings." in say("entry", "show", *holder, "Gate")
    say("entry", "remove", *holder, "Gate", "--yes")
    assert data("entry", "list", *holder) == {"entries": []}


def test_an_entry_left_unmarked_keeps_the_librarys_safe_defaults(data, holder):
    assert data("entry", "add", *holder, "She lied.", "--kind", "backstory")["known_by"] == "author"
    assert data("entry", "add", *holder, "I lied.", "--owner", "Mira")["known_by"] == "owner"
    assert data("entry", "add", *holder, "Nobody knows.", "--known-by", "")["known_by"] == []


def test_a_story_gains_its_worlds_changes_when_synced(say, data):
    say("world", "new", "Harbour", "--cast", "Mira")
    say("new", "Spring", "--world", "Harbour")
    say("character", "add", "--world", "Harbour", "Tull")
    assert data("show", "Spring")["cast"] == ["Mira"]
    say("sync", "Spring")
    assert data("show", "Spring")["cast"] == ["Mira", "Tull"]
    say("world", "rename", "Harbour", "Port")
    assert "Port" in say("world", "list")
    assert "Mira, Tull" in say("world", "show", "Port")
