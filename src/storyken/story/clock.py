"""Lengths of story time, read from words and written as words."""

import re

MINUTE, HOUR, DAY = 60, 3600, 86_400
_UNITS = {
    "century": 36_500 * DAY,
    "decade": 3650 * DAY,
    "year": 365 * DAY,
    "month": 30 * DAY,
    "fortnight": 14 * DAY,
    "week": 7 * DAY,
    "day": DAY,
    "hour": HOUR,
    "minute": MINUTE,
    "second": 1,
}
_SHORT = {"centuries": "century", "night": "day", "yr": "year", "wk": "week", "hr": "hour", "min": "minute"}
_SHORT |= {"sec": "second", "d": "day", "h": "hour"}
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_NUMBERS = {word: n for n, word in enumerate(_SMALL)} | {word: 20 + 10 * n for n, word in enumerate(_TENS)}
_TIMES = {"half": 0.5, "quarter": 0.25, "couple": 2, "dozen": 12, "hundred": 100, "thousand": 1000}
_PADDING = frozenset(["of", "more", "long", "whole", "full", "short"])
_ISO = r"P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?"
_ISO_UNITS = ("year", "month", "week", "day", "hour", "minute", "second")
_LONGEST = 10**13  # some 300,000 years, so that a whole story's clock fits in 64 bits


def read(text: str) -> int | None:
    """Seconds in "two days later", "an hour and a half" or "PT90M". None if no length is stated, as in "days later"."""
    text = text.strip()[:300]
    if (iso := re.fullmatch(_ISO, text.upper())) and any(iso.groups()):
        return min(_LONGEST, sum(int(n or 0) * _UNITS[u] for n, u in zip(iso.groups(), _ISO_UNITS, strict=True)))
    words = re.findall(r"\d+(?:\.\d+)?|[a-z]+|[.;!?]", re.sub(r"(?<=\d),(?=\d{3})", "", text.casefold()))
    if not {"ago", "earlier"}.isdisjoint(words):
        return None
    total: float | None = None
    count: float | None = None
    unit = 0
    for at, word in enumerate(words):
        name = _SHORT.get(word) or _SHORT.get(word.removesuffix("s"), word.removesuffix("s"))
        if count is not None and (name in _UNITS or (word == "morning" and words[at - 1] in ("next", "following"))):
            unit = _UNITS.get(name, DAY)
            total, count = (total or 0) + count * unit, None
        elif words[at : at + 3] == ["and", "a", "half"]:
            total, count = (total, count + 0.5) if count is not None else (total and total + unit / 2, None)
            words[at + 1 : at + 3] = ["of", "of"]
        elif word in ("a", "an", "another", "next", "following"):
            count = count or 1
        elif word in _TIMES:
            count = (count or 1) * _TIMES[word]
        elif word in _NUMBERS or word[0].isdigit():
            count = (count if count and count >= 20 else 0) + (_NUMBERS[word] if word in _NUMBERS else float(word))
        elif word not in _PADDING and not (word == "and" and count):
            if total is not None and word != "and":
                break
            count = None
    return None if total is None else int(min(total, _LONGEST))


def later(seconds: int) -> str:
    """The words of a time event that was given only a duration."""
    return f"{say(max(0, seconds)).capitalize()} later"


def say(seconds: int) -> str:
    """The two largest units, as in "2 days and 3 hours"."""
    units = ("year", "month", "day", "hour", "minute", "second")
    parts = []
    for name in units[2:] if seconds < 60 * DAY and seconds != 30 * DAY else units:
        count, seconds = divmod(seconds, _UNITS[name])
        if count:
            parts.append(f"{count} {name}{'s' * (count > 1)}")
    return " and ".join(parts[:2]) or "no time"
