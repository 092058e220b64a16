"""A manuscript's documents, put together as scenes and paragraphs."""

import re
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Literal

from storyken import limits
from storyken.errors import InvalidInputError, TooLargeError
from storyken.formats.manuscript import gutenberg, outline
from storyken.formats.manuscript.blocks import Block, Document
from storyken.formats.transcript.reading import within_limit
from storyken.story.layout import Unit, chapter_numbers, stated_number

_BEFORE = re.compile(r"(?i)(?:to |just )*(?:before )?(?:the )?")


@dataclass(slots=True, eq=False)
class Piece:
    """One event to be."""

    kind: Literal["scene", "narration"]
    text: str
    file: str
    line: int
    chapter: bool = False
    flashback: "Piece | Literal['start'] | None" = None  # the chapter that it happens just before


@dataclass(frozen=True)
class Book:
    name: str  # of the file or the folder, without its path; empty if it has none
    format: str
    title: str | None
    units: dict[str, Unit]  # by file, in order
    pieces: list[Piece]
    warnings: list[str]
    folder: bool = False


def assembled(name: str, documents: list[Document], folder: bool = False) -> Book:
    warnings = [warning for document in documents for warning in document.warnings]
    documents = [_trimmed(document, warnings) for document in documents]
    title = None if folder else documents[0].title
    if not folder:
        whole = documents[0].blocks
        documents[0].blocks, named = outline.without_title_page(whole)
        title = title or named
        if count := len(whole) - len(documents[0].blocks):
            where = f"{documents[0].unit} {documents[0].blocks[0].line:,}"
            warnings += [f"What stands before {where} was taken for a title page, and left out."] * (
                count > bool(named)
            )
    level = outline.chapter_level([block for document in documents for block in document.blocks])
    scenes = _Scenes()
    for at, document in enumerate(documents):
        if folder and document.blocks:
            scenes.open(_opening(document, documents[at - 1] if at else None, level))
        for block in document.blocks:
            scenes.add(block, document.name, outline.opens_chapter(block, level))
    pieces = scenes.finished()
    if not any(piece.kind == "narration" for piece in pieces):
        raise InvalidInputError("The manuscript holds no paragraphs.")
    if len(pieces) > limits.MANUSCRIPT_PARAGRAPHS:
        raise TooLargeError(f"A manuscript may have {limits.MANUSCRIPT_PARAGRAPHS:,} paragraphs. Split it into parts.")
    formats = {document.format for document in documents}
    units = {document.name: document.unit for document in documents}
    return Book(name, formats.pop() if len(formats) == 1 else "mixed", title, units, pieces, warnings, folder)


def _trimmed(document: Document, warnings: list[str]) -> Document:
    blocks = gutenberg.without_boilerplate(document.blocks)
    if len(blocks) < len(document.blocks):
        warnings.append("Project Gutenberg's header and licence were left out.")
    blocks = outline.without_contents(outline.with_headings(blocks))
    blocks, sections = outline.without_apparatus(blocks)
    if sections:
        warnings.append(f"These sections are not story, and were left out: {', '.join(sections[:10])}.")
    return replace(document, blocks=blocks)


def _opening(document: Document, before: Document | None, level: int | None) -> Piece:
    """In a book with no chapter headings, each file is a chapter, or each folder of files."""
    path = PurePosixPath(document.name)
    if level is not None or (len(path.parts) > 1 and before and PurePosixPath(before.name).parent == path.parent):
        return Piece("scene", "", document.name, 1)
    title = path.parent.name or document.title or path.stem
    return Piece("scene", title.replace("_", " "), document.name, 1, chapter=True)


class _Scenes:
    def __init__(self) -> None:
        self._pieces: list[Piece] = []
        self._marks: dict[Piece, Block] = {}
        self._waiting: Block | None = None

    def open(self, scene: Piece) -> None:
        """A break beside a heading or another break divides nothing."""
        last = self._pieces[-1] if self._pieces else None
        if last and last.kind == "scene" and not last.text:
            self._pieces.pop()
        if scene.text or (self._pieces and self._pieces[-1].kind != "scene"):
            self._pieces.append(scene)

    def add(self, block: Block, file: str, chapter: bool) -> None:
        if block.kind == "flashback":
            self._waiting = block
        elif block.kind in ("heading", "break"):
            self.open(Piece("scene", block.text[: limits.TEXT_CHARACTERS], file, block.line, chapter))
        else:
            if mark := self._waiting:
                if not self._pieces or self._pieces[-1].kind != "scene":
                    self._pieces.append(Piece("scene", "", file, mark.line))
                self._marks[self._pieces[-1]], self._waiting = mark, None
            self._pieces += [Piece("narration", text, file, block.line) for text in within_limit(block.text)]

    def finished(self) -> list[Piece]:
        pieces = self._pieces
        if pieces and not pieces[-1].text:
            pieces.pop()
        chapters = [piece for piece in pieces if piece.chapter]
        numbers, earlier = iter(chapter_numbers([chapter.text for chapter in chapters])), dict[int | None, Piece]()
        for piece in pieces:
            if mark := self._marks.get(piece):
                wanted = _BEFORE.sub("", mark.text, count=1)
                piece.flashback = "start" if wanted.lower() in ("", "start") else earlier.get(stated_number(wanted))
                if piece.flashback is None:
                    raise InvalidInputError(
                        f"The flashback marker at {piece.file}:{mark.line} names no earlier chapter. "
                        "Write `flashback` alone, or as in `flashback: before chapter 3`."
                    )
            if piece.chapter:
                earlier.setdefault(next(numbers), piece)
        return pieces
