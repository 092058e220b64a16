import json
from pathlib import Path

import pytest

FIRST = '# Chapter 1\n\n"Okay," said Mira.\n\nMira shut her grey eyes. "Sleep," said Mira.\n'
SECOND = '# Chapter 2\n\n"Wake up," said Oren.\n\nMira opened her {} eyes. "No," said Mira.\n'


@pytest.fixture
def book():
    def book(colour):
        Path("book").mkdir()
        Path("book/1.md").write_text(FIRST)
        Path("book/2.md").write_text(SECOND.format(colour))
        return "book"

    return book


def test_an_error_is_shown_with_both_places_and_fails_the_command(run, book):
    status, out, _ = run("lint", book("blue"))
    assert status == 1
    assert "2.md:5: error: contradiction: Mira's eye colour is blue here, and grey earlier." in out
    assert "see 1.md:5: Mira shut her grey eyes." in out


def test_a_file_leaves_nothing_in_the_library(say, data, book, monkeypatch, tmp_path):
    monkeypatch.setenv("STORYKEN_DATABASE_URL", f"sqlite:///{tmp_path}/own.db")
    assert data("lint", book("grey"))["ok"]
    assert not (tmp_path / "own.db").exists()
    assert not (tmp_path / "home").exists()


def test_a_year_finds_anachronisms_and_a_warning_does_not_fail(run, book):
    status, out, _ = run("lint", book("grey"), "--year", "1835", "--json")
    assert (status, [(f["type"], f["severity"], f["line"]) for f in json.loads(out)["findings"]]) == (
        0,
        [("anachronism", "warning", 3)],
    )


def test_a_stored_story_is_not_changed_by_the_options(run, say, ledger):
    assert "0 errors and 0 warnings in 3 passages." in say("lint", "Ledger")
    say("add", "s", "The telephone rang.", "--id", "ring")
    assert "event ring: error: anachronism" in run("lint", "Ledger", "--year", "1800", "--narrator", "Mira").out
    assert "0 errors" in say("lint", "Ledger")


def test_a_book_that_is_nowhere_is_named(run):
    status, _, err = run("lint", "missing.txt")
    assert (status, "no file, folder or story called 'missing.txt'" in err) == (1, True)
