import json

import pytest

import storyken
from tests.formats.tavern import known, zipped

ALL = ["Wren", "Mira", "Pell"]
HISTORY = [
    {"typ": "character", "message": "Wren: Evening.", "present": ALL},
    {"typ": "character", "message": "Mira: I saw a comet.", "present": ALL, "visibility": {"mode": "owner"}},
    {"typ": "character_transition", "character_name": "Pell", "kind": "deactivated"},
    {"typ": "character", "message": "Wren: The password is heron."},
    {"typ": "director", "message": "Betray them."},
    {"typ": "narrator", "message": "A discarded storm.", "flags": 1},
    {"typ": "time", "ts": "P2D"},
    {"typ": "character_transition", "character_name": "Pell", "kind": "activated", "arrival_note": "You smell smoke."},
    {"typ": "character", "message": "Pell: I am back."},
]
ENTRIES = {
    "town": {"text": "The town is foggy."},
    "vault": {"text": "The vault is flooded.", "meta": {"visibility": {"mode": "list", "characters": ["Mira"]}}},
    "odd": {"text": "The moon is hollow.", "visibility": {"mode": "faction"}},
    "map": {"text": "The map is inverted.", "meta": {"character": "Mira"}},
}
RULES = [
    {"character": "Pell", "target": "map", "kind": "grant"},
    {"character": "Pell", "target": "town", "kind": "revoke"},
]


def scene(length=None, rules=RULES, **more):
    fields = {
        "format_version": 1,
        "name": "Harbour",
        "intro": "Fog.",
        "active_characters": ALL,
        "character_data": {
            "Wren": {"is_player": True},
            "Mira": {"gender": "female", "details": {"Past": "A smuggler."}, "color": "red"},
            "Pell": {},
        },
        "history": [{"id": number, **message} for number, message in enumerate(HISTORY[:length], 1)],
        "archived_history": [{"text": "A wreck, long ago."}, {"text": "All of it, summed up.", "start": 0, "end": 3}],
        "world_state": {"manual_context": ENTRIES, "knowledge": rules},
        "knowledge": {"disclosures": [{"text": "The ferry sank.", "audience": ["Pell"], "message_id_boundary": 4}]},
    }
    return json.dumps(fields | more).encode()


def test_each_character_knows_only_their_part_of_a_scene(library):
    result = library.import_data(zipped("scene.json", scene()))
    story = library.story(result.story)
    expected = {
        **dict.fromkeys(["comet", "heron", "smuggler", "foggy", "flooded"], ("Mira",)),
        **dict.fromkeys(["smoke", "ferry"], ("Pell",)),
        **dict.fromkeys(["Betray", "storm", "hollow", "wreck", "summed"], ()),
        **dict.fromkeys(["Evening", "inverted"], ("Mira", "Pell")),
    }
    asked = "The town, the vault, the moon and the map, long ago?"
    told = {name: known(story, name, asked) for name in ("Mira", "Pell")}
    assert {word: tuple(name for name in told if word in told[name]) for word in expected} == expected
    assert [event.duration for event in story.events() if event.kind == "time"] == [2 * 86_400]
    assert result.ignored == ["a character's color, unknown visibility (taken to mean nobody), summaries"]


def test_a_later_save_updates_the_story_and_an_earlier_one_does_not(library):
    story = library.story(library.import_data(scene(4)).story)
    library.import_data(scene())
    events = story.events()
    assert [library.import_data(data).events for data in (scene(), scene(4))] == [0, 0]
    assert (story.events(), len(library.stories())) == (events, 1)
    assert [event.text for event in events].count("The ferry sank.") == 1


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"format_version": 2}, "format_version"), ({"rules": [{**RULES[1], "target": ["?"]}]}, "must not know")],
)
def test_a_scene_whose_secrets_cannot_be_kept_is_refused(library, changes, cause):
    with pytest.raises(storyken.InvalidInputError, match=cause):
        library.import_data(scene(**changes))


def test_a_lone_character_does_not_know_what_was_kept_from_them(library):
    history = [{"typ": " Character", "message": "Wren: It is heron.\ud83d", "visibility": {"mode": "Owner"}}]
    result = library.import_data(scene(history=history, character_data={"Wren": {"is_player": True}, "Mira": {}}))
    story = library.story(result.story)
    assert ("heron" in known(story, "Wren"), "heron" in known(story, "Mira")) == (True, False)
