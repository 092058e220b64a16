"""What a delete or a purge leaves in the data folder, while the library is still open."""

import sqlite3
from contextlib import closing

import pytest

import storyken
from tests.embedders import HashEmbedder
from tests.promises.remains import folder_bytes, traces

SECRET, REWORDED, SHARED = "The heir is the miller's son.", "The heir is the ferryman.", "Rain fell on the mill."
WHOLE = {"words", "encodings"}


@pytest.fixture
def left(library):
    return lambda text: traces(folder_bytes(library.settings.folder), text)


@pytest.fixture
def story(library):
    story = library.create_story(cast=["Mira"])
    story.add([{"id": "rain", "text": SHARED}, {"id": "heir", "text": SECRET}])
    return story


def test_a_purge_erases_every_version_from_every_fork_and_checkpoint(story, left):
    story.checkpoints.save("told")
    fork, earlier = story.fork(), story.fork(at="rain")
    fork.revise("heir", REWORDED)
    story.rewind("rain")
    assert left(SECRET) == left(REWORDED) == WHOLE

    purged = story.purge("heir")

    assert (purged.versions, {touched.id for touched in purged.stories}) == (2, {story.id, fork.id})
    assert left(SECRET) == left(REWORDED) == set()
    assert left(SHARED) == WHOLE
    story.checkpoints.restore("told")
    assert [[event.id for event in each.events()] for each in (story, fork, earlier)] == [["rain"]] * 3


def test_a_purge_finds_a_long_text_among_many(story, left):
    story.add([{"text": f"Filler number {number}."} for number in range(600)])
    story.add({"id": "long", "text": "quillwort " * 5_000})
    story.add([{"text": f"More filler, number {number}."} for number in range(600)])
    story.purge("long")
    assert left("quillwort") == set()


def test_a_purge_erases_the_vectors_of_an_earlier_model(library, story, left):
    with storyken.open(library.settings.folder, embedder=HashEmbedder("another")) as other:
        assert other.story(story.id).recall("Mira", "heir")[0].text == SECRET
        other.story(story.id).purge("heir")
        assert left(SECRET) == set()
    assert [hit.text for hit in story.recall("Mira", "heir")] == [SHARED]


def test_an_encoding_that_finishes_after_the_purge_is_not_stored(library, story, left):
    class Overtaken(HashEmbedder):
        def embed(self, texts):
            if REWORDED in texts:
                story.purge("late")
            return super().embed(texts)

    with storyken.open(library.settings.folder, embedder=Overtaken()) as slow:
        slow.story(story.id).add({"id": "late", "text": REWORDED})
        assert left(REWORDED) == set()


def test_a_delete_keeps_only_what_a_fork_shares(story, left):
    fork = story.fork(at="rain")
    story.delete()
    assert (left(SECRET), left(SHARED)) == (set(), WHOLE)
    assert [hit.text for hit in fork.recall("Mira", "rain")] == [SHARED]
    assert fork.info().forked_from is None


def test_deleting_the_last_of_a_family_leaves_no_row(library, story, left):
    story.characters.add("Oren Quill", sheet="Afraid of geese.")
    story.entries.add("The mill is haunted.")
    story.checkpoints.save("before the flood")
    fork = story.fork(title="The drowned mill")
    story.delete()
    fork.delete()

    written = (SECRET, SHARED, "Oren Quill", "geese", "The mill is haunted.", "before the flood", "drowned")
    assert [text for text in written if left(text)] == []
    with closing(sqlite3.connect(library.settings.database)) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        assert [name for name in tables if database.execute(f"SELECT 1 FROM {name}").fetchall()] == ["alembic_version"]


def test_deleting_a_world_erases_it_with_its_earlier_wordings(library, left):
    world = library.create_world("Fenland", entries=[{"id": "heir", "text": SECRET}])
    world.entries.update("heir", text=REWORDED)
    assert left(REWORDED) == WHOLE
    world.delete()
    assert left(SECRET) == left(REWORDED) == left("Fenland") == set()


def test_a_deleted_story_is_gone_for_another_process_and_its_id_is_free(library, story):
    with storyken.open(library.settings.folder, embedder="none") as other:
        held = other.story(story.id)
        assert len(held.events()) == 2
        story.delete()
        library.create_story(id=story.id).add({"text": "A new start."})
        assert [event.text for event in held.events()] == ["A new start."]
        story.delete()
        with pytest.raises(storyken.NotFoundError):
            held.events()


@pytest.mark.parametrize("written", [False, True])
def test_a_purge_erases_the_traces_of_the_whole_family(story, left, written):
    family = story, story.fork()
    for each in family:
        each.context("Mira", "Who is the heir?", trace=True)
        assert not written or each.traces.list().traces
    story.purge("heir")
    assert [each.traces.list().traces for each in family] == [[], []]
    assert left(SECRET) == set()


def test_a_turn_that_a_purge_overtakes_leaves_no_trace(minded):
    story = minded.create_story(cast=["Mira"])
    story.add({"id": "heir", "text": SECRET})
    with story.stream_reply("Mira"):
        story.purge("heir")
    assert story.traces.list().traces == []


def test_a_delete_erases_its_own_traces_and_not_those_of_a_fork(library, story, left):
    fork = story.fork(at="rain")
    for each in (story, fork):
        each.context("Mira", trace=True)
    story.delete()
    assert (len(fork.traces.list().traces), left(SECRET)) == (1, set())


@pytest.mark.parametrize("written", [False, True])
@pytest.mark.parametrize("kind", ["entries", "characters"])
def test_removing_part_of_a_world_erases_the_traces_that_quote_it(library, left, kind, written):
    world = library.create_world("Fenland", characters=["Oren"])
    if kind == "entries":
        part = world.entries.add(SECRET, known_by=[world.characters.add("Mira").id])
    else:
        part = world.characters.add("Mira", sheet=SECRET)
    story = library.create_story(world=world, follow=True)
    assert SECRET in story.context("Mira", "Who is the heir?", trace=True).text
    story.context("Oren", trace=True)
    assert not written or story.traces.list().traces
    getattr(world, kind).remove(part.id)
    assert [trace.character for trace in story.traces.list().traces] == ["Oren"] * (written and kind == "entries")
    assert left(SECRET) == set()
