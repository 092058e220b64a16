"""Thoughts, whispers and out-of-character remarks, in the usual ways of writing them, and who perceives each."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import storyken

PRONOUNS = {"Mira": "she", "Oren": "he", "Tam": "he", "Lys": "she"}
MARKED = re.compile(r"⟦([A-Z*]*)\|(.*?)⟧", re.DOTALL)
LINES = (Path(__file__).parent / "passages" / "private.txt").read_text(encoding="utf-8").splitlines()
PASSAGES = [line for line in LINES if line and not line.startswith("#")]


@pytest.fixture(scope="module")
def tell(tmp_path_factory):
    """Tells one passage in an otherwise empty story, and gives what each of those asked for then knows of it."""
    with storyken.open(tmp_path_factory.mktemp("private"), embedder="none") as library:
        cast = [{"name": name, "pronouns": pronouns} for name, pronouns in PRONOUNS.items()]
        story = library.create_story(cast=cast, player="Tam")
        (opening,) = story.add([{"kind": "scene", "text": "The inn", "present": list(PRONOUNS)}])

        def tell(text, viewers, kind="line", present=tuple(PRONOUNS), **more):
            speaker = {"speaker": "Mira"} if kind == "line" else {}
            story.rewind(opening.id)
            story.add([{"kind": kind, "text": text, "present": list(present), **speaker, **more}])
            return {name: story.context(name).text for name in viewers}

        yield tell


def _squeezed(text):
    return " ".join(text.split())


@pytest.mark.parametrize("passage", PASSAGES, ids=lambda passage: MARKED.sub(r"\2", passage)[:50])
def test_each_part_of_a_passage_reaches_just_those_it_should(tell, passage):
    kind = "narration" if passage.startswith("N| ") else "line"
    present = ["Mira", "Oren"] if passage.startswith("2| ") else list(PRONOUNS)
    marked = re.sub(r"^[N2]\| ", "", passage).replace("¶", "\n")

    contexts = tell(MARKED.sub(r"\2", marked), present, kind, present)

    for initials, words in MARKED.findall(marked) or [("*", marked)]:
        reached = [name for name in present if _squeezed(words).strip("*,.") in _squeezed(contexts[name])]
        assert reached == [name for name in present if initials == "*" or name[0] in initials], words


def test_others_see_that_a_whisper_happened(tell):
    assert "Mira whispers to Oren." in tell("*whispers to Oren* The key is under the mat.", ["Lys"])["Lys"]


def test_the_reader_keeps_thoughts_and_whispers(tell):
    text = "*I can't trust him, she thought.* *whispers to Oren* Run."
    assert text in tell(text, ["reader"])["reader"]


@pytest.mark.parametrize(
    ("kind", "text", "heard", "unseen"),
    [
        ("line", "*draws a knife* All is well here.", "All is well here.", "knife"),
        ("line", "_draws a knife_ All is well here.", "All is well here.", "knife"),
        ("line", "[drawing a knife] All is well here.", "All is well here.", "knife"),
        ("line", "(grabs a knife) All is well (I promise).", "All is well (I promise).", "knife"),
        ("line", 'She draws a knife. "All is well," she says.', "All is well", "knife"),
        ("line", 'I draw a knife and say, "All is well."', "All is well", "knife"),
        ("line", '*She draws a knife. "All is well."*', "All is well", "knife"),
        ("line", '"All is *winks* well."', "well", "winks"),
        ("line", "All is well. *draws a knife", "All is well.", "knife"),
        ("line", 'I *really* liked "Dune" a lot. *yawns*', 'I *really* liked "Dune" a lot.', "yawns"),
        ("line", 'Gran always said, "Never run." So I walk.', "So I walk.", None),
        ("line", "He took the ledger.", "He took the ledger.", None),
        ("line", "Mira draws a knife from her boot.", None, "knife"),
        ("narration", 'Oren draws a knife. "All is well."', "All is well.", "knife"),
        ("narration", "A knife glints.\nOren: All is well. *grabs the knife*", "Oren: All is well.", "knife"),
    ],
)
def test_someone_who_only_hears_gets_the_speech_and_not_the_action(tell, kind, text, heard, unseen):
    context = tell(text, ["Lys"], kind, hearing=["Lys"])["Lys"]
    assert heard is None or heard in context
    assert unseen is None or unseen not in context


WORDS = ["the key", "Oren", "Lys,", "I", "she", "whispers to Lys", "she thought", "secretly hopes that", "Why?", "No."]
QUOTES = ['"', '"Run!"', "“", "'", "'so'"]
MARKS = ["*", "*nods*", "_", "`", "💭", "//", "(OOC: x)", "[Aside]", "Thoughts:", "/w Lys"]
SEALED = [
    ("<think>{}</think>", [*QUOTES, *MARKS, "\n", "\n\n", "(", "))", "<!--"]),
    ("<!-- {} -->", [*QUOTES, *MARKS, "\n", "<think>", "</think>"]),
    ("(OOC: {} )", [*QUOTES, *MARKS, "\n", "<think>"]),
    ("((so {} ))", [*QUOTES, *MARKS, "\n", "["]),
    ("\nOOC: so {}\n", [*QUOTES, *MARKS, "(", "<think>"]),
    ("[Inner thoughts: {}]", [*QUOTES, *MARKS, "("]),
    ("\nThoughts: so {}\n", [*QUOTES, *MARKS, "(("]),
    ("*thinks: {} so*", [*QUOTES, "`", "//", "(("]),
    ("\n/w Oren so {}\n", [*QUOTES, *MARKS, "(("]),
    ("\n*So {} so,* she thought.\n", QUOTES),
    ("\n*whispers to Oren* So {} so.\n", QUOTES),
    ('\n"So {} so," she whispers to Oren.\n', ["'so'"]),
]
AROUND = [
    "",
    "Good evening.",
    "*She pours the wine.*",
    '"Sit down," she says.',
    "She knows that it rains.",
    "*whispers to Tam* Wait.",
    "*She nods.* *I wonder.*",
]


@settings(derandomize=True, max_examples=120, deadline=None, database=None)
@given(st.data(), st.sampled_from(SEALED), st.sampled_from(AROUND), st.sampled_from(AROUND))
def test_what_others_perceive_does_not_depend_on_the_words_in_a_marked_private_part(tell, data, form, before, after):
    template, allowed = form
    kind = data.draw(st.sampled_from(["line", "narration"] if "*whispers" not in template else ["line"]))
    secret = " ".join(data.draw(st.lists(st.sampled_from(WORDS + allowed), min_size=1, max_size=8)))

    plain, other = (tell(f"{before} {template.format(words)} {after}", ["Lys", "Tam"], kind) for words in ("x", secret))

    assert plain == other


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.sampled_from([*WORDS, *QUOTES, *MARKS, *"([)]:,\n", "</think>", "é"]), max_size=14), st.booleans())
def test_any_jumble_of_marks_can_be_told(tell, pieces, spaced):
    assert "Well" in tell((" " * spaced).join(pieces) + "\n\nWell", ["Lys", "author"])["author"]
