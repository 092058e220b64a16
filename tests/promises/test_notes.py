"""The five promises, for summaries, diaries and proposed facts."""

import re
import tempfile
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

import storyken
from tests.promises.echo import echo_model
from tests.promises.material import DECLARED, marks, picks
from tests.promises.minded import answers, changes, opened, openings, played, quick
from tests.promises.remains import folder_bytes
from tests.scripted import tagged, text_of

scripts = st.lists(changes.filter(lambda change: change[0] != "enchant"), min_size=3, max_size=4)


def noting_model():
    def note(label, prompt):
        lines = [line for line in tagged(prompt, "pages") if not line.startswith("(")] or tagged(prompt, "pages")
        quote = re.search(r"ledger is zq\d+x", " ".join(lines))
        return {"quote": quote[0] if quote else lines[0], "text": f"{label} {' '.join(sorted(marks(text_of(prompt))))}"}

    model = echo_model()
    model.answers |= {"diary": lambda p: note("Dear diary", p), "propose": lambda p: {"facts": [note("Proposed", p)]}}
    return model


def write_notes(story):
    """Mira's author approves and edits everything, Oren's rejects, and the others' leave it be."""
    for name in DECLARED:
        notes = story.notes(name)
        with suppress(storyken.InvalidInputError):  # they have seen nothing
            notes.regenerate_summary(extracts=name == "Oren")
        entries, facts = notes.diary.write(100).items, notes.proposals.propose(100).items
        for fact in facts if name in ("Mira", "Oren") else ():
            (notes.proposals.approve if name == "Mira" else notes.proposals.reject)(fact.id)
        if name == "Mira" and notes.summary():
            notes.edit_summary(notes.summary() + " Mine.")
            for entry in entries[:1]:
                notes.diary.update(entry.id, entry.text + " Mine.")


def noted(story, name):
    notes = story.notes(name)
    return notes.summary_info(), notes.diary.list(), notes.proposals.list(), answers(story, name)


@quick(6)
@given(openings, scripts)
def test_notes_hold_only_what_was_perceived_and_quote_it(opening, script):
    with played(noting_model(), "standard", opening, effort="off") as play:
        for change in script:
            write_notes(play.story)
            play.change(*change)
            for name in DECLARED:
                notes, (context, recalled, *_) = play.story.notes(name), answers(play.story, name)
                pending = notes.proposals.list(status="pending").items
                awake = [entry for entry in notes.diary.list().items if not entry.dormant]
                assert marks(repr([context, recalled, notes.summary(), pending, awake])) <= play.perceived(name)
                assert name == "Mira" or "Proposed" not in repr([context, recalled])
                assert all(f.evidence[0].quote in play.views(name)[f.evidence[0].event] for f in pending)


@quick(4)
@given(openings, scripts.map(lambda script: [change for change in script if change[0] != "fork"]))
def test_going_back_or_exporting_gives_the_same_notes_with_no_call(opening, script):
    model = noting_model()
    with played(model, "standard", opening, effort="off") as play, tempfile.TemporaryDirectory() as folder:
        story = play.story
        write_notes(story)
        revision, before = story.info().revision, [noted(story, name) for name in DECLARED]
        model.prompts.clear()
        for change in script:
            play.change(*change)
        story.restore(revision)
        assert [noted(story, name) for name in DECLARED] == before
        with opened(folder, model, effort="off") as other:
            copy = other.story(other.import_data(story.export()).story)
            assert [noted(copy, name) for name in DECLARED] == before
        assert model.prompts == []


@quick(5)
@given(openings, picks)
def test_a_purge_reaches_every_note_drawn_from_the_event(opening, pick):
    first = [("whisper", "Mira", "Oren", DECLARED), ("line", "Oren", "Mira", DECLARED)]
    with played(noting_model(), "standard", [*first, *opening], effort="off") as play:
        target = play.events[pick % 3]
        write_notes(play.story)
        write_notes(play.story.fork())
        play.story.purge(target["id"])
        assert not marks(repr(target)) & marks(folder_bytes(play.library.settings.folder).decode("latin-1"))


@quick(8)
@given(openings, st.lists(changes, min_size=4, max_size=6))
def test_looking_only_at_who_was_touched_misses_no_work(opening, script):
    model = echo_model()
    with played(model, "standard", [*opening, ("narration", "Mira", "Mira", [])]) as play:
        for change in script:
            play.story.work.wait()
            play.change(*change)
            with opened(play.library.settings.folder, model) as cold:
                assert play.story.work.status() == cold.story(play.story.id).work.status()
