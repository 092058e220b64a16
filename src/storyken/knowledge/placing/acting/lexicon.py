"""The cues of `cues.toml`, read on first use and compiled one by one as they are needed."""

import re
import tomllib
from collections import defaultdict
from functools import cache
from importlib.resources import files
from typing import Any, Literal, NamedTuple

Form = Literal["bare", "single", "past", "ing"]

_TERM = re.compile(r"\{([a-z_]+)\}")
_ENDINGS: dict[str, Form] = {"ing": "ing", "ed": "past", "ss": "bare", "s": "single"}
_BE: dict[str, Form] = {"is": "single", "'s": "single", "was": "past", "were": "past"}
_BE |= dict.fromkeys(("am", "are", "'m", "'re"), "bare")


class Cue(NamedTuple):
    deed: str
    tail: str  # the pattern for what must follow the verb
    subjects: frozenset[str]  # if it is a thing that does it, the words for that thing


class Sign(NamedTuple):
    deed: str
    words: frozenset[str]  # one of which a sentence must have
    source: str


class Verb(NamedTuple):
    form: Form
    cues: list[Cue]


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("cues.toml").read_text(encoding="utf-8"))


@cache
def words(name: str, table: str = "words") -> frozenset[str]:
    return frozenset(_data()[table][name].split())


@cache
def pattern(name: str, table: str = "patterns") -> re.Pattern[str]:
    return re.compile(_expanded(_data()[table][name]))


@cache
def tail_pattern(source: str) -> re.Pattern[str]:
    return re.compile(f"(?:{_expanded(source)})(?![^ ])")


def _expanded(source: str) -> str:
    return _TERM.sub(lambda term: f"(?:{_expanded(_data()['terms'][term[1]])})", source.replace("\n", ""))


@cache
def verbs() -> dict[str, Verb]:
    """Every form of every verb that has a cue."""
    lists, forms = _data()["verbs"], dict[str, Form]()
    cues: defaultdict[str, dict[Cue, None]] = defaultdict(dict)
    for cue in _data()["cues"]:
        for verb in (verb for entry in cue["verbs"].split() for verb in lists.get(entry, entry).split()):
            for word, form in _conjugated(verb).items():
                forms[word] = form
                cues[word][Cue(cue["deed"], cue["tail"], frozenset(cue.get("subjects", "").split()))] = None
    return {word: Verb(form, list(cues[word])) for word, form in forms.items()}


@cache
def signs() -> list[Sign]:
    return [Sign(sign["deed"], frozenset(sign["words"].split()), sign["pattern"]) for sign in _data()["signs"]]


def any_verb(word: str) -> Verb | None:
    """A word read as a verb of going, for when the path after it says so."""
    if word in _unmoving() or word in words("determiners") or not word.isalpha():
        return None
    form: Form = next((form for ending, form in _ENDINGS.items() if word.endswith(ending)), "bare")
    return Verb(verbs()[word].form if word in verbs() else form, _open_cues())


@cache
def _open_cues() -> list[Cue]:
    return [Cue(cue["deed"], cue["tail"], frozenset()) for cue in _data()["open"]]


@cache
def _unmoving() -> frozenset[str]:
    return words("unmoving").union(*map(_conjugated, words("unmoving")))


def _conjugated(verb: str) -> dict[str, Form]:
    if verb == "be":
        return _BE
    if verb == "have/had":
        return {"have": "bare", "has": "single", "had": "past"}
    base, _, past = verb.partition("/")
    stem = base[:-1] + "i" if re.search("[^aeiou]y$", base) else base
    past = past or stem.removesuffix("e") + "ed"
    single = stem + "es" if stem != base or base.endswith(("s", "sh", "ch", "o")) else base + "s"
    ing = past[:-2] if past == base + base[-1] + "ed" else re.sub("(?<=[^eo])e$", "", re.sub("ie$", "y", base))
    doubled: dict[str, Form] = {base + base[-1] + "ing": "ing"}
    return doubled | {ing + "ing": "ing", base: "bare", single: "single", past: "past"}
