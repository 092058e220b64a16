"""Every name in a book, and how each is used."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from storyken.knowledge.placing.prose_cues import prose_cues, words_of
from storyken.knowledge.placing.utterances import marked

HE, SHE = "he/him", "she/her"
_MEN = "mr mister sir lord master monsieur herr signor señor don king prince duke count baron uncle father brother"
_WOMEN = """mrs ms miss lady dame madam madame mme mlle mademoiselle frau signora señora doña queen princess duchess
countess baroness aunt mother sister"""
_OFFICES = """dr doctor professor prof captain capt colonel col major general sergeant sgt lieutenant lt inspector
detective constable officer agent judge reverend rev commander admiral nurse mx"""
TITLES = {
    word: pronouns for listed, pronouns in ((_MEN, HE), (_WOMEN, SHE), (_OFFICES, None)) for word in listed.split()
}
_SAME_TITLE = {"mister": "mr", "doctor": "dr", "prof": "professor", "capt": "captain", "mme": "madame"}

_WORD = r"[A-ZÀ-ÖØ-ÞĀ-ŽА-Я](?:['’][A-Z])?[^\W\d_A-Z]{1,24}(?:-?[A-Z][^\W\d_A-Z]{1,24})?"
_SHORT = r"(?:Mrs?|Ms|Mx|Dr|Prof|Capt|Col|Sgt|Lt|Rev|Mme|Mlle|St)\."
_RUN = re.compile(
    rf"(?<![\w'’-])(?<!\w-)(?:{_SHORT} )?{_WORD}(?: (?:(?:de|van|von|du|da|di) |{_SHORT} )?{_WORD}){{0,4}}\b"
)
_OPENED = re.compile(r"(?<=\s)['‘’-]|^['‘’-]|(?<=-)-|(?<=[“\"])['‘]")
_PRONOUN = re.compile(r"(?i)\b(?:(he|his|himself)|(she|her|herself))\b")
_I = re.compile(r"\bI\b")
_CALLING = re.compile(r"(?:, |[\"'“‘—]|[.!?] |\b[Dd]ear |\bOh,? )$")
_DETERMINERS = frozenset({"the", "a", "an", "aboard", "hms", "ss"})
_LOCATING = frozenset({"in", "into", "inside", "near", "across", "reached", "aboard", "within"})
_FILLERS = frozenset({"dear", "did", "does", "was", "is", "had", "has"})
_OF_PEOPLE = (
    "came went thought knew felt wondered remembered looked turned walked nodded spoke told wanted heard saw watched"
)


class Form(NamedTuple):
    """One way in which a name is written."""

    title: str  # folded, or empty
    words: tuple[str, ...]


@dataclass
class Usage:
    written: Counter[str] = field(default_factory=Counter)
    speaks: int = 0
    acts: int = 0
    called: int = 0  # spoken to by this name
    narrated: int = 0
    thing: int = 0  # as a place, a ship or a title would be
    pronouns: Counter[str] = field(default_factory=Counter)
    spoken_of: Counter[str] = field(default_factory=Counter)  # the pronouns that follow it in speech

    @property
    def count(self) -> int:
        return self.written.total()


@dataclass
class Census:
    forms: dict[Form, Usage]
    first_person: list[bool]  # for each paragraph, whether "I" is outside its speech


def census(paragraphs: list[str]) -> Census:
    lower = Counter(word for text in paragraphs for word in re.findall(r"\b[a-zà-ÿа-я]+\b", text))
    runs = [list(_RUN.finditer(_OPENED.sub(" ", text))) for text in paragraphs]
    inner = Counter(
        word
        for text, found in zip(paragraphs, runs, strict=True)
        for run in found
        for word in run[0].split()[_opens_sentence(text, run.start()) :]
    )
    tellings = [_without_speech(text) for text in paragraphs]
    narrated = {
        run[0] for told, found in zip(tellings, runs, strict=True) for run in found if told[run.start()] != "\0"
    }
    forms: defaultdict[Form, Usage] = defaultdict(Usage)
    first_person = []
    for text, told, found in zip(paragraphs, tellings, runs, strict=True):
        first_person.append(bool(_I.search(told)))
        names = list(_names(text, found, lower, inner, narrated))
        for at, (form, start, stop) in enumerate(names):
            limit = next((s for _, s, _ in names[at + 1 : at + 9] if told[s] != "\0"), len(text))
            _note(forms[form], text, told, start, stop, limit)
    return Census(dict(forms), first_person)


def form_of(words: list[str]) -> Form:
    count = next((at for at, word in enumerate(words) if word.rstrip(".").lower() not in TITLES), len(words))
    title = words[count - 1].rstrip(".").lower() if count else ""
    return Form(_SAME_TITLE.get(title, title), tuple(words[count:]))


def _without_speech(text: str) -> str:
    pieces, at = [], 0
    for start, stop, _ in marked(text):
        pieces += [text[at:start], "\0" * (stop - start)]
        at = stop
    return "".join([*pieces, text[at:]])


def _opens_sentence(text: str, at: int) -> bool:
    before = text[max(0, at - 3) : at].rstrip()
    return not before or before[-1] in ".!?:…\"'“”‘’«—-(*"


def _names(
    text: str, runs: Iterable[re.Match[str]], lower: Counter[str], inner: Counter[str], narrated: set[str]
) -> Iterator[tuple[Form, int, int]]:
    cues = prose_cues()
    common = cues.not_names
    for run in runs:
        words, start = run[0].split(), run.start()
        first = words[0].lower()
        # A capital that only opens a sentence is no name, unless the word has one elsewhere or is never without.
        unseen = len(words) > 1 and inner[words[1]] > 0 == inner[words[0]]
        plain = first in common or lower[first] > 2 * inner[words[0]] or (unseen and _is_filler(first))
        following = "".join(re.findall(r"^ (\w+)", text[run.end() : run.end() + 20]))
        if len(words) == 1 and first not in common:
            # "Hey," opens speech and is nobody. "Will nodded" is somebody, however common the word.
            plain = following not in cues.human and (plain or (not inner[words[0]] and words[0] not in narrated))
        if first.rstrip(".") not in TITLES and _opens_sentence(text, start) and plain:
            start += len(words.pop(0)) + 1
        titled = next((at for at, word in enumerate(words[:-1]) if word.rstrip(".").lower() in TITLES), 0)
        if titled and words[0].lower() not in TITLES:
            start, words = start + sum(len(word) + 1 for word in words[:titled]), words[titled:]
        form = form_of(words)
        if form.words and (form.title or not common.issuperset(word.lower() for word in form.words)):
            yield form, start, run.end()


def _is_filler(word: str) -> bool:
    cues = prose_cues()
    formed = len(word) > 7 and word.endswith(("ing", "ly"))
    return formed or word in cues.doing or word in cues.in_tag or word in _FILLERS


def _note(usage: Usage, text: str, told: str, start: int, stop: int, limit: int) -> None:
    cues = prose_cues()
    usage.written[text[start:stop]] += 1
    leading, trailing = text[max(0, start - 24) : start], text[stop : stop + 24]
    before = words_of(leading)[-2:] if leading[-2:-1].isalpha() else []
    after = words_of(trailing)[:2] if trailing[:1] == " " else []
    verb = next((word for word in after if not word.endswith("ly")), "")
    owns = trailing[:2] in ("'s", "’s")
    if before and (before[-1] in _DETERMINERS or (before[-1] in _LOCATING and not owns)):
        usage.thing += not cues.trusting.intersection(before)
        return
    if told[start] == "\0":
        usage.called += bool(_CALLING.search(leading)) and trailing[:1] in ",.!?" and not _is_listed(leading, trailing)
        usage.acts += verb in cues.human
        if (verb or owns) and (found := _PRONOUN.search(text, stop, stop + 100)):
            usage.spoken_of[HE if found[1] else SHE] += 1
        return
    usage.narrated += 1
    tag = told[max(0, start - 24) : start].rpartition("\0")
    follows = words_of(tag[2]) or [verb]
    if (tag[1] and len(follows) == 1 and follows[0] in cues.saying) or (verb in ("said", "says", "asked", "asks")):
        usage.speaks += 1
    elif verb in cues.human or verb in _OF_PEOPLE.split() or verb in cues.doing:
        usage.acts += 1
    elif owns:
        usage.acts += not cues.body.isdisjoint(words_of(trailing[2:])[:2])
    is_object = bool(before) and (before[-1] in cues.toward or before[-1] in cues.oblique or before[-1] in cues.doing)
    if not is_object and (found := _PRONOUN.search(told, stop, min(limit, stop + 160))):
        usage.pronouns[HE if found[1] else SHE] += 1


def _is_listed(leading: str, trailing: str) -> bool:
    """As in "Paris, Rome, and Vienna", or "High Street, Leeds."."""
    return (
        leading.endswith(", ") and leading.split()[-1][:1].isupper() and leading[:-2].rpartition(" ")[0][-1:].isalpha()
    )
