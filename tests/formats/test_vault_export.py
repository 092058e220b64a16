"""Vaults that storyken wrote, and their way back."""

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from storyken import ConflictError
from tests.formats.vaults import counts, saved, unzipped, zipped

PIECES = ["%%", "%", "[[", "]]", "![[a]]", "](b)", "\\", "<!--", "`", "#a", " ^a", "---", "\n", "\r", " ", ",", "no"]
PIECES += ["null", "~", "007", "1815-06-18", ": ", "'", "*a", "~{", "+AGE-", "\x1b$B", "\x85", "\ufeff", "é"]
LETTERS = st.sampled_from(PIECES) | st.characters(codec="utf-8", exclude_characters="\0")
WORDS = st.lists(LETTERS, min_size=1, max_size=8).map("".join).filter(str.strip)


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in folder.rglob("*.md")}


@settings(max_examples=60, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(WORDS, st.none() | WORDS, WORDS)
@example("a", "null", "1815-06-18")
def test_any_memory_makes_the_trip_whole(library, body, title, word):
    here, there = (library.create_story(cast=["Mira"]) for _ in range(2))
    fields = {"gist": word, "keys": [word, word], "about": [word], "emotion": word, "told_by": word}
    here.memories.add(character="Mira", body=body, title=title, kind="relationship", trust=-2, **fields)
    assert there.memories.import_vault(here.memories.export_vault()).warnings == []
    assert there.memories.list() == here.memories.list()


def test_facts_keep_their_order_and_namesakes_their_own(library):
    cast = [{"id": "one", "name": "Ash"}, {"id": "two", "name": "Ash"}]
    here, there = library.create_story(cast=cast), library.create_story(cast=cast)
    here.memories.extend([{"character": "two", "kind": "fact", "title": "Key", "body": f"At {n}."} for n in range(12)])
    there.memories.import_vault(here.memories.export_vault())
    assert there.memories.list("two") == here.memories.list("two")


def test_file_names_are_safe_everywhere(library):
    story = library.create_story(cast=["../Con", "Oren"])
    titles = ["../../a", "NUL", "aux.txt", "Key", "KEY", "Key 2", "Why?.", "...", "語" * 200]
    story.memories.extend([{"character": "../Con", "title": title, "body": "x"} for title in titles])
    story.memories.add(character="Oren", body="Not asked for.")
    names = ["a", "_NUL", "_aux.txt", "Key", "KEY 2", "Key 2 2", "Why", "Untitled", "語" * 26]
    assert list(unzipped(story.memories.export_vault(character="../Con"))) == [f"_Con/{name}.md" for name in names]


def test_only_its_own_files_are_replaced_or_deleted(library, tmp_path):
    story, mine = library.create_story(cast=["Mira", "Oren"]), {"Mira/Sea.md": "My own note.", "b.md": "---\n[\n---"}
    sea, gone = (story.memories.add(character="Mira", title=title, body="Old.") for title in ("Sea", "Gone"))
    story.memories.add(character="Oren", title="Ford", body="Cold.")
    story.memories.export_vault(folder := saved(tmp_path / "vault", mine))
    story.memories.update(sea.id, body="New.")
    story.memories.remove(gone.id)
    story.memories.export_vault(folder, "Mira")
    found = contents(folder)
    assert found.keys() == {*mine, "Mira/Sea 2.md", "Oren/Ford.md"}
    assert mine.items() <= found.items()
    assert found["Mira/Sea 2.md"].endswith("New.\n")


def test_a_note_changed_by_hand_is_never_overwritten(library, tmp_path):
    story, folder = library.create_story(cast=["Mira"]), saved(tmp_path / "vault", {"Mira/Own.md": "No id."})
    story.memories.import_vault(folder)
    story.memories.add(character="Mira", title="Sea", body="Old.")
    story.memories.export_vault(folder)
    saved(folder, {"Mira/Sea.md": contents(folder)["Mira/Sea.md"].replace("Old.", "New. %%Why?%%")})
    before = contents(folder)
    with pytest.raises(ConflictError, match=r"Mira/Sea\.md"):
        story.memories.export_vault(folder)
    assert counts(story.memories.import_vault(folder)) == (0, 1, 1)
    story.memories.export_vault(folder)
    assert contents(folder) == before
    assert len(before) == 2


def test_nothing_is_written_through_a_link(library, tmp_path):
    story, outside = library.create_story(cast=["Mira"]), saved(tmp_path / "outside", {"a.md": "x"})
    story.memories.add(character="Mira", body="x")
    (saved(tmp_path / "vault", {"b.md": "x"}) / "Mira").symlink_to(outside)
    with pytest.raises(ConflictError, match="link"):
        story.memories.export_vault(tmp_path / "vault")
    assert contents(outside) == {"a.md": "x"}


def test_learned_memories_stay_learned_unless_they_were_changed(learned):
    notes, before = unzipped(learned.memories.export_vault()), learned.memories.list()
    assert counts(learned.memories.import_vault(zipped(notes))) == (0, 0, 4)
    assert learned.memories.list() == before
    notes["Mira/The chapel.md"] += "Nobody saw me."
    assert counts(learned.memories.import_vault(zipped(notes))) == (0, 1, 3)
    assert counts(learned.memories.import_vault(zipped(notes))) == (0, 0, 4)
    assert [(m.title, m.evidence) for m in learned.memories if m.origin == "edited"] == [
        ("The chapel", before[0].evidence)
    ]


def test_an_old_export_does_not_undo_what_happened_since(learned):
    data = learned.memories.export_vault()
    learned.memories.remove(learned.memories.list()[0].id)
    learned.rewind("b")
    before = learned.memories.list()
    result = learned.memories.import_vault(data)
    assert (result.added, result.updated, learned.memories.list()) == (0, 0, before)
    assert "no longer has" in result.warnings[0]


def test_without_their_evidence_the_current_ones_become_core_memories(learned, elsewhere):
    data, current = learned.memories.export_vault(), [m.body for m in learned.memories if m.status == "active"]
    for holder in (elsewhere.create_story(cast=["Mira"]), elsewhere.create_world("Vale", characters=["Mira"])):
        result = holder.memories.import_vault(data)
        assert [(m.body, m.origin, m.evidence) for m in holder.memories] == [(body, "written", []) for body in current]
        assert [warning.split(",")[0] for warning in result.warnings] == ["Made a core memory", "Skipped"]
        assert counts(holder.memories.import_vault(data)) == (0, 0, 3)


def test_where_the_same_events_stand_memories_keep_their_evidence(learned, elsewhere):
    story = elsewhere.create_story(cast=["Mira"])
    story.add([{"id": event.id, "speaker": "Mira", "text": event.text} for event in learned.events()])
    assert story.memories.import_vault(learned.memories.export_vault()).warnings == []
    assert [(m.evidence, m.status) for m in story.memories] == [(m.evidence, m.status) for m in learned.memories]
