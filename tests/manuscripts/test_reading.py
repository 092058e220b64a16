import textwrap

import pytest
from docx.oxml import parse_xml

from storyken import InvalidInputError, TooLargeError, limits
from tests.manuscripts import books
from tests.manuscripts.books import CHAPTERS, EXPECTED, MARKDOWN, TEXT, find, imported, told

PARAGRAPHS = [text for kind, text in EXPECTED if kind == "narration"]
WRAPPED = "\n\n".join(textwrap.fill(text, 60) for _, text in EXPECTED)
SHAPES = {
    "spaced": TEXT,
    "wrapped": WRAPPED,
    "double-spaced": WRAPPED.replace("\n", "\n\n"),
    "windows": "\ufeff" + WRAPPED.replace("\n", "\r\n"),
    "a line each": TEXT.replace("\n\n", "\n"),
    "indented": "\n".join(textwrap.fill(t, 60, initial_indent="    " * (k != "scene")) for k, t in EXPECTED),
    "title page": "THE LEDGER\n\nby A. Writer\n\nCopyright 2031 A. Writer.\n\nFor my aunt.\n\n" + TEXT + "\nTHE END\n",
    "contents": "Contents\n\n" + "\n".join(CHAPTERS) + "\n\n\n" + TEXT,
    "unlabelled contents": "\n\n".join(CHAPTERS) + "\n\n\n" + TEXT,
    "contents with pages": "Chapter 1. The Mill ..... 3\nChapter 2. The Chapel ..... 19\n\n" + TEXT,
    "contents by number": "CONTENTS\n\n  I. The Mill\n II. The Chapel\n\n\n" + TEXT,
    "titles below": TEXT.replace(". The ", "\n\nThe "),
    "front matter": "---\ntitle: The Ledger\nauthor: A. Writer\n---\n" + TEXT,
    "gutenberg": "Title: The Ledger\n\nIt is free.\n\n*** START OF THE PROJECT GUTENBERG EBOOK THE\nLEDGER ***\n\n"
    f"Produced by Some Volunteers.\n\n{TEXT}\n*** END OF THE PROJECT GUTENBERG EBOOK ***\n\nChapter 9\n\nA licence.",
    "markdown": "# The Ledger\n\n" + MARKDOWN,
    "markup": MARKDOWN.replace("the ford", "x").replace("late", "**late**").replace("font,", "[font](http://a.b),[^1]")
    .replace("carts.", "*carts*.<!-- is it\ntoo slow? -->").replace("his hat", "his ~~cap~~ <b>hat</b>%% or cap %%")
    + "\n[^1]: A basin.\n\n## Acknowledgements\n\nThanks to my cat.\n",
    "hard spaces": MARKDOWN.replace(" ", "\u00a0"),
    "linked contents": "- [The Mill](#a)\n- [The Chapel](#b)\n\n" + MARKDOWN,
    "docx": books.saved(books.word_document()),
    "epub": books.epub(),
}  # fmt: skip


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_a_book_gives_the_same_chapters_and_paragraphs(library, shape):
    story, result = imported(library, SHAPES[shape], name=None)
    assert told(story) == EXPECTED
    assert [(c.number, c.title, c.paragraphs) for c in story.manuscript.chapters()] == [
        (number, title, 3) for number, title in enumerate(CHAPTERS, 1)
    ]
    assert result.manuscript.chapters == 2


@pytest.mark.parametrize("shape", ["front matter", "gutenberg", "markdown", "docx", "epub"])
def test_a_book_gives_its_own_title(library, shape):
    assert imported(library, SHAPES[shape])[1].title == "The Ledger"


@pytest.mark.parametrize("shape", ["wrapped", "windows", "gutenberg", "markup", "front matter"])
def test_a_paragraph_is_located_at_its_first_line(library, shape):
    story, _ = imported(library, SHAPES[shape], name="drafts/book.txt")
    file, line = story.manuscript.locate(find(story, "Nobody will").id)
    assert file == "book.txt"
    assert SHAPES[shape].splitlines()[line - 1].startswith("“Nobody will")


def test_a_word_document_counts_paragraphs_and_reads_as_if_changes_were_accepted(library):
    document, space = books.word_document(), 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    last = document.add_paragraph("He left ")
    last._p.append(parse_xml(f"<w:del {space}><w:r><w:delText>slowly</w:delText></w:r></w:del>"))
    last._p.append(parse_xml(f"<w:ins {space}><w:r><w:t>at once.</w:t></w:r></w:ins>"))
    last.add_run(" Fix this.").font.hidden = True
    story, result = imported(library, books.saved(document), name="book.docx")
    event = story.events()[-1]
    place = story.manuscript.place(event.id)
    assert (result.format, event.text) == ("docx", "He left at once.")
    assert (place.file, place.line, place.unit, place.chapter) == ("book.docx", 10, "paragraph", 2)


