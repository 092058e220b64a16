"""Names match strictly: a name, an alias, or a short form that fits exactly one character."""

import pytest

import storyken
from tests.viewpoints import heard, line, who_is_told

CAST = [
    {"name": "Luc Moreau", "aliases": ["the Fox"]},
    "Ana Moreau",
    "Lady Catherine",
    "Captain of the Guard",
    "Éloïse",
]


@pytest.fixture
def story(library):
    return library.create_story(cast=CAST)


@pytest.mark.parametrize(
    ("written", "placed"),
    [
        ("Luc Moreau", "Luc Moreau"),
        ("Luc", "Luc Moreau"),
        ("  LUC   moreau ", "Luc Moreau"),
        ("The fox", "Luc Moreau"),
        ("Ana Moreau", "Ana Moreau"),
        ("catherine", "Lady Catherine"),
        ("Captain", "Captain of the Guard"),
        ("E\u0301LOI\u0308SE", "Éloïse"),
    ],
)
def test_a_name_an_alias_or_a_short_form_places_one_character(story, written, placed):
    added = story.add({"text": "A door slams.", "present": [written]})
    assert (added[0].present, added.warnings) == ([placed], [])
    assert who_is_told(story, "door slams") == {placed, "@reader", "@narrator", "@author"}


@pytest.mark.parametrize("written", ["Moreau", "Lu", "Lucas", "Luc Besson", "Lady", "the", "Guard", "everyone", "*"])
def test_anything_else_places_nobody_and_says_so(story, written):
    added = story.add({"text": "A door slams.", "present": [written]})
    assert added[0].present == []
    assert [repr(written) in warning and "nobody" in warning for warning in added.warnings] == [True]
    assert who_is_told(story, "door slams") == {"@reader", "@narrator", "@author"}


def test_an_ambiguous_name_lists_whom_it_fits(story):
    event = story.add(line("Ana"))[0]
    assert "Luc Moreau, Ana Moreau" in story.revise(event.id, present=["Moreau"]).warnings[0]
    for attempt in (lambda: story.add(line("Moreau")), lambda: story.context("Moreau")):
        with pytest.raises(storyken.InvalidInputError, match="Luc Moreau, Ana Moreau"):
            attempt()


def test_a_sister_who_is_a_newcomer_never_places_her_brother(library):
    story = library.create_story(cast=["Luc Moreau", "Oren"])
    assert story.add(line("Ana Moreau"))[0].present == ["Ana Moreau"]
    assert story.add(line("Oren", ["Moreau"]))[0].present == ["Oren"]
    with pytest.raises(storyken.InvalidInputError, match="more than one"):
        story.add(line("Moreau"))
    assert heard(story, "Luc") == ["gap"]


def test_an_unknown_viewer_is_an_error_and_never_the_reader(story):
    with pytest.raises(storyken.NotFoundError, match="The cast is: Luc Moreau"):
        story.recall("Lucas", "door")


@pytest.mark.parametrize("name", ["Author", "Reader", "Narrator"])
@pytest.mark.parametrize("declared", [True, False])
def test_a_character_named_like_a_role_is_only_a_character(library, name, declared):
    story = library.create_story(cast=["Mira", "Oren", *[name] * declared])
    story.add([line(name, [], id="own"), line("Mira", [], id="secret")])
    story.entries.add("A private matter.", known_by=[name], pinned=True)
    assert heard(story, name) == heard(story, name.lower()) == ["own", "gap"]
    assert heard(story, f"@{name.lower()}") == ["own", "secret"]
    assert who_is_told(story, "private matter") == {name, "@author"}


def test_a_rewound_newcomer_named_like_a_role_does_not_become_that_role(story):
    story.add([line("Ana", [], id="secret"), line("Reader")])
    story.rewind("secret")
    with pytest.raises(storyken.NotFoundError, match="'@reader'"):
        story.context("Reader")
    assert heard(story, "reader") == ["secret"]


def test_nobody_can_take_the_name_by_which_the_author_is_asked_for(story):
    for attempt in (
        lambda: story.add(line("@Author")),
        lambda: story.characters.add("@author"),
        lambda: story.characters.update("Luc", name="@narrator"),
        lambda: story.characters.add("Tam", id="author"),
    ):
        with pytest.raises(storyken.InvalidInputError, match="reserved"):
            attempt()


def test_namesakes_need_ids_and_are_told_apart_by_them(library):
    story = library.create_story(cast=[{"id": "gate", "name": "Guard"}, "Mira"])
    with pytest.raises(storyken.ConflictError, match="own id"):
        story.characters.add("guard")
    story.characters.add("Guard", id="tower")
    story.add([line("Mira", ["gate"], id="one"), line("Mira", ["Guard"], id="neither")])
    assert (heard(story, "gate"), heard(story, "tower")) == (["one", "gap"], ["gap"])


def test_a_name_that_is_someone_elses_id_is_refused(library):
    story = library.create_story(cast=[{"id": "Mira", "name": "Mira"}, "Oren"])
    story.characters.update("Mira", name="Vera")
    for attempt in (lambda: story.characters.add("Mira"), lambda: story.characters.update("Oren", aliases=["Mira"])):
        with pytest.raises(storyken.ConflictError, match="the id of Vera"):
            attempt()


def test_an_id_is_never_taken_for_someone_elses_short_name(library):
    story = library.create_story(cast=["Mira Vale"], player={"id": "vale", "name": "Tam"})
    assert (story.info().cast, story.info().player) == (["Mira Vale", "Tam"], "Tam")


def test_a_renamed_character_keeps_their_id_their_past_and_their_secrets(story):
    story.add(line("Ana", ["Luc"], id="said"))
    story.entries.add("A private matter.", owner="Ana", pinned=True)
    before = story.characters.get("Ana").id

    assert story.characters.update("Ana", name="Vera Roux").id == before

    assert (story.event("said").speaker, story.event("said").present) == ("Vera Roux", ["Luc Moreau", "Vera Roux"])
    assert heard(story, "Vera") == ["said"]
    assert who_is_told(story, "private matter") == {"Vera Roux", "@author"}
    assert story.add({"text": "Later.", "present": ["Ana"]})[0].present == []


def test_lines_from_before_and_after_a_rename_are_in_one_voice(story):
    story.add(line("Ana", text="I took the key."))
    story.characters.update("Ana", name="Vera")
    story.add(line("Vera", text="I took the key."))
    assert [(hit.speaker, hit.text) for hit in story.recall("Vera", "key")] == [("Vera", "I took the key.")]


@pytest.mark.parametrize("taken", ["luc moreau", "Bram"])
def test_a_rename_cannot_take_a_name_in_use(story, taken):
    story.add(line("Bram"))
    with pytest.raises(storyken.ConflictError, match="already a character"):
        story.characters.update("Ana", name=taken)
    assert story.characters.update("Ana", name="ANA MOREAU").name == "ANA MOREAU"
