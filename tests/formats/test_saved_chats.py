import pytest

import storyken
from tests.formats.tavern import book, card, chat, imported, known, said

SOLO = [said("Mira", "You are late."), said("Wren", "I hid the key."), said("Mira", "Where?"), said("Wren", "Guess.")]
GROUP = [
    *(said(name, "Evening.", group=True) for name in ("Mira", "Pell")),
    said("System", "Pell leaves the room.", is_system="", extra={"type": "narrator"}),
    said("Wren", "The password is heron."),
]


def texts(library, story):
    return [event.text for event in library.story(story).events() if event.kind in ("line", "narration")]


def test_a_group_chat_and_its_files_make_one_story(library, tmp_path):
    files = {
        "download.json": card(),
        "Town.json": book({"content": "Fog.", "constant": True}),
        "group.json": {"members": ["Mira.png", "Pell.png", "Oren.png"], "chats": ["Harbour"]},
        "Harbour.jsonl": chat(*GROUP, integrity="abc"),
    }
    results = imported(library, tmp_path, files)
    assert [(r.format, r.story) for r in results] == [(f, "st-abc") for f in ("card", "lorebook", "group", "chat")]
    story = library.story("st-abc")
    assert sorted(results[-1].cast) == ["Mira", "Oren", "Pell", "Wren"]
    assert [name for name in ("Mira", "Pell") if "heron" in known(story, name)] == ["Mira"]
    assert "Mira owes Wren" in known(story, "Mira")

    revision = story.history()[-1].revision, len(story.history())
    assert imported(library, tmp_path, files)[-1].events == 0
    imported(library, tmp_path, {"Harbour.jsonl": files["Harbour.jsonl"]})
    assert (story.history()[-1].revision, len(story.history())) == revision


def test_a_client_syncs_to_the_imported_story(library, tmp_path):
    imported(library, tmp_path, {"Mira.json": card(), "c.jsonl": chat(*SOLO, integrity="abc")})
    messages = [{"speaker": m["name"], "text": m["mes"], "card": None if m["is_user"] else "Mira.png"} for m in SOLO]
    synced = library.sync_chat("st-abc", messages, player="Wren", cards=[{"file": "Mira.png", "card": card()}])
    assert (synced.changes.added, synced.changes.deleted, len(synced.people)) == (0, 0, 2)


@pytest.mark.parametrize("metadata", [{"integrity": "abc"}, {}])
def test_a_longer_file_adds_and_a_shorter_takes_nothing_away(library, metadata):
    results = [library.import_data(chat(*SOLO[:length], **metadata)) for length in (2, 4, 3)]
    assert [result.events for result in results] == [2, 2, 0]
    assert "probably older" in results[-1].warnings[0]
    assert texts(library, results[0].story) == [message["mes"] for message in SOLO]


@pytest.mark.parametrize("identity", ["new", "abc"])
def test_a_branch_is_a_fork_even_where_it_kept_its_parents_identity(library, tmp_path, identity):
    branch = chat(*SOLO[:2], *[said("Mira", "Good.")] * 3, integrity=identity, main_chat="Main")
    for _ in range(2):
        fork, main = imported(library, tmp_path, {"B.jsonl": branch, "Main.jsonl": chat(*SOLO, integrity="abc")})
    assert (len(library.stories()), len(texts(library, main.story)), len(texts(library, fork.story))) == (2, 4, 5)
    assert library.story(fork.story).events()[0].id == library.story(main.story).events()[0].id


def test_only_story_is_taken_from_a_chat(library):
    result = library.import_data(
        chat(
            said("Wren", "Hidden.", is_system=True, extra={"memory": "A summary."}),
            said("Note", "To self.", is_system=True, extra={"type": "comment"}),
            said("SillyTavern System", "Help.", is_system=True, extra={"type": "help"}),
            said("Mira", {"message": "<think>Lie.</think>Yes."}, swipes=["No.", "Maybe."], extra={"reasoning": "Hm."}),
        )
    )
    assert texts(library, result.story) == ["Hidden.", "Yes."]
    assert result.ignored == ["summaries, comments, system notices, reasoning, other swipes"]


def test_presence_lists_say_who_was_there(library):
    lines = (
        said("Wren", "It is heron.", present=["Mira.png"]),
        said("Wren", "Tea?", present=["presence_universal_tracker"]),
    )
    story = library.story(library.import_data(chat(*GROUP[:2], *lines)).story)
    assert "heron" in known(story, "Mira")
    assert ("heron" in known(story, "Pell"), "Tea?" in known(story, "Pell")) == (False, True)


def test_one_bad_file_stops_them_all(library, tmp_path):
    files = {"a.jsonl": chat(*SOLO), "Town.json": book({"key": ["x"], "content": "x" * 100_001})}
    with pytest.raises(storyken.TooLargeError):
        imported(library, tmp_path, files)
    assert not library.stories()


def test_a_chat_does_not_replace_another(library):
    story = library.import_data(chat(*SOLO)).story
    with pytest.raises(storyken.ConflictError, match="another chat"):
        library.import_data(chat(SOLO[0], *[said("Wren", "No.")] * 5), into=story)
