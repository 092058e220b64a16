"""The fixtures were written by version 0.2.0, with the stand-in embedder and model. Do not write them again."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import storyken

HERE = Path(__file__).parent
ANSWERS = json.loads((HERE / "second_schema_answers.json").read_text(encoding="utf-8"))


def answers(story):
    assert story.ledger.claims.get("where").holders == ["Mira"]
    return {
        name: {
            "context": story.context(name, "Where is the ledger?").text,
            "memories": [[memory.origin, memory.body] for memory in story.memories.list(name)],
        }
        for name in ANSWERS
    }


def test_a_database_of_the_second_schema_keeps_what_was_learned(tmp_path, embedder, model):
    with closing(sqlite3.connect(tmp_path / "storyken.db")) as database:
        database.executescript((HERE / "second_schema.sql").read_text(encoding="utf-8"))
    with storyken.open(tmp_path, embedder=embedder, model=model, background=False) as library:
        story = library.story("minded")
        story.minds.learn("Mira")
        assert (answers(story), model.prompts, story.work.cost().total.calls) == (ANSWERS, [], 1)


def test_a_version_2_export_answers_as_it_did(library):
    assert answers(library.story(library.import_file(HERE.parent / "formats" / "version_2.json").story)) == ANSWERS
