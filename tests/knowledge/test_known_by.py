"""Who is told of a sheet, an entry or a pin."""

import pytest

import storyken
from tests.viewpoints import line, who_is_told

EVERYONE = {"Mira", "Oren", "Tam", "@reader", "@narrator", "@author"}
AUDIENCES = [
    ("everyone", EVERYONE),
    ("owner", {"Mira", "@author"}),
    ("author", {"@author"}),
    (["oren"], {"Oren", "@author"}),
    (["Tam", "narrator"], {"Tam", "@narrator", "@author"}),
    ([], {"@author"}),
]


@pytest.fixture
def story(library):
    story = library.create_story(cast=["Mira", "Oren", "Tam"])
    story.add(line("Mira", ["Oren", "Tam"]))
    return story


@pytest.mark.parametrize(("known_by", "told"), AUDIENCES)
@pytest.mark.parametrize("found", [{"pinned": True}, {"keys": ["vault"]}, {}], ids=["pinned", "keyed", "by meaning"])
def test_an_entry_reaches_only_those_who_know_it(story, known_by, told, found):
    story.entries.add("The vault opens at moonrise.", owner="Mira", known_by=known_by, **found)
    assert who_is_told(story, "moonrise", "When does the vault open?") == told
    assert {viewer for viewer in EVERYONE if story.recall(viewer, "When does the vault open?").entries} <= told


@pytest.mark.parametrize(("known_by", "told"), AUDIENCES)
def test_a_sheet_part_reaches_only_those_who_know_it(story, known_by, told):
    story.characters.update("Mira", sheet={"past": {"text": "Once a smuggler.", "known_by": known_by}})
    assert who_is_told(story, "smuggler") == told


@pytest.mark.parametrize("form", [str, lambda text: {"text": text}, lambda text: storyken.SheetPart(text=text)])
def test_a_sheet_is_its_owners_apart_from_appearance(library, form):
    mira = storyken.Character(name="Mira", sheet={"Appearance": form("Red cloak."), "past": form("A smuggler.")})
    story = library.create_story(cast=[mira, "Oren", "Tam"])
    story.add(line("Mira", ["Oren", "Tam"]))
    assert who_is_told(story, "Red cloak") == EVERYONE
    assert who_is_told(story, "smuggler") == {"Mira", "@author"}


@pytest.mark.parametrize(
    "sheet",
    [
        "A changeling.",
        {"description": "A changeling."},
        {"Description": {"text": "A changeling."}},
        {"description": storyken.SheetPart(text="A changeling.")},
    ],
)
def test_rewording_a_part_changes_neither_who_knows_it_nor_the_other_parts(story, sheet):
    story.characters.update("Mira", sheet={"description": {"text": "A foundling.", "known_by": "author"}, "aim": "Go."})
    mira = story.characters.update("Mira", sheet=sheet)
    assert list(mira.sheet) == ["description", "aim"]
    assert who_is_told(story, "changeling") == {"@author"}


@pytest.mark.parametrize(
    ("fields", "told"),
    [
        ({"kind": "lore"}, EVERYONE),
        ({"kind": "place"}, EVERYONE),
        ({"kind": "scenario"}, EVERYONE),
        ({"kind": "backstory"}, {"@author"}),
        ({"kind": "intention"}, {"@author"}),
        ({"kind": "intention", "owner": "Oren"}, {"Oren", "@author"}),
    ],
)
def test_an_entry_with_no_known_by_errs_towards_secrecy(story, fields, told):
    story.entries.add("The dam will break.", pinned=True, **fields)
    assert who_is_told(story, "dam will break") == told


def test_a_pin_is_always_in_and_a_keyed_entry_only_when_its_words_come_up(story):
    story.entries.extend([{"text": "It is winter.", "pinned": True}, {"text": "It is cursed.", "keys": ["old well"]}])
    assert "winter" in story.context("Oren", "Hello.").text
    assert "cursed" not in story.context("Oren", "Is it cursed? Well?").text
    assert "cursed" in story.context("Oren", "Meet me at the Old Well.").text


def test_a_key_said_behind_someones_back_calls_nothing_to_their_mind(story):
    story.entries.add("It is cursed.", keys=["cistern"])
    story.add(line("Mira", ["Tam"], text="Come to the cistern."))
    assert who_is_told(story, "cursed") == EVERYONE - {"Oren"}


def test_shared_history_shares_passages_but_not_entries_or_notes(library):
    story = library.create_story(cast=["Mira", "Oren", "Tam"], shared_history=True)
    story.entries.add("A smuggler.", owner="Mira", pinned=True)
    story.add([line("Mira", [], text="Alone at last."), {"kind": "note", "text": "Kill her off."}])
    assert who_is_told(story, "Alone at last") == EVERYONE
    assert who_is_told(story, "smuggler") == {"Mira", "@author"}
    assert who_is_told(story, "Kill her off") == {"@narrator", "@author"}


@pytest.mark.parametrize("fields", [{"known_by": ["Orin"]}, {"owner": "Orin"}, {"known_by": "Oren"}, {"knownby": []}])
def test_a_misspelt_audience_is_refused(story, fields):
    with pytest.raises(storyken.InvalidInputError, match=r"Orin|known_?by"):
        story.entries.add("A secret.", **fields)
    assert len(story.entries) == 0


def test_a_new_character_does_not_inherit_the_secrets_of_a_removed_namesake(story):
    entry = story.entries.add("The dam will break.", known_by=["Tam"], pinned=True)
    story.characters.remove("Tam")
    story.characters.add("Tam")
    story.entries.update(entry.id, title="Dam")
    assert who_is_told(story, "dam will break") == {"@author"}
    assert story.events()[0].present == ["Mira", "Oren"]
