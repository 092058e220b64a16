"""What the random stories are made of. The vocabulary is small, so that seen and unseen texts share their words."""

import re

from hypothesis import strategies as st

DECLARED = ("Mira", "Oren", "Tam")
NEWCOMERS = ("Bram", "Sela")
WORDS = ("ledger", "chapel", "lantern", "river", "silver", "key", "burned", "hid", "not", "I", "Mira", "Bram", "dawn")
QUERIES = ("Where did Mira hide the silver ledger?", "The lantern burned by the river at dawn, Bram said.")

_MARK = re.compile(r"zq\d+x")


def mark(number):
    """A word that only one text has, by which that text is found wherever it turns up."""
    return f"zq{number}x"


def marks(*texts):
    return {found for text in texts for found in _MARK.findall(text)}


# Rules choose among what exists by position, modulo how many there are.
picks = st.integers(0, 59)
people = st.sampled_from(DECLARED + NEWCOMERS)
companies = st.lists(people, max_size=4, unique=True).map(sorted)
presences = st.none() | companies
# A number stands for a text that has been used before.
words = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join)
wordings = st.one_of(words, words, words.map(lambda text: f"{text}. " * 12), picks)


BLANK = dict.fromkeys(["speaker", "present", "place", "date", "duration", "who", "events", "group"]) | {"text": ""}
individuals = st.sampled_from([["Mira"], ["Tam"], ["Mira", "Tam"]])
addressees = individuals | st.just(["#guild"])


@st.composite
def events(draw):
    common = ["line"] * 7 + ["narration", "narration", "scene", "time"]
    kind = draw(st.sampled_from([*common, "note", "enter", "leave", "disclose", "join", "quit"]))
    event = BLANK | {"kind": kind}
    if kind in ("join", "quit"):
        return event | {"who": draw(individuals), "group": "guild"}
    if kind == "leave":
        return event | {"who": draw(individuals)}
    if kind in ("enter", "disclose"):
        return event | {"who": draw(individuals if kind == "enter" else addressees), "text": draw(wordings)}
    return event | {
        "speaker": draw(st.sampled_from(DECLARED * 3 + NEWCOMERS)) if kind == "line" else None,
        "text": draw(wordings),
        "present": None if kind == "note" else draw(presences),
        "place": draw(st.sampled_from([None, "the chapel", "the river"])) if kind == "scene" else None,
        "date": draw(st.sampled_from([None, "dawn"])) if kind == "scene" else None,
        "duration": draw(st.sampled_from([None, 3_600, 86_400])) if kind == "time" else None,
    }


audiences = st.sampled_from(
    ["everyone", "owner", "author", ["Mira"], ["Tam"], ["Tam", "reader"], ["narrator"], ["#guild"]]
)
entries = st.fixed_dictionaries(
    {
        "id": st.sampled_from(["first", "second", "third", "fourth"]),
        "text": wordings,
        "owner": st.sampled_from(["Mira", "Tam"]),
        "known_by": audiences,
        "pinned": st.sampled_from([False, False, True]),
        "keys": st.sampled_from([[], [], ["ledger"], ["river"]]),
    }
)
sheet_titles = st.sampled_from(["appearance", "past"])
sheet_parts = st.none() | st.fixed_dictionaries({"text": wordings, "known_by": audiences})
