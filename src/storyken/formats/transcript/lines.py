"""What one line of a transcript looks like, taken by itself."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

# Patterns see only this much of a line, so that no line is slow to read.
_HEAD = 240

UNSEEN = re.compile(r"[\ufeff\u200b]|\x1b\[[\d;]{0,24}m")  # stray marks, and a terminal's colour codes
_CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s?[AaPp]\.?[Mm]\b\.?)?"
_STAMP = re.compile(
    rf"(?:[\[(][^\[\]()]{{0,24}}{_CLOCK}[^\[\]()]{{0,16}}[\])]|\[[\d./-]{{8,10}}\]"
    rf"|(?:[\d./-]{{6,10}}[,T]?\s?)?{_CLOCK}Z?(?=\s))\s*(?:[-–—|]\s+)?"
)
_CUE = re.compile(
    r"""[*_]{0,3}+(?P<name>(?:[^\W_]|\{\{)[^:：()（）\[\]*"“”「」«»,，。、;!?！？…<>=/\\]{0,47}+)\*{0,3}+\s*+
    (?P<aside>[*_]?[(（\[][^()（）\[\]]++[)）\]])?[*_]{0,3}+\s*+(?P<colon>[:：])""",
    re.VERBOSE,
)
_SLUG = re.compile(r"(?:INT|EXT|INT\.?/EXT|EXT\.?/INT|I/E)(?:\.|\s+(?=[A-Z]{2}))|(?:Int|Ext)\.\s")
_COUNT = (
    r"(?:\d+(?:\.\d+)?|[IVXLC]+|[ivx]+|(?i:(?:(?:twen|thir|for|fif)ty-?)?(?:one|two|three|four|five|six|seven|eight"
    r"|nine)|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif)ty))"
)
_DIVISION = r"(?=[A-ZА-Я])(?i:chapter|act|scene|part|book|episode|chapitre|kapitel|capítulo|глава|сцена|часть|действие)"
_HEADING = re.compile(
    rf"(?:{_DIVISION}\s+{_COUNT}(?:,?\s+(?i:scene|chapter)\s+{_COUNT})?\b|(?=[A-Z])(?i:prologue|epilogue|interlude))"
    r"(?:\s*[:：.–—].*|\s+-.*|\s+[A-Z(][^.!?]*)?"
    r"|(?:Scene|SCENE)\s*:.+"
    r"|第[\d〇零一二三四五六七八九十百千]+[章幕場场話话回節节](?:[\s:：][^。]*)?"
)
_MARKED_HEADING = re.compile(r"#{1,6}\s+(.*[^#\s])[#\s]*|(?:-{3,}+|={2,}+)\s*+([^-=].*?)\s*(?:-{3,}|={2,})")
_BREAK = re.compile(r"(?:[-*_=~#—•]\s*+){3,}+|[#⁂]")
_ENDINGS = tuple(".!?…。！？\"”’'»」』)）]*_~—")


class Cue(NamedTuple):
    """What may be a speaker's name at the start of a line, and what follows it."""

    name: str
    aside: str
    words: str


@dataclass(slots=True)
class Line:
    text: str
    indent: int
    after_blank: bool
    heading: str | None = None  # empty for a bare scene break
    cue: Cue | None = None
    stamped: bool = False

    @property
    def length(self) -> int:
        return self.indent + len(self.text)

    @property
    def finished(self) -> bool:
        return self.heading is not None or self.text.endswith(_ENDINGS)


def lines_of(text: str) -> list[Line]:
    """The lines that hold anything."""
    lines, after_blank = [], True
    for raw in UNSEEN.sub("", text).splitlines():
        if words := raw.strip():
            line = Line(words, len(raw) - len(raw.lstrip()), after_blank, heading_in(words))
            if line.heading is None:
                stamp = _STAMP.match(words, 0, _HEAD)
                line.stamped, line.cue = bool(stamp), _cue(words[stamp.end() :] if stamp else words)
            lines.append(line)
        after_blank = not words
    if any(line.heading and _SLUG.match(line.heading) for line in lines):
        _mark_screenplay_cues(lines)
    return lines


def heading_in(text: str) -> str | None:
    if _BREAK.fullmatch(text):
        return ""
    if len(text) > _HEAD:
        return None
    if marked := _MARKED_HEADING.fullmatch(text):
        return (marked[1] or marked[2]).strip("*_ ")
    bare = (text[1:-1] if text[0] + text[-1] == "[]" else text).replace("**", "").strip("*_ ")
    return bare if _HEADING.fullmatch(bare) or _SLUG.match(bare) else None


def _cue(text: str) -> Cue | None:
    found = _CUE.match(text, 0, _HEAD)
    if not found:
        return None
    name, rest = " ".join(found["name"].split()).rstrip("_"), text[found.end() :]
    opening = text[: found.start("name")]
    if opening and opening not in text[found.start("name") : found.end()]:
        if not rest.startswith(opening):
            return None  # the whole line is in italics
        rest = rest[len(opening) :]
    # With no space after the colon, it is most often a time, an address or a path.
    tight = found["colon"] == ":" and rest and not rest[0].isspace() and not opening and name.isascii()
    if tight and not (name[0].isupper() and (rest[0].isalpha() or rest[0] in '"“*(')):
        return None
    if name[-1].isdigit() and rest[:1].isdigit():
        return None
    return Cue(name, (found["aside"] or "").lstrip("*_"), rest.strip())


def _mark_screenplay_cues(lines: list[Line]) -> None:
    """A screenplay has no colons: a name stands in capitals, straight above its words."""
    for line, below in pairwise(lines):
        opens = line.after_blank and not below.after_blank and not line.text.endswith((".", "!"))
        if opens and line.heading is None and not line.cue and line.text.partition("(")[0].isupper():
            line.cue = _cue(f"{line.text}:")
