"""The second promise with presence and private parts read from the text, where an edit bears on its neighbours."""

from itertools import count, groupby
from operator import itemgetter
from tempfile import TemporaryDirectory

from hypothesis import given
from hypothesis import strategies as st

import storyken
from tests.promises.answers import shown, told
from tests.promises.machine import picked, searching
from tests.promises.material import picks

NAMES = ("Mira", "Oren", "Tam")
LINES = (
    "The ledger is under the chapel.",
    "What about the lantern, {}?",
    "Goodbye, {}.",
    "I have to go. See you tomorrow.",
    "Hello, {}!",
    "*leaves the room*",
    "*falls asleep*",
    '*whispers to {}* "The silver is by the river."',
    "<think>I hid the key.</think>",
)
NARRATIONS = ("{} left the room.", "{} walked in.", '"It burned," said {}.', "Rain fell.", "Meanwhile, {} sat alone.")

names = st.sampled_from(NAMES)
lines = st.builds(
    lambda speaker, text, other: {"kind": "line", "speaker": speaker, "text": text.format(other)},
    st.sampled_from([*NAMES, *NAMES, "Bram"]),
    st.sampled_from(LINES),
    names,
)
narrations = st.builds(
    lambda text, who: {"kind": "narration", "text": text.format(who)}, st.sampled_from(NARRATIONS), names
)
others = st.sampled_from(
    [
        {"kind": "scene", "text": "The mill"},
        {"kind": "time", "text": "Two days later"},
        {"kind": "note", "text": "Slower."},
        {"kind": "enter", "who": "Oren", "text": "You are cold."},
        {"kind": "leave", "who": "Mira"},
    ]
)
batches = st.lists(st.one_of(lines, lines, narrations, others), min_size=1, max_size=7)
actions = st.sampled_from(["add", "reword", "state", "retract", "rewind", "fork", "restore", "reopen", "import"])


def create(library, cast):
    return library.create_story(cast=[{"id": name.lower(), "name": name} for name in cast], player="Tam")


def retold(library, cast, events):
    story = create(library, cast)
    for _, batch in groupby(events, itemgetter(0)):
        story.add([event for _, event in batch])
    return story


def answers(story, viewer, as_of=None):
    return shown(story, as_of), told(story, viewer, as_of, receipts=True)


@searching(25)
@given(st.lists(batches, min_size=2, max_size=4), st.lists(st.tuples(actions, picks, batches), min_size=4, max_size=8))
def test_an_edited_story_places_people_as_one_told_the_survivors_in_the_same_batches(opening, steps):
    with TemporaryDirectory() as folder, storyken.open(folder, embedder="none") as library:
        story, numbers, events, states = create(library, NAMES), count(), [], {}
        for action, pick, batch in [*(("add", 0, batch) for batch in opening), *steps]:
            states[story.info().revision] = events
            at = pick % len(events) if events else None
            if action == "add" or at is None:
                number = next(numbers)
                new = [event | {"id": f"e{next(numbers)}"} for event in batch]
                story.add(new)
                events = [*events, *((number, event) for event in new)]
            elif action in ("reword", "state") and events[at][1]["kind"] in ("line", "narration"):
                number, old = events[at]
                text = picked(LINES if old["kind"] == "line" else NARRATIONS, len(batch) + pick).format(
                    picked(NAMES, pick)
                )
                changes = {"text": text} if action == "reword" else {"present": [picked(NAMES, pick)]}
                story.revise(old["id"], **changes)
                events = [*events[:at], (number, old | changes), *events[at + 1 :]]
            elif action == "retract":
                story.retract(events[at][1]["id"])
                events = events[:at] + events[at + 1 :]
            elif action == "rewind":
                then = answers(story, "narrator", events[at][1]["id"])
                story.rewind(events[at][1]["id"])
                events = events[: at + 1]
                assert answers(story, "narrator") == then
            elif action == "fork":
                story, events, states = story.fork(at=events[at][1]["id"]), events[: at + 1], {}
            elif action == "restore":
                revision, events = picked(states.items(), pick)
                story.restore(revision)
            elif action == "reopen":
                with storyken.open(folder, embedder="none") as again:
                    assert shown(again.story(story.id)) == shown(story)
            elif action == "import":
                exported = story.export()
                story.delete()
                story = library.story(library.import_data(exported).story)
            viewer = picked(NAMES, pick)
            assert answers(story, viewer) == answers(retold(library, NAMES, events), viewer)
