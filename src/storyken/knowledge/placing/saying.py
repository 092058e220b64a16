"""What the spoken words of a line say about coming and going."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from storyken.knowledge.people import People
from storyken.knowledge.perceiving.manner import speech_and_action
from storyken.knowledge.placing.addressing import vocatives
from storyken.knowledge.quoting import quoted

_MARKS = "\"“”„«»「」『』'‘’ \n"
_NAME = "\0"  # takes the place of a name that is used to speak to someone
_GOINGS = frozenset(
    ["leaving", "sleeping", "following", "hinting", "dismissing", "releasing", "hanging_up", "ordering"]
)
_ASKED = frozenset(["dismissing", "ordering", "hanging_up", "farewell"])  # these may be put as questions


class Said(NamedTuple):
    """The cues in a line. Their kinds are the lists in `saying.toml`."""

    words: str
    cues: frozenset[str]
    named: tuple[str, ...]  # who is spoken to by name
    aimed: frozenset[tuple[str, str]]  # each cue, with whoever is named in the same sentence

    def has(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)

    def to(self, *cues: str) -> list[str]:
        return [person for person in self.named if any((cue, person) in self.aimed for cue in cues)]


class _Patterns:
    def __init__(self) -> None:
        lists = tomllib.loads(files(__package__).joinpath("saying.toml").read_text("utf-8"))
        self._parts = lists["parts"]
        self.sentence = re.compile(r"([^.!?…\n]+)([.!?…]*)")
        self.between_clauses = re.compile(r"[,;:—–~()\0]| (?:-+|and(?! (?:must|have to|need to) )) ")
        self.turn = re.compile(r" (?:but|so(?! (?:late|long|soon|sorry))) ")
        # A clause's opening words, without fillers or a stammer before them or an emoji after them.
        fillers = self._any(["<fillers>", "so", "but", "and"])
        self.trimmed = re.compile(rf"(?=\w)(?:{fillers} ){{0,3}}(?:(\w)-(?=\1)){{0,3}}(\w(?:.{{0,160}}\w)?)")
        self.softener = re.compile(rf" {self._any(['<softeners>'])}\b")
        cues = "|".join(f"(?P<{name}>{self._any(entries)})" for name, entries in lists["clauses"].items())
        self.clause = re.compile(cues)
        self.within = cache(lambda kind: re.compile(rf"(?<!\w){self._any(lists['sentences'][kind])}(?!\w)"))

    def _any(self, entries: list[str]) -> str:
        """One pattern for all the entries. Those that start with the same part share it, which is far quicker."""
        by_start: dict[str, list[str]] = {}
        for entry in entries:
            start = entry.partition(" ")[0] + " " if re.match(r"<\w+> ", entry) else ""
            by_start.setdefault(start, []).append(entry.removeprefix(start))
        pattern = "|".join(f"{start}(?:{'|'.join(rests)})" for start, rests in by_start.items()).replace("'", "'?")
        return "(?:" + re.sub(r"<(\w+)>", lambda part: self._any(self._parts[part[1]]), pattern) + ")"


_patterns = cache(_Patterns)


def holds(text: str, kind: str) -> bool:
    """Whether the text has a phrase from one of the lists under `sentences`."""
    return bool(_patterns().within(kind).search(text.lower().replace("’", "'")))


def done(text: str) -> str:
    """The parts of a line that are not spoken."""
    return " ".join(text[s.start : s.stop] for s in speech_and_action(text, True) if s.kind == "action")


@lru_cache(maxsize=64)
def said(text: str, people: People) -> Said:
    words = _spoken(text)
    names = vocatives(words, people)
    pieces, at = [], 0
    for name in names:
        pieces.append(words[at : name.start])
        at = name.stop
    masked = _NAME.join(piece.replace(_NAME, " ") for piece in (*pieces, words[at:]))
    patterns = _patterns()
    cues: set[str] = set()
    aimed: set[tuple[str, str]] = set()
    passed = 0
    for sentence, ending in patterns.sentence.findall(
        patterns.softener.sub("", " " + masked.lower().replace("’", "'"))
    ):
        count = sentence.count(_NAME)
        # What makes a going doubtful does not carry over a "but": "It's always fun, but I must go."
        *earlier, last = patterns.turn.split(sentence)
        found = _cues(last, "?" in ending).union(*(_cues(part, False) for part in earlier))
        cues |= found
        aimed.update((cue, name.person) for cue in found for name in names[passed : passed + count])
        passed += count
        if "?" in ending:
            cues.add("asking")
    return Said(words, frozenset(cues), tuple(dict.fromkeys(name.person for name in names)), frozenset(aimed))


def _spoken(text: str) -> str:
    """The speaker's own words: not what they do, nor what they quote."""
    parts = []
    for span in speech_and_action(text, True):
        if span.kind == "speech":
            part, at = text[span.start : span.stop].strip(), 0
            quotes = quoted(part)
            if part.startswith(tuple(_MARKS)) and quotes and quotes[-1][1] == len(part):
                parts += [part[start:stop].strip(_MARKS) for start, stop in quotes]
                continue
            own = []
            for start, stop in quotes:
                own.append(part[at:start])
                at = stop
            parts.append("that".join([*own, part[at:]]))
    return "\n".join(parts)


def _cues(sentence: str, is_question: bool) -> set[str]:
    patterns, found = _patterns(), set()
    doubtful, unread = False, 0
    clauses = patterns.between_clauses.split(sentence)
    for position, clause in enumerate(clauses):
        trimmed = patterns.trimmed.search(clause)
        match = trimmed and patterns.clause.match(trimmed[2])
        if not match or not (cue := match.lastgroup):
            continue
        if cue in _GOINGS or cue == "farewell":
            # A farewell may well name a day: "see you tomorrow". A condition may follow a going: "I'll go, if he does".
            stop = position if cue in ("farewell", "hanging_up") or "wake me" in clause else position + 1
            doubtful = doubtful or holds(",".join(clauses[unread:stop]), "unreal")
            unread = position + 1
            polite = cue in _ASKED or "mind if" in clause or "excuse" in clause
            if doubtful or (is_question and not polite and position == len(clauses) - 1):
                continue
        found.add(cue)
    return found
