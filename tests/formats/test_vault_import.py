"""Vaults that people wrote."""

import pytest

from storyken import InvalidInputError, TooLargeError, limits
from tests.formats.vaults import counts, note, saved, zipped

WELL = note(
    "I met [[Oren|the ferryman]] at [[Places/The well#Rim]]. %%He is the spy.%% #night\n\n"
    "It’s a café now, and the façade is “très élégante”. ![[well.png]]",
    "aliases: [Old well, 1815]",
    "tags: '#water, secret'",
)


@pytest.fixture
def story(library):
    return library.create_story(cast=["Mira", "Oren", "No"])


@pytest.fixture(params=["story", "world"])
def holder(request, library, story):
    return story if request.param == "story" else library.create_world("Vale", characters=["Mira", "Oren", "No"])


def bodies(holder):
    return {memory.title: memory.body for memory in holder.memories} | {e.title: e.text for e in holder.entries}


def test_an_ordinary_note_becomes_a_memory(holder, tmp_path):
    vault = saved(tmp_path / "vault", {"Mira/Days/The well.md": WELL, ".trash/Mira/Old.md": "x", "Mira/.b/c.md": "x"})
    result = holder.memories.import_vault(vault)
    [memory] = holder.memories
    assert (counts(result), result.warnings) == ((1, 0, 0), [])
    assert (memory.character, memory.title, memory.about) == ("Mira", "The well", ["Oren"])
    assert memory.keys == ["Old well", "1815", "water", "secret", "night"]
    assert (
        memory.body == "I met the ferryman at The well.  #night\n\nIt’s a café now, and the façade is “très élégante”."
    )


@pytest.mark.parametrize(
    "notes",
    [
        {"Mira/The well.md": WELL.encode("utf-8-sig")},
        {"Mira/The well.md": WELL.replace("\n", "\r\n").encode("utf-16")},
        {"Mira/The well.md": WELL.encode("cp1252")},
        {"Mira/The well.md": "\n\n" + WELL.replace("\n", " \n\n")},
        {"MIRA/The well.MD": WELL.replace("aliases", "Aliases").replace("tags", "TAGS")},
        {"Vault/Mira/The well.md": WELL, "__MACOSX/Vault/Mira/._The well.md": b"\0\5", "Vault/.obsidian/a.md": "x"},
        {"Vault\\Mira\\The well.md": WELL},
    ],
)
def test_however_it_was_saved_it_is_the_same_note(story, tmp_path, notes):
    story.memories.import_vault(saved(tmp_path / "vault", {"Mira/The well.md": WELL}))
    assert counts(story.memories.import_vault(zipped(notes))) == (0, 0, 1)


def test_whose_a_note_is(story):
    notes = {
        "Mira/a.md": note("a", "character: no"),
        "Mira/b.md": "b",
        "Mira/c.md": note("c", "Known By: Everyone"),
        "d.md": note("d", "known_by: [[Oren]]"),
        "e.md": note("e", "known_by: author"),
        "f.md": note("f", "known_by:"),
    }
    assert "f.md" in story.memories.import_vault(zipped(notes)).warnings[0]
    assert [(memory.character, memory.body) for memory in story.memories] == [("Mira", "b"), ("No", "a")]
    oren = story.characters.get("Oren").id
    assert {entry.text: entry.known_by for entry in story.entries} == {"c": "everyone", "d": (oren,), "e": "author"}
    story.memories.import_vault(zipped(notes), character="Oren")
    assert [memory.body for memory in story.memories.list("Oren")] == ["f", "b"]


def test_importing_again_updates_what_changed(holder, tmp_path):
    notes = {"Lore/Tide.md": note("It ebbs.", "known_by: everyone"), "Lore/Sea.md": "I miss it."}
    assert counts(holder.memories.import_vault(zipped(notes), "Mira")) == (2, 0, 0)
    holder.entries.update("Tide", pinned=True)
    assert counts(holder.memories.import_vault(saved(tmp_path / "vault", notes), "Mira")) == (0, 0, 2)
    notes = {"Lore/Tide.md": note("It flows.", "known_by: author"), "Lore/Sea.md": "I fear it.", "New.md": "New."}
    assert counts(holder.memories.import_vault(zipped(notes), "Mira")) == (1, 2, 0)
    assert bodies(holder) == {"Tide": "It flows.", "Sea": "I fear it.", "New": "New."}
    assert [(entry.known_by, entry.pinned) for entry in holder.entries] == [("author", True)]


def test_an_import_is_one_revision(story):
    before, data = story.info().revision, zipped({"Mira/a.md": "a", "b.md": note("b", "known_by: Mira, Oren")})
    story.memories.import_vault(data)
    story.memories.import_vault(data)
    assert story.info().revision == before + 1
    story.undo()
    assert bodies(story) == {}


def test_a_story_changes_its_worlds_memory_for_itself_alone(library):
    world = library.create_world("Vale", characters=["Mira"])
    world.memories.import_vault(zipped({"Mira/Sea.md": "I miss it."}))
    story = library.create_story(world=world, follow=True)
    for text in (note("I miss it.", "importance: 5"), "I fear it."):
        assert counts(story.memories.import_vault(zipped({"Mira/Sea.md": text}))) == (0, 1, 0)
    assert (bodies(story), bodies(world)) == ({"Sea": "I fear it."}, {"Sea": "I miss it."})


