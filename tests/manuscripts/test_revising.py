import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from storyken import ConflictError
from tests.manuscripts.books import CHAPTERS, EXPECTED, TEXT, find, imported, told


def records(story):
    return sum("event" in record for record in json.loads(story.export())["story"]["records"])


def test_the_same_file_again_changes_nothing(library):
    story, _ = imported(library)
    before = story.export()
    changes = imported(library, into=story)[1].manuscript.changes
    assert (changes.added, changes.edited, changes.removed, changes.unchanged) == ([], [], [], len(EXPECTED))
    assert story.export() == before


def test_a_line_at_the_top_moves_every_location_and_rewrites_no_event(library):
    story, _ = imported(library)
    event, count = find(story, "Nobody will").id, records(story)
    imported(library, "\n" + TEXT, into=story)
    assert story.manuscript.locate(event).line == 16
    assert records(story) == count
    story.undo()
    assert story.manuscript.locate(event).line == 15


def test_an_edited_paragraph_keeps_its_id_and_the_authors_work_in_one_revision(library):
    story, _ = imported(library)
    secret, late = find(story, "under the font").id, find(story, "You are late").id
    story.correct(secret, add=["Oren"])
    story.add([{"id": "rule", "kind": "never_learn", "who": "Bram", "events": [secret]}], after=secret)
    before = story.events()
    draft = TEXT.replace("under the font", "under the altar").replace("“You are late, Oren,” said Mira.\n\n", "")
    changes = imported(library, draft + "\nThe bell rang.\n", "second draft.txt", into=story)[1].manuscript.changes
    assert (changes.edited, changes.removed, changes.added) == ([secret], [late], [story.events()[-1].id])
    assert story.events(after=secret)[0].id == "rule"
    assert "under the altar" in story.context("Oren").text
    assert "under the altar" not in story.context("Bram").text
    story.undo()
    assert story.events() == before


def test_a_moved_chapter_keeps_its_ids(library):
    story, _ = imported(library)
    ids = {event.text: event.id for event in story.events()}
    swapped = "\n\n".join(text for title in reversed(CHAPTERS) for text in (title, *CHAPTERS[title]))
    changes = imported(library, swapped, into=story)[1].manuscript.changes
    assert {event.text: event.id for event in story.events()} == ids
    assert len(changes.moved) == 4
    assert told(imported(library, story.export())[0]) == told(story)


def test_another_file_goes_on_from_the_first_and_each_is_revised_alone(library):
    story, _ = imported(library)
    imported(library, "Chapter 3\n\n“Snow,” said Oren.", "three.txt", into=story)
    imported(library, TEXT + "\nThe bell rang.", into=story)
    assert [text for _, text in told(story)[-3:]] == ["The bell rang.", "Chapter 3", "“Snow,” said Oren."]
    assert [chapter.file for chapter in story.manuscript.chapters()] == ["book.txt", "book.txt", "three.txt"]


def test_someone_whom_the_author_removed_is_not_proposed_again(library):
    story, _ = imported(library)
    story.characters.remove("Bram")
    _, result = imported(library, TEXT + "\n“Wait,” said Ada. She ran.", into=story)
    assert [character.name for character in result.manuscript.characters] == ["Ada"]


def test_update_finds_the_earlier_draft_but_not_a_namesake_or_a_fork(library):
    story, _ = imported(library)
    story.fork()
    assert imported(library, TEXT + "\nThe bell rang.", update=True)[0].id == story.id
    assert told(story)[-1][1] == "The bell rang."
    assert imported(library, "“Snow,” said Ada.", update=True)[0].id != story.id
    imported(library)
    with pytest.raises(ConflictError, match="Several stories"):
        imported(library, update=True)


def test_locations_survive_an_export_and_hold_nothing_of_a_purged_paragraph(library):
    story, _ = imported(library)
    secret, last = find(story, "under the font").id, find(story, "Nobody will").id
    story.purge(secret)
    assert b"under the font" not in story.export()
    copy, _ = imported(library, story.export())
    assert (copy.manuscript.locate(secret), copy.manuscript.locate(last)) == (None, ("book.txt", 15))


drafts = st.lists(st.sampled_from([*(text for _, text in EXPECTED), "* * *", "“Yes.”", "Oren left."]), max_size=14)


@settings(max_examples=25, deadline=None, derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(drafts, drafts)
def test_a_revised_story_reads_as_a_fresh_import_and_undoes_exactly(library, first, second):
    def read(draft, **options):
        text = "\n\n".join(["It rained.", *draft, "It stopped."])
        return imported(library, text, format="text", cast=["Mira Vale", "Oren", "Bram"], **options)[0]

    def answers(story):
        return [(e.kind, e.text, e.present, story.manuscript.place(e.id)) for e in story.events()]

    story = read(first)
    before, revision = story.events(), story.info().revision
    read(second, into=story)
    assert answers(story) == answers(read(second))
    assert story.info().revision <= revision + 1
    if story.info().revision > revision:
        story.undo()
    assert story.events() == before
