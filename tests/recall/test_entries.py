import pytest

import storyken

LORE = [
    {"id": "market", "text": "The market opens at dawn, and the stalls sell spice and cloth."},
    {"id": "wolves", "text": "Wolves come down from the pass in winter."},
    {"id": "oath", "text": "Knights swear on a broken sword."},
]


def called(context):
    return [reason.id for reason in context.receipt.included if reason.kind == "entry"]


@pytest.mark.parametrize(
    ("key", "message", "fires"),
    [
        ("black tower", "Who built the Black Towers?", True),
        ("black tower", "The tower is black.", False),
        ("cat", "The catapult is ready.", False),
        ("The Who", "I saw the who play.", True),
        ("教堂", "我们去教堂吧", True),
        ("часовня", "Он был в часовне", True),
        ("⚜", "It bore a ⚜.", True),
    ],
)
def test_a_keyed_entry_is_in_when_its_words_come_up(library, key, message, fires):
    story = library.create_story(cast=["Mira"], entries=[{"id": "it", "text": "It is old.", "keys": [key]}])
    assert called(story.context("Mira", message)) == ["it"] * fires


def test_a_key_counts_in_the_last_turns_and_then_lapses(library):
    story = library.create_story(cast=["Mira"], entries=[{"id": "it", "text": "It is old.", "keys": ["tower"]}])
    story.add({"text": "The tower came into sight."})
    assert called(story.context("Mira", "Well?")) == ["it"]
    story.add([{"text": f"They walked mile {n}."} for n in range(6)])
    assert called(story.context("Mira", "Well?")) == []


def test_an_entry_without_keys_is_found_by_meaning(real_library):
    story = real_library.create_story(cast=["Mira"], entries=LORE)
    assert called(story.context("Mira", "Is the bazaar open?")) == ["market"]
    assert [entry.id for entry in story.recall("Mira", "bazaar").entries] == ["market"]
    assert called(story.context("Mira", "My printer is out of toner.")) == []


def test_without_a_model_an_entry_is_found_by_its_words(tmp_path):
    with storyken.open(tmp_path, embedder="none") as library:
        story = library.create_story(cast=["Mira"], entries=LORE)
        assert called(story.context("Mira", "What is winter like here?")) == ["wolves"]


def test_an_entry_added_after_a_read_is_found_by_everyone_who_knows_it(library):
    story = library.create_story(cast=["Mira", "Oren"], entries=[*LORE, {"text": "A winter plot.", "owner": "Oren"}])
    for name in ("Mira", "Oren", "Mira"):
        assert "wolves" in called(story.context(name, "wolves in winter"))
    story.entries.add(id="ice", text="The lake freezes.")
    assert "ice" in called(story.context("Mira", "Has the lake frozen? When it freezes, I mean."))


def test_naming_an_absent_person_brings_what_is_known_of_them_but_an_alias_does_not(library):
    oren = {"name": "Oren", "aliases": ["The Fox"], "sheet": {"appearance": "A scarred chin.", "past": "A spy."}}
    story = library.create_story(cast=["Mira", oren])
    named = story.context("Mira", "What does Oren look like?").text
    assert "scarred chin" in named
    assert "spy" not in named
    assert "Fox" not in named
    assert "scarred" not in story.context("Mira", "Who is the Fox?").text
