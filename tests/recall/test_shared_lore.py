"""All viewers search one layout of the entries, each through what they know."""

from storyken import limits


def called(story, character, text):
    return [hit.text for hit in story.recall(character, text).entries]


def test_a_key_calls_up_only_the_viewers_own_entries(library):
    story = library.create_story(cast=["Mira", "Oren"])
    story.entries.add("It is haunted.", keys=["old mill"], owner="Mira")
    story.entries.add("It is for sale.", keys=["old"], owner="Oren")
    story.entries.add("It grinds rye.", keys=["old mill race", "old mill"])
    assert called(story, "Mira", "The old mill") == ["It is haunted.", "It grinds rye."]
    assert called(story, "Oren", "The old mill") == ["It is for sale.", "It grinds rye."]


def test_an_edit_of_who_knows_an_entry_holds_at_once(library):
    story = library.create_story(cast=["Mira", "Oren"])
    entry = story.entries.add("It is haunted.", keys=["mill"])
    assert called(story, "Oren", "The mill") == ["It is haunted."]
    story.entries.update(entry.id, known_by=["Mira"])
    story.characters.add("Bram")
    assert [called(story, name, "The mill") for name in ("Mira", "Oren", "Bram")] == [["It is haunted."], [], []]


def test_patterns_that_a_viewer_does_not_know_use_none_of_their_limit(library, monkeypatch):
    story = library.create_story(cast=["Mira", "Oren"])
    story.entries.add("It is deep.", keys=["/wel+/"], matching="words", owner="Mira")
    story.entries.add("It grinds rye.", keys=["/mil+/"], matching="words")
    monkeypatch.setattr(limits, "KEY_PATTERNS", 1)
    assert called(story, "Oren", "The mill and the well") == ["It grinds rye."]