def test_an_epub_leaves_out_its_apparatus_and_keeps_its_breaks(library):
    pages = [
        '<section epub:type="titlepage"><p>A fine book.</p></section><nav><p>One.</p></nav>',
        '<h1>One</h1><div>It&nbsp;rained<a epub:type="noteref">1</a>.<p>It <b>pour</b>ed.</p></div><hr/><p>Sun.</p>',
    ]
    story, _ = imported(library, books.epub(pages))
    assert [text for _, text in told(story)] == ["One", "It rained.", "It poured.", "", "Sun."]


@pytest.mark.parametrize("mark", ["* * *", "***", "#", "---", "⁂", "~"])
@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_a_break_parts_scenes_within_a_chapter(library, mark, name):
    story, _ = imported(library, TEXT.replace("“The ford", f"{mark}\n\n“The ford") + f"\n{mark}\n", name)
    assert [len(chapter.scenes) for chapter in story.manuscript.chapters()] == [2, 1]
    assert [text for kind, text in told(story) if kind == "narration"] == PARAGRAPHS


@pytest.mark.parametrize(
    ("headings", "numbers"),
    [
        (["I.", "II.", "III."], [1, 2, 3]),
        (["1", "2", "3"], [1, 2, 3]),
        (["THE MILL", "THE FORD", "THE CHAPEL"], [1, 2, 3]),
        (["Prologue", "CHAPTER TWENTY-ONE", "Chapter XXII: Rain", "Epilogue"], [0, 21, 22, 23]),
        (["Part One\n\nChapter 1", "Chapter 2", "Part Two\n\nChapter 1"], [1, 2, 3]),
        (["# Rain\n\n## Morning", "# Sun", "# Snow"], [1, 2, 3]),
    ],
)
def test_chapters_are_numbered_as_the_book_numbers_them(library, headings, numbers):
    story, _ = imported(library, "".join(f"{heading}\n\n{PARAGRAPHS[1]}\n\n" for heading in headings))
    assert [chapter.number for chapter in story.manuscript.chapters()] == numbers


def test_a_folder_is_read_in_natural_order(library, tmp_path):
    folder = tmp_path / "The Ledger"
    folder.mkdir()
    for name in ("ch10.md", "ch2.txt", "epilogue.md", "prologue.md", "README.md", ".hidden.md", "cover.png"):
        (folder / name).write_text(f"\nIt was {name}.")
    result = library.import_file(folder)
    story = library.story(result.story)
    assert [c.file for c in story.manuscript.chapters()] == ["prologue.md", "ch2.txt", "ch10.md", "epilogue.md"]
    assert story.manuscript.locate(find(story, "was ch10").id) == ("ch10.md", 2)
    assert result.title == "The Ledger"
    assert "README.md, cover.png" in result.warnings[0]


def test_a_transcript_stays_one_unless_a_format_is_given(library):
    script = "Chapter 1\n\nMira: “Go.”\n\nOren: “No.”\n"
    assert imported(library, script, "a.md")[1].format == "transcript"
    assert imported(library, script, format="manuscript")[1].format == "text"
    assert imported(library, TEXT, format="transcript")[1].manuscript is None
    story, _ = imported(library, script)
    assert imported(library, TEXT, into=story)[1].format == "transcript"


BOMB = '<!DOCTYPE html [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">]>'
LOCK = {"META-INF/encryption.xml": '<encryption><CipherReference URI="text/page%201.xhtml"/></encryption>'}


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (books.epub(["<p>&b;</p>"], BOMB), {}, "declares XML entities"),
        (books.epub(["<div>" * 5000 + "</div>" * 5000]), {}, "nested too deeply"),
        (books.epub(extra=LOCK), {}, "DRM"),
        (books.epub()[:-40], {}, "damaged"),
        (books.zipped({"a.txt": TEXT}), {}, "unpack it"),
        (books.epub(), {"format": "docx"}, "is EPUB"),
        (TEXT, {"format": "epub"}, "is text"),
        (TEXT, {"format": "pdf"}, "format"),
        (TEXT + "<!-- the killer is", {}, "Line 16: a comment"),
        ("# Only a title", {"format": "markdown"}, "no paragraphs"),
        ("Mira: Go.", {"narrator": "Mira"}, "for a manuscript"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_bad_file_is_refused_with_its_cause(library, data, options, cause):
    with pytest.raises(InvalidInputError, match=cause):
        imported(library, data, **options)
    assert not library.stories()


@pytest.mark.parametrize("limit", ["MANUSCRIPT_BYTES", "PACKAGE_TAGS", "PACKAGE_FILES", "MANUSCRIPT_PARAGRAPHS"])
def test_a_package_is_held_to_its_limits(library, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(TooLargeError):
        imported(library, books.epub())
