"""Opening the database file, and what happens when it cannot be used."""

import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import storyken
from storyken.store import schema
from storyken.store.database import Database


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


def test_the_migrations_build_the_schema(tmp_path):
    with closing(Database(tmp_path / "new.db")) as database, database.read() as connection:
        context = MigrationContext.configure(connection, opts={"compare_type": True})
        assert compare_metadata(context, schema.metadata) == []
        assert context.get_current_revision() == schema.REVISION
        # Alembic does not compare primary keys.
        built = {name: sa.inspect(connection).get_pk_constraint(name) for name in schema.metadata.tables}
    for name, table in schema.metadata.tables.items():
        assert built[name]["constrained_columns"] == table.primary_key.columns.keys()


def test_a_newer_schema_is_refused_and_the_file_is_unchanged(tmp_path):
    storyken.open(tmp_path).close()
    file = tmp_path / "storyken.db"
    run_sql(file, "UPDATE alembic_version SET version_num = '9999'")
    before = file.read_bytes()
    with pytest.raises(storyken.StorageError, match=r"newer storyken.*Upgrade"):
        storyken.open(tmp_path)
    assert [(path, path.read_bytes()) for path in tmp_path.iterdir()] == [(file, before)]


def test_a_file_that_is_not_a_database_is_refused_and_unchanged(tmp_path):
    file = tmp_path / "storyken.db"
    file.write_text("Chapter one. " * 500)
    with pytest.raises(storyken.StorageError, match=r"storyken\.db.*not a database"):
        storyken.open(tmp_path)
    assert file.read_text() == "Chapter one. " * 500


def test_a_file_where_the_folder_should_be_is_explained(tmp_path):
    (tmp_path / "notes").touch()
    with pytest.raises(storyken.StorageError, match="Choose another data folder"):
        storyken.open(tmp_path / "notes")


def test_a_new_library_is_private_to_its_user(tmp_path):
    with storyken.open(tmp_path / "a folder? #1 100%") as library:
        library.create_story()
        folder = library.settings.folder
        assert {path.stat().st_mode & 0o077 for path in (folder, *folder.iterdir())} == {0}


def test_a_closed_library_says_so(library):
    story = library.create_story()
    library.close()
    for attempt in (story.info, story.delete, library.stories, library.create_story):
        with pytest.raises(storyken.StorageError, match="closed"):
            attempt()


def test_a_write_that_the_database_refuses_leaves_nothing_in_memory(library):
    story = library.create_story(cast=["Mira"])
    # A deferred constraint fails at the commit, after the story in memory has taken the change in.
    for statement in (
        "CREATE TABLE trap (story REFERENCES stories (id) DEFERRABLE INITIALLY DEFERRED)",
        "CREATE TRIGGER spring AFTER INSERT ON changes BEGIN INSERT INTO trap VALUES ('none'); END",
    ):
        run_sql(library.settings.database, statement)
    with pytest.raises(storyken.StorageError):
        story.add({"text": "Never stored."})
    assert story.events() == []

    run_sql(library.settings.database, "DROP TRIGGER spring")
    story.add({"text": "Stored."})
    assert [event.text for event in story.events()] == ["Stored."]
