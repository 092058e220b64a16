"""Gathers a transcript's lines into messages, narration and scenes."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from storyken import limits
from storyken.formats.telling import Telling
from storyken.formats.transcript.lines import Line, lines_of
from storyken.formats.transcript.speakers import NARRATORS, speakers_in
from storyken.formats.transcript.wrapping import Wrapping
from storyken.story.events import Kind
from storyken.story.names import fold
from storyken.story.sent import NewEvent

FORMAT = "transcript"

_QUOTES = ('"', "“", "«", "「")
_SHORT_LINE = 100


@dataclass(slots=True)
class _Block:
    """The lines of one event."""

    kind: Kind
    speaker: str | None
    first: Line
    pieces: list[str]
    waiting: bool = False  # a name has been given, and no words yet


def read(text: str) -> Telling:
    lines = lines_of(text)
    wrapping = Wrapping(lines)
    speakers, doubtful = speakers_in(lines, wrapping)
    for line in lines:
        if line.cue and line.cue.name not in speakers:
            line.cue = None
    blocks = _without_idle_breaks(_Gatherer(lines, wrapping, speakers).blocks())
    events = [event for block in blocks for event in _events(block)]

    warnings = []
    if not speakers:
        warnings.append("No speakers were found, so it was all read as narration. A spoken line is `Name: words`.")
    if doubtful:
        listed = ", ".join(map(repr, doubtful[:8])) + (", …" if len(doubtful) > 8 else "")
        warnings.append(f"These were not taken for speakers: {listed}. If one is, write it as `Full Name: words`.")
    if stamps := sum(line.stamped for line in lines if line.cue):
        warnings.append(f"The timestamps before the speakers' names were left out ({stamps:,} in all).")
    if len(events) > len(blocks):
        warnings.append(f"Passages of more than {limits.TEXT_CHARACTERS:,} characters were split.")
    return Telling(FORMAT, events, warnings)


class _Gatherer:
    """Whether a line goes on from the one above depends on the habits of the whole file."""

    def __init__(self, lines: list[Line], wrapping: Wrapping, speakers: dict[str, str]) -> None:
        self._lines, self._wrapping = lines, wrapping
        self._speakers = {written: None if fold(name) in NARRATORS else name for written, name in speakers.items()}
        gaps = [line.after_blank for above, line in pairwise(lines) if line.cue and above.heading is None]
        self._spaced = 2 * sum(gaps) > len(gaps)  # blank lines part the messages
        mostly_prose = 10 * len(gaps) < len(lines)
        self._in_paragraphs = self._spaced or (mostly_prose and any(line.after_blank for line in lines[1:]))

    def blocks(self) -> list[_Block]:
        blocks: list[_Block] = []
        above = None
        for line in self._lines:
            if line.heading and above and line.text[0] != "#" and self._runs_on(above, line):
                line.heading = None  # a sentence that was wrapped just before "Chapter 3."
            if line.heading is not None:
                blocks.append(_Block("scene", None, line, [line.heading]))
            elif cue := line.cue:
                speaker, words = self._speakers[cue.name], f"{cue.aside} {cue.words}".strip()
                blocks.append(_Block("line" if speaker else "narration", speaker, line, [words], not cue.words))
            elif above and (joint := self._joint(blocks[-1], above, line)) is not None:
                blocks[-1].pieces += [joint, line.text]
                blocks[-1].waiting = False
            else:
                blocks.append(_Block("narration", None, line, [line.text]))
            above = line
        return blocks

    def _runs_on(self, above: Line, line: Line) -> bool:
        return not above.finished and self._wrapping.at_margin(above, line)

    def _joint(self, block: _Block, above: Line, line: Line) -> str | None:
        """What joins this line to the block above it, or None if it starts narration of its own."""
        if block.kind == "scene" or (line.stamped and block.first.stamped):
            return None
        if block.waiting:
            return " "
        cue = block.first.cue
        if not above.finished and (line.text[0].islower() or above.text.endswith((",", ";"))):
            cut = above.length >= 30 and not (line.after_blank and block.first.stamped)
            if cut or not line.after_blank:
                return " " if cut else "\n"
        claimed = bool(cue) and (block.first.stamped or line.indent > block.first.indent)
        if line.after_blank:
            quoting = bool(cue) and line.text.startswith(_QUOTES) and any(mark in above.text for mark in _QUOTES)
            return "\n\n" if claimed or quoting else None
        if self._wrapping.at_margin(above, line) or self._wrapping.mid_sentence(above, line):
            return " "
        if cue:
            return "\n" if claimed or self._spaced or not cue.words else None
        return "\n" if self._in_paragraphs and above.length <= _SHORT_LINE else None


def _without_idle_breaks(blocks: list[_Block]) -> list[_Block]:
    """A break beside a heading, beside another break or at either end of the file divides nothing."""
    kept: list[_Block] = []
    for block in blocks:
        if block.kind == "scene" and kept and kept[-1].first.heading == "":
            kept.pop()
        if block.first.heading != "" or (kept and kept[-1].kind != "scene"):
            kept.append(block)
    return kept[:-1] if kept and kept[-1].first.heading == "" else kept


def _events(block: _Block) -> Iterator[NewEvent]:
    text = "".join(block.pieces).strip()
    if block.kind == "scene":
        yield NewEvent(kind="scene", text=text)
    elif not text:
        yield NewEvent(text=block.first.text)  # a name with no words after it
    else:
        yield from (NewEvent(kind=block.kind, speaker=block.speaker, text=part) for part in within_limit(text))


def within_limit(text: str) -> Iterator[str]:
    start, most = 0, limits.TEXT_CHARACTERS
    while start < len(text):
        stop = start + most
        if stop < len(text):
            cuts = (text.rfind(mark, start + most // 2, stop) for mark in ("\n", ". ", "。", " "))
            stop = next((cut + 1 for cut in cuts if cut > 0), stop)
        if part := text[start:stop].strip():
            yield part
        start = stop
