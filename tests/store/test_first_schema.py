"""The fixtures were written by the code at commit b9d4cb8, with the stand-in embedder. Do not write them again."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import storyken
from storyken.store import schema

HERE = Path(__file__).parent
ANSWERS = json.loads((HERE / "first_schema_answers.json").read_text(encoding="utf-8"))
FIRST, FORK = ANSWERS


@pytest.fixture
def folder(tmp_path):
    with closing(sqlite3.connect(tmp_path / "storyken.db")) as database:
        database.executescript((HERE / "first_schema.sql").read_text(encoding="utf-8"))
    return tmp_path


def answers(story):
    return {
        "events": [[e.id, e.kind, e.speaker, e.text, list(e.present or [])] for e in story.events()],
        "contexts": {name: story.context(name, "Where is the ledger?").text for name in ANSWERS[FIRST]["contexts"]},
    }


def test_a_database_of_the_first_schema_answers_as_it_did(folder, embedder):
    with storyken.open(folder, embedder=embedder) as library:
        assert {story.id: answers(library.story(story.id)) for story in library.stories()} == ANSWERS
    with closing(sqlite3.connect(folder / "storyken.db")) as database:
        assert database.execute("SELECT * FROM alembic_version").fetchall() == [(schema.REVISION,)]


def test_it_keeps_its_history_and_can_learn(folder, embedder, model):
    with storyken.open(folder, embedder=embedder, model=model, background=False) as library:
        story = library.story(FIRST)
        story.minds.learn("Mira")
        assert [memory.origin for memory in story.memories.list("Mira")] == ["learned"]
        story.restore(story.checkpoints.list()[0].revision)
        assert story.event("b").text == "The ledger is in the well."
        assert answers(library.story(FORK))["events"] == ANSWERS[FORK]["events"]


def test_a_version_1_export_answers_as_it_did(library):
    result = library.import_file(HERE.parent / "formats" / "version_1.json")
    assert (result.story, result.warnings) == (FIRST, [])
    story = library.story(FIRST)
    assert answers(story) == ANSWERS[FIRST]
    assert answers(library.story(library.import_data(story.export()).story)) == ANSWERS[FIRST]
