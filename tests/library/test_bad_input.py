"""Bad input gets an error of storyken's own that names the field, and changes nothing."""

import pytest

import storyken
from storyken import limits
from tests.viewpoints import line

UNUSABLE = [5, ["a"], {"a": 1}, "a\0b", "a\ud800b", "a" * (limits.TEXT_CHARACTERS + 1)]
PLACES = {
    "event text": lambda library, story, bad: story.add({"text": bad}),
    "event id": lambda library, story, bad: story.add(line("Mira", id=bad)),
    "speaker": lambda library, story, bad: story.add(line(bad)),
    "present": lambda library, story, bad: story.add(line("Mira", [bad])),
    "place": lambda library, story, bad: story.add({"kind": "scene", "place": bad}),
    "before": lambda library, story, bad: story.add(line("Mira"), before=bad),
    "after": lambda library, story, bad: story.add(line("Mira"), after=bad),
    "revised event": lambda library, story, bad: story.revise(bad, "New."),
    "revised text": lambda library, story, bad: story.revise("a", bad),
    "retract": lambda library, story, bad: story.retract(bad),
    "rewind": lambda library, story, bad: story.rewind(bad),
    "purge": lambda library, story, bad: story.purge(bad),
    "restore": lambda library, story, bad: story.restore(bad),
    "event": lambda library, story, bad: story.event(bad),
    "events after": lambda library, story, bad: story.events(bad),
    "events as of": lambda library, story, bad: story.events(as_of=bad),
    "info as of": lambda library, story, bad: story.info(as_of=bad),
    "recall viewer": lambda library, story, bad: story.recall(bad, "key"),
    "recall query": lambda library, story, bad: story.recall("Mira", bad),
    "recall as of": lambda library, story, bad: story.recall("Mira", "key", as_of=bad),
    "context message": lambda library, story, bad: story.context("Mira", bad),
    "context speaker": lambda library, story, bad: story.context("Mira", "Hello.", speaker=bad),
    "context as of": lambda library, story, bad: story.context("Mira", as_of=bad),
    "fork at": lambda library, story, bad: story.fork(bad),
    "fork id": lambda library, story, bad: story.fork(id=bad),
    "fork checkpoint": lambda library, story, bad: story.fork(checkpoint=bad),
    "checkpoint": lambda library, story, bad: story.checkpoints.save(bad),
    "title": lambda library, story, bad: story.update(title=bad, shared_history=True),
    "player": lambda library, story, bad: story.update(player=bad),
    "character": lambda library, story, bad: story.characters.add(bad),
    "character key": lambda library, story, bad: story.characters.get(bad),
    "sheet title": lambda library, story, bad: story.characters.update("Mira", sheet={_key(bad): "Tall."}),
    "sheet text": lambda library, story, bad: story.characters.update("Mira", sheet={"past": bad}),
    "entry": lambda library, story, bad: story.entries.add(bad),
    "entry key": lambda library, story, bad: story.entries.remove(bad),
    "entry keys": lambda library, story, bad: story.entries.add("Lore.", keys=[bad]),
    "known by": lambda library, story, bad: story.entries.add("Lore.", known_by=[bad]),
    "story": lambda library, story, bad: library.story(bad),
    "story by id": lambda library, story, bad: library.story_by_id(bad).info(),
    "new story id": lambda library, story, bad: library.create_story(id=bad),
    "new story world": lambda library, story, bad: library.create_story(world=bad),
    "cast": lambda library, story, bad: library.create_story(cast=[bad]),
    "world by id": lambda library, story, bad: library.world_by_id(bad).info(),
    "world name": lambda library, story, bad: library.create_world(bad),
}


def _key(value):
    return tuple(value) if isinstance(value, list | dict) else value


@pytest.fixture
def story(library):
    story = library.create_story(cast=["Mira"], entries=[{"title": "Mill", "text": "Old."}])
    story.add(line("Mira", id="a"))
    return story


@pytest.mark.parametrize("place", PLACES)
def test_an_unusable_value_is_refused_in_a_short_printable_message(library, story, place):
    before = library.stories(), library.worlds()
    for bad in UNUSABLE:
        with pytest.raises((storyken.InvalidInputError, storyken.NotFoundError)) as refusal:
            PLACES[place](library, story, bad)
        assert len(str(refusal.value).encode()) < 500
    assert (library.stories(), library.worlds()) == before


@pytest.mark.parametrize(
    ("event", "message"),
    [
        ({"text": "Hm.", "present": "Mira"}, r"events\[1\]\.present"),
        ({"text": "Hm.", "presnt": ["Mira"]}, "presnt: is not a known field"),
        ({"text": "Hm.", "kind": "thought"}, "'line', 'narration'"),
        ({"text": "Hm.", "kind": "line"}, "needs a speaker"),
        ({"text": " \n"}, "text is empty"),
        ({"text": "Hm.", "place": "Mill"}, "has no place"),
        ({"kind": "scene", "speaker": "Mira"}, "no speaker"),
        ({"text": "Hm.", "id": "a/b"}, "web address"),
        ({"text": "H\0m."}, "NUL"),
        ("Mira: Hm.", r"events\[1\]"),
    ],
)
def test_a_bad_event_is_named_with_what_is_wrong(story, event, message):
    with pytest.raises(storyken.InvalidInputError, match=message):
        story.add([line("Mira"), event])


def test_a_string_is_never_read_as_a_list_of_letters(library, story):
    for attempt in (
        lambda: library.create_story(cast="Mira"),
        lambda: story.add("Hello."),
        lambda: story.revise("a", present="Mira"),
        lambda: story.characters.extend("Oren"),
        lambda: story.characters.add("Oren", aliases="Fox"),
        lambda: story.entries.add("Lore.", keys="mill"),
    ):
        with pytest.raises(storyken.InvalidInputError, match=r"valid (list|tuple)"):
            attempt()


@pytest.mark.parametrize(
    "event", [{"text": "a" * (limits.TEXT_CHARACTERS + 1)}, line("Mira", ["Mira"] * (limits.LIST_ITEMS + 1))]
)
def test_input_past_a_limit_is_too_large(story, event):
    with pytest.raises(storyken.TooLargeError, match="at most"):
        story.add(event)


def test_a_full_story_takes_no_more_events_but_can_still_be_edited(story, monkeypatch):
    monkeypatch.setattr(limits, "EVENTS_PER_STORY", 1)
    with pytest.raises(storyken.TooLargeError):
        story.add(line("Mira"))
    assert story.revise("a", "Edited.").event.text == "Edited."


@pytest.mark.parametrize("numbers", [{"budget": 199}, {"budget": "many"}, {"turns": -1}, {"moments": 10**30}])
def test_a_number_out_of_range_is_named(story, numbers):
    with pytest.raises(storyken.InvalidInputError, match=next(iter(numbers))):
        story.context("Mira", **numbers)
