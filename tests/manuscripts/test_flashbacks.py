import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from storyken import InvalidInputError
from tests.manuscripts.books import TEXT, find, imported
from tests.promises.answers import told

CAST = ["Mira", "Oren", "Bram"]


def line(event, text, *present):
    return {"id": event, "speaker": present[0], "text": text, "present": present}


@pytest.fixture
def story(library):
    story = library.create_story(cast=[{"id": name.lower(), "name": name} for name in CAST])
    story.add(
        [
            {"id": "mill", "kind": "scene", "text": "The mill"},
            line("ledger", "The ledger is in the well.", "Mira", "Oren"),
            {"id": "ford", "kind": "scene", "text": "The ford"},
            line("boat", "The boat is sunk.", "Mira", "Oren"),
            {"id": "school", "kind": "scene", "text": "The school", "flashback": True},
            {"kind": "time", "duration": "three days", "present": ["Mira", "Bram"]},
            line("oath", "We swore on the slate.", "Mira", "Bram"),
        ]
    )
    return story


def back_to_the_present(story):
    story.add([{"kind": "scene", "text": "The inn"}, line("ale", "More ale.", "Oren")])


def test_in_a_flashback_a_character_has_nothing_that_happens_later_and_the_reader_has_all(story):
    assert "slate" in story.context("Mira").text
    assert "well" not in story.context("Mira", "Where is the ledger?").text
    assert "well" in story.context("reader").text
    back_to_the_present(story)
    assert all(word in story.context("Mira").text for word in ("well", "slate"))


def test_a_flashback_can_be_moved_and_unmarked(story):
    assert story.manuscript.mark_flashback("oath", "ford").event.flashback == "ford"
    text = story.context("Mira").text
    assert ("well" in text, "sunk" in text) == (True, False)
    assert story.manuscript.mark_flashback("school", False).event.flashback is None
    assert "sunk" in story.context("Mira").text


def test_a_flashback_does_not_move_the_clock(story):
    assert story.info().elapsed == 0
    story.manuscript.mark_flashback("school", None)
    assert story.info().elapsed == 3 * 86_400
    story.undo()
    assert story.info().elapsed == 0


def test_a_flashback_does_not_pass_for_the_present(story):
    back_to_the_present(story)
    mira, oren = story.context("Mira").text, story.context("Oren").text
    assert mira.index("in a flashback") < mira.index("slate") < mira.index("flashback ends")
    assert "With you: Bram" not in mira
    story.rewind("boat")
    back_to_the_present(story)
    assert story.context("Oren").text == oren  # he was not away while others remembered


def test_controls_apply_in_story_time(library):
    story = library.create_story(cast=CAST, entries=[{"text": "It is plum.", "known_by": ["#Guild"], "pinned": True}])
    story.add(
        [
            {"kind": "quit", "who": "Mira", "group": "Guild"},
            {"kind": "scene", "flashback": True},
            {"kind": "join", "who": "Mira", "group": "Guild"},
        ]
    )
    assert "plum" in story.context("Mira").text
    back_to_the_present(story)
    assert "plum" not in story.context("Mira").text


def test_a_flashback_must_be_a_scene_and_name_an_earlier_event(story):
    for event in ({"kind": "scene", "flashback": "nowhere"}, {"text": "Rain.", "flashback": True}):
        with pytest.raises(InvalidInputError, match="flashback"):
            story.add([event])
    with pytest.raises(InvalidInputError, match="no earlier event"):
        story.manuscript.mark_flashback("ford", "oath")


def test_an_export_keeps_a_flashback_and_refuses_one_that_is_no_scene(library, story):
    assert imported(library, story.export())[0].event("school").flashback == "start"
    document = json.loads(story.export())
    document["story"]["records"][-1]["event"]["flashback"] = "start"
    with pytest.raises(InvalidInputError, match="has no flashback"):
        imported(library, json.dumps(document))


@pytest.mark.parametrize("marker", ["<!-- flashback -->", "[Flashback]", "%% flashback: before chapter 1 %%"])
@pytest.mark.parametrize("name", ["book.txt", "book.md"])
def test_a_manuscript_marks_its_own_flashbacks_and_can_take_the_mark_away(library, marker, name):
    story, _ = imported(library, TEXT.replace("The Chapel\n", f"The Chapel\n{marker}\n"), name)
    assert find(story, "Chapter 2").flashback == (find(story, "Chapter 1").id if "1" in marker else "start")
    assert "ford was up" not in story.context("Mira").text
    imported(library, TEXT, name, into=story)
    assert "ford was up" in story.context("Mira").text


def test_a_mark_made_in_the_story_outlives_a_new_draft(library):
    story, _ = imported(library)
    story.manuscript.mark_flashback(find(story, "under the font").id)
    imported(library, TEXT.replace("The Chapel", "The Font"), into=story)
    assert find(story, "The Font").flashback == "start"


def test_a_marker_must_name_an_earlier_chapter(library):
    with pytest.raises(InvalidInputError, match=r"book.txt:1 names no earlier chapter"):
        imported(library, "<!-- flashback: before chapter 2 -->\n" + TEXT)


companies = st.lists(st.sampled_from(CAST), min_size=1, unique=True)
scenes = st.tuples(st.none() | st.integers(-1, 5), st.lists(companies, min_size=1, max_size=3))


@settings(max_examples=30, deadline=None, derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(scenes, min_size=2, max_size=6), st.data())
def test_nothing_unperceived_or_yet_to_happen_changes_what_a_character_is_told(library, plan, data):
    events, order, earliest = [], [], []
    for number, (before, lines) in enumerate(plan):
        anchor = None if before is None else "start" if not 0 <= before < number else f"s{before}"
        own = [{"id": f"s{number}", "kind": "scene", "text": f"Place {number}", "flashback": anchor}]
        own += [line(f"l{number}-{at}", f"The ledger, mark{number}x{at}.", *who) for at, who in enumerate(lines)]
        events += own
        if anchor == "start":
            holder, at = earliest, len(earliest)
        else:
            holder = earliest if anchor in earliest else order
            at = holder.index(anchor) if anchor else len(holder)
        holder[at:at] = [event["id"] for event in own]
    story = library.create_story(cast=CAST)
    story.add(events)
    order, lines = earliest + order, [event for event in events if "speaker" in event]
    viewer, now = data.draw(st.sampled_from(CAST)), data.draw(st.sampled_from(lines))
    happened = set(order[: order.index(now["id"]) + 1])
    known = [e for e in lines[: lines.index(now) + 1] if e["id"] in happened and viewer in e["present"]]

    context = story.context(viewer, budget=100_000, turns=1_000, as_of=now["id"]).text
    assert [event for event in lines if event["text"] in context] == known
    before = told(story, viewer, now["id"])
    for event in lines:
        if event not in known:
            story.revise(event["id"], "The ledger and the lantern are under the chapel.")
    assert told(story, viewer, now["id"]) == before