def test_an_embed_carries_words_only_to_those_who_may_know_them(story):
    notes = {
        "Tide.md": note("# Ebb\nLow. ![[Secret]]\n# Flow\nHigh. ^top", "known_by: everyone"),
        "Draft.md": "Unplaced.",
        "Mira/Secret.md": "Chapel.",
        "Mira/Day.md": "![[Tide#Ebb]] ![[Draft]]",
        "Oren/Night.md": "![[Mira/Day]]![[tide#^top]] ![[Night]]",
    }
    warnings = " ".join(story.memories.import_vault(zipped(notes)).warnings)
    assert bodies(story) == {
        "Tide": "# Ebb\nLow.\n# Flow\nHigh.",
        "Secret": "Chapel.",
        "Day": "Low. Chapel.",
        "Night": "High.",
    }
    assert "leads back to itself: Oren/Night.md" in warnings


@pytest.mark.parametrize(
    "text",
    [
        "Seen. %%spy\n\nspy%%",
        "Seen. %% spy",
        "Seen. <!-- spy -->",
        "Type `%%` to hide. %%spy%%",
        "Seen. %% [[Oren]] #spy ![[b]] %%",
        "Seen. ![[b#Part]]",
        note("Seen.", "gist: A %%spy%%", "tags: a %%one spy, two%%", "about: ['%%spy%%']"),
    ],
)
def test_a_comment_reaches_nobody(story, text):
    story.memories.import_vault(zipped({"a.md": text, "b.md": "%%\n# Part\nspy\n%%"}), "Mira")
    assert "spy" not in repr(story.memories.list())
    assert [memory.about for memory in story.memories] == [[]]


def test_a_link_does_not_lead_out_of_the_vault(story, tmp_path):
    outside, vault = saved(tmp_path / "outside", {"a.md": "Private."}), saved(tmp_path / "vault", {"b.md": "Mine."})
    (vault / "a.md").symlink_to(outside / "a.md")
    (vault / "folder").symlink_to(outside)
    assert "a.md, folder" in story.memories.import_vault(vault, "Mira").warnings[0]
    assert bodies(story) == {"b": "Mine."}


def test_properties_that_mean_something_else_are_ignored(story):
    result = story.memories.import_vault(zipped({"a.md": note("a", "status: draft", "created: 2020-13-45")}), "Mira")
    assert (counts(result), len(result.warnings)) == ((1, 0, 0), 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (note("x", "character: Bram"), "no character called 'Bram'"),
        (note("x", "known_by: [Mira, Bram]"), "no character called 'Bram'"),
        (note("x", "character: [Mira, Oren]"), "one value"),
        (note("x", "importance: 9"), "importance"),
        (note("x", "a: b: c"), "not valid YAML at line 2"),
        (note("x", "a: &a [1]", "b: [*a, *a]"), "alias"),
        (note("x", "a: " + "[" * 50 + "]" * 50), "nested too deeply"),
        (note("x", "known_by: author", "Known_By: everyone"), "given twice"),
        ("---\nknown_by: author\nNever closed.", "between two lines"),
        (note("x", "id: one"), "stand for the same memory"),
        ("x" * 100_001, "100000"),
    ],
    ids=lambda value: value[:30],
)
def test_one_bad_note_stops_the_whole_import(holder, text, cause):
    with pytest.raises(InvalidInputError, match=f"(?s)bad.md.*{cause}"):
        holder.memories.import_vault(zipped({"a.md": note("Fine.", "id: one"), "bad.md": text}), "Mira")
    assert bodies(holder) == {}


@pytest.mark.parametrize(
    "source",
    [b"", b"# A note", zipped({"a.md": "x" * 999})[:-30], zipped({"a.png": "x"}), 7, ""],
    # A zip's bytes hold the time, and parallel workers must agree on the names of tests.
    ids=["no bytes", "a note", "a cut zip", "no notes", "a number", "no path"],
)
def test_what_is_no_vault_is_refused(story, source):
    with pytest.raises(InvalidInputError):
        story.memories.import_vault(source)


@pytest.mark.parametrize(
    ("notes", "cause"),
    [
        ({f"{n}.md": "x" for n in range(21)}, "20 notes"),
        ({"a.md": "x" * (limits.NOTE_BYTES + 1)}, "for a note"),
        ({f"{n}.md": "x" * limits.NOTE_BYTES for n in range(3)}, "2 MB"),
        ({f"{n}.md": f"x ![[{n + 1}]]" for n in range(12)}, "10 deep"),
        ({f"{n}.md": f"![[{n + 1}]]" * 20 for n in range(8)}, "embeds"),
    ],
)
def test_a_vault_past_a_limit_is_refused(story, tmp_path, monkeypatch, notes, cause):
    for name, value in {"VAULT_NOTES": 20, "VAULT_BYTES": 2 * 2**20, "VAULT_EMBEDS": 1000}.items():
        monkeypatch.setattr(limits, name, value)
    for source in (zipped(notes), saved(tmp_path / "vault", notes)):
        with pytest.raises(TooLargeError, match=cause):
            story.memories.import_vault(source, "Mira")
