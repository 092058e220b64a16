from pathlib import Path

from tests.manuscripts.books import TEXT


def test_importing_a_book_reports_its_cast_and_again_reports_what_changed(say, data):
    Path("book.txt").write_text(TEXT, encoding="utf-8")
    assert "+ Mira Vale (she/her): Mira" in say("import", "book.txt")
    Path("book.txt").write_text(TEXT.replace("font", "altar"), encoding="utf-8")
    assert "2 edited" in say("import", "book.txt")
    assert data("import", "book.txt", "--new", "--cast", "Mira=Mi", "--cast", "Oren")["cast"] == ["Mira", "Oren"]
    assert data("import", "book.txt", "--format", "transcript")["manuscript"] is None


def test_chapters_are_listed_located_and_marked(say, data):
    Path("book.txt").write_text(TEXT, encoding="utf-8")
    say("import", "book.txt")
    last = data("manuscript", "chapters", "book")["chapters"][1]["last"]
    assert "The Chapel" in say("manuscript", "chapters", "book")
    assert say("manuscript", "locate", "book", last).strip() == "book.txt:15"
    assert "is a flashback" in say("manuscript", "flashback", "book", last)
    assert "is not a flashback" in say("manuscript", "flashback", "book", last, "--off")
    assert "Read again" in say("manuscript", "reread", "book", "--narrator", "Oren")
