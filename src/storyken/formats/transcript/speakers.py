"""Decides which of the words before a colon are speakers, from how they look and how they are used."""

import re
from collections import Counter

from storyken.formats.telling import spellings
from storyken.formats.transcript.lines import Line
from storyken.formats.transcript.wrapping import Wrapping
from storyken.story.names import TITLES, fold

NARRATORS = frozenset({"narrator", "the narrator", "narration", "рассказчик", "旁白", "ナレーター", "ナレーション"})

_LABELS = re.compile(
    r"""(?:(?:author's|editor's|translator's|content|trigger|side)\ )?
    (?:notes?|n\ ?b|p\ ?(?:p\ ?)?s|ooc|warnings?|caution|important|reminder|disclaimer|tip|hint|edit|update|example
    |title|subtitle|by|date|time|day|night|location|place|setting|summary|synopsis|description|genre|rating|tags|status
    |source|url|link|website|e-?mail|subject|re|from|to|cast|characters|dramatis\ personae|contents|language|credits
    |translation|result|problem|rule|step|fact|moral|remember|listen|look|then|now|next|later|meanwhile|finally|also
    |first|second|third|again|but|and|so|yes|no|i\ e|e\ g|fade\ in|fade\ out|(?:\w+\ )?(?:cut|fade|dissolve)\ to|super
    |注|注意|注释|备注|備考|时间|時間|地点|場所|примечание|внимание|время|место)(?:\ \#?\w|\ \#?\d+)?""",
    re.VERBOSE,
)
_FRONT_MATTER = ("author", "translator", "editor", "illustrator", "date", "updated", "published")
_SENTENCE_WORDS = frozenset(
    """i he she it we they you this that there is are was were had has have said says asked asks replied answered
    wrote read reads thought added whispered shouted он она они я сказал сказала спросил спросила""".split()  # noqa: SIM905
)
# Scripts without capitals show a sentence by its verbs, pronouns and particles.
_REPORTED = re.compile(r"^[他她它]|(?:[说說问問答曰想]|[说說问問答喊叫写笑]道|[っしい]た)$")
_PARTICLES = re.compile(r"[了是有的]|[^ぁ-ん][はがをに]")
_FULL_STOP = re.compile(r"\w{5}\.\s|\s[-–—]\s")
_MOST_WORDS = 5


def speakers_in(lines: list[Line], wrapping: Wrapping) -> tuple[dict[str, str], list[str]]:
    """The name to show for each cue that is a speaker's, and the cues that may have been but were passed over."""
    cued = [(at, line, line.cue) for at, line in enumerate(lines) if line.cue]
    keys = {name: fold(name) for name in dict.fromkeys(cue.name for _, _, cue in cued)}
    keys = {name: key for name, key in keys.items() if _could_be_a_name(name, key)}
    cued = [(at, line, cue) for at, line, cue in cued if cue.name in keys]
    names_stand_alone = 2 * sum(not cue.words for _, _, cue in cued) >= len(cued)

    uses, sure = Counter[str](), set()
    for at, line, cue in cued:
        if at and not line.stamped and wrapping.mid_sentence(lines[at - 1], line):
            continue
        uses[keys[cue.name]] += 1
        if line.stamped or (_looks_like_a_name(cue.name) and (cue.words or names_stand_alone)):
            sure.add(keys[cue.name])
    # Among capitalised names, one word in lower case is prose. Among its like, it is a chat handle.
    handles = not sure or any(count > 1 and name.islower() for name, key in keys.items() if (count := uses[key]))
    sure.update(key for key, count in uses.items() if count > 1 and len(key.split()) <= 3)
    sure.update(key for name, key in keys.items() if handles and uses[key] and name.islower() and " " not in name)

    chosen = spellings(name for name, key in keys.items() if key in sure)
    in_capitals = all(name.isupper() for name in chosen.values())
    shown = {key: _recased(name) if in_capitals or len(name) > 3 else name for key, name in chosen.items()}
    doubtful = [name for name, key in keys.items() if uses[key] and key not in sure and len(key.split()) <= 2]
    return {name: shown[key] for name, key in keys.items() if key in sure}, doubtful


def _could_be_a_name(name: str, key: str) -> bool:
    words = key.split()
    if len(words) > _MOST_WORDS or not any(map(str.isalpha, name)) or _LABELS.fullmatch(key):
        return False
    if _FULL_STOP.search(name) or _REPORTED.search(name):
        return False
    # "You" and "I" can speak, and "Henry I" too.
    return len(words) == 1 or _SENTENCE_WORDS.isdisjoint(words[:-1] if name.endswith(" I") else words)


def _looks_like_a_name(name: str) -> bool:
    words = name.split()
    if words[-1].lower() in _FRONT_MATTER:
        return False
    if name.lower() == name.upper():
        return len(words) <= 3 and not _PARTICLES.search(name)
    lower = [word for word in words if word[0].islower()]
    return TITLES.issuperset(lower) and words[0] not in lower and words[-1] not in lower


def _recased(name: str) -> str:
    """MIRA'S MOTHER becomes Mira's Mother. R2-D2, GM and the numeral of HENRY VIII stay as they are."""
    if not name.isupper():
        return name

    def recase(found: re.Match[str]) -> str:
        word = found[0]
        if re.fullmatch(r"[IVX]+|.*[A-Z].*\d.*|AI|GM|DM|NPC|DJ", word):
            return word
        if found.start() and word in ("OF", "THE", "AND"):
            return word.lower()
        return re.sub(r"(?<=['’])S$|(?<=\d)\w+", lambda ending: ending[0].lower(), word.title())

    return re.sub(r"[\w'’]+", recase, name)
