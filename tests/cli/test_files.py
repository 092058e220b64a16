import errno
import os
from pathlib import Path

import pytest


@pytest.fixture
def script():
    path = Path("night watch.txt")
    path.write_text("Mira: Who goes there?\n\nA lamp swings.\n\nOren: Only me.\n\nMira: Come up.\n\nOren: I will.\n")
    return path


def test_import_prints_the_storys_id(data, script):
    story = data("show", data("import", script, "--title", "Watch", "--player", "Oren")["story"])
    assert (story["title"], story["player"], story["events"]) == ("Watch", "Oren", 5)


def test_several_files_lead_with_the_first_story(say, data, script):
    say("world", "new", "Harbour")
    say("world", "export", "Harbour", "-o", "world.json")
    result = data("import", "world.json", script, script)
    world, first, second = result["files"]
    assert (world["file"], world["story"]) == ("world.json", None)
    assert result["story"] == first["story"] != second["story"]


@pytest.mark.usefixtures("ledger")
def test_import_can_append_to_a_story(say, ids, script):
    assert "5 events into the story 'Ledger'" in say("import", script, "--into", "Ledger")
    assert len(ids()) == 8


def test_a_progress_bar_is_drawn_only_on_a_terminal(run, script, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    assert run("import", script).err == ""
    drawn = run("import", script, "--json", terminals=["stderr"])
    assert "Indexing" in drawn.err
    assert drawn.out.startswith('{"story": ')


@pytest.mark.usefixtures("ledger")
def test_an_export_comes_back_whole_in_another_home(say):
    say("export", "s", "-o", "s.json")
    assert Path("s.json").read_text(encoding="utf-8") == say("export", "s")
    say("--home", "elsewhere", "import", "s.json")
    say("delete", "s", "--yes")
    assert "under the chapel" in say("events", "s", "--home", "elsewhere")


@pytest.mark.usefixtures("ledger")
def test_an_export_replaces_a_file_only_when_told_to(run, say, script):
    before = script.read_text()
    assert "--force" in run("export", "s", "-o", script).err
    assert script.read_text() == before
    say("export", "s", "-o", script, "--force")
    assert "chapel" in script.read_text()
    assert run("export", "s", "-o", ".", "--force").status == run("export", "s", "-o", "no/such.json").status == 1


@pytest.mark.usefixtures("ledger")
def test_a_failed_export_leaves_the_old_file_and_no_other(run, script, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = script.read_text(), set(Path().iterdir())
    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in run("export", "s", "-o", script, "--force").err
    assert (script.read_text(), set(Path().iterdir())) == before


@pytest.mark.usefixtures("ledger")
def test_reindex_counts_what_it_covered(data):
    assert data("reindex") == {"stories": 1, "worlds": 0}
