import json
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import storyken
from storyken import InvalidInputError, StorykenError
from tests.embedders import HashEmbedder

PEOPLE = ["Mira", "Oren", "Bram"]


@pytest.fixture
def story(library):
    """Records: 1 the options, 2 and 3 the cast, 4 and 5 the events, 6 the revised first event."""
    story = library.create_story("Inn", cast=["Mira", "Oren"])
    story.add(
        [
            {"id": "a", "speaker": "Mira", "text": "The ledger is in the well.", "present": ["Mira"]},
            {"id": "b", "speaker": "Oren", "text": "Good evening.", "present": ["Mira"]},
        ]
    )
    story.checkpoints.save("start")
    story.revise("a", "The ledger is under the chapel.")
    return story


def vale(library):
    mira = {"name": "Mira", "aliases": ["Wren"], "sheet": {"appearance": "Tall.", "past": "A smuggler."}}
    tide = {"text": "The tide hides the ledger.", "owner": "Mira", "known_by": "everyone", "pinned": True}
    return library.create_world("Vale", characters=[mira, "Oren"], entries=[tide])


def answers(story):
    info = replace(story.info(), forked_from=None)
    viewers = [*info.cast, "reader", "author"]
    reads = [(story.context(v, "Where is the ledger?").text, story.recall(v, "ledger").hits) for v in viewers]
    return info, story.events(), story.checkpoints.list(), story.characters.list(), story.entries.list(), reads


def act(story, step, number, words):
    ids = [event.id for event in story.events()] or ["none"]
    event, person = ids[number % len(ids)], PEOPLE[number % 3]
    line = {
        "id": f"e{number}",
        "speaker": person,
        "text": f"ledger {words}",
        "present": [None, [], PEOPLE][number // 3],
    }
    match step:
        case "add":
            story.add([line, {"kind": ["scene", "note", "narration"][number % 3], "text": f"Rain {words}"}])
        case "insert":
            story.add(line, before=event)
        case "revise":
            story.revise(event, line["text"], line["present"])
        case "retract" | "rewind" | "purge":
            getattr(story, step)(event)
        case "undo" | "sync":
            getattr(story, step)()
        case "restore":
            story.restore(number + 1)
        case "checkpoint":
            story.checkpoints.save(f"save {number}")
        case "entry":
            story.entries.add(f"ledger {words}", known_by=[person])
        case "sheet":
            story.characters.update(person, sheet={"mood": f"Grim {words}"})
        case "remove":
            story.characters.remove(person)
        case "options":
            story.update(follow=number % 2 == 0, player=person)
        case "fork":
            return story.fork(event)
    return story


STEPS = "add add insert revise retract rewind purge undo sync restore checkpoint entry sheet remove options fork"
WORDS = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=6)


@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.sampled_from(STEPS.split()), st.integers(0, 8), WORDS), min_size=6, max_size=14))
def test_any_story_answers_the_same_after_a_round_trip(steps):
    with (
        TemporaryDirectory() as folder,
        storyken.open(f"{folder}/here", embedder=HashEmbedder()) as here,
        storyken.open(f"{folder}/there", embedder=HashEmbedder()) as there,
    ):
        story = act(here.create_story(world=vale(here)), "add", 0, "")
        for step in steps:
            with suppress(StorykenError):
                story = act(story, *step)
        copy = there.story(there.import_data(story.export()).story)
        assert copy.export() == story.export()
        assert (answers(copy), copy.history()) == (answers(story), story.history())
        for either in (story, copy):
            with suppress(storyken.ConflictError):
                either.undo()
            either.add({"id": "late", "text": "Dawn."})
        for revision in range(1, story.info().revision + 1):
            assert copy.restore(revision) == story.restore(revision)
            assert (copy.events(), copy.entries.list()) == (story.events(), story.entries.list())


def test_an_export_is_readable_json(story):
    document = json.loads(story.export())
    assert (document["format"], document["version"]) == ("storyken", 3)
    assert document["story"]["records"][1]["character"]["name"] == "Mira"
    assert document["story"]["records"][-1]["event"]["text"] == "The ledger is under the chapel."


def test_an_export_holds_nothing_of_another_fork(story):
    fork = story.fork()
    story.add({"text": "Only in the first."})
    fork.add({"text": "Only in the second."})
    assert b"first" not in fork.export()
    assert b"in the well" not in fork.export()
    assert b"second" not in story.export()


def test_a_purged_event_stays_gone_and_its_place_is_not_reused(story, elsewhere):
    story.purge("a")
    assert b"ledger" not in story.export()
    copy = elsewhere.story(elsewhere.import_data(story.export()).story)
    copy.add({"text": "Dawn."})
    copy.restore(3)
    assert [event.id for event in copy.events()] == ["b"]


def test_a_taken_id_is_replaced_and_reported(library, story):
    result = library.import_data(story.export(), title="Inn again", player="Oren")
    assert result.story != story.id
    assert result.story in result.warnings[0]
    assert (result.title, library.story(result.story).info().player) == ("Inn again", "Oren")
    library.story(result.story).purge("a")
    assert len(story.events()) == 2


def test_a_world_makes_the_trip(library, elsewhere):
    world = vale(library)
    result = elsewhere.import_data(world.export())
    assert (result.story, result.world, result.cast, result.warnings) == (None, world.id, ["Mira", "Oren"], [])
    assert elsewhere.world("Vale").export() == world.export()
    assert elsewhere.import_data(world.export()).world != world.id


def test_a_story_goes_on_following_its_world(library, elsewhere):
    world = vale(library)
    data = library.create_story(world=world, follow=True).export()
    copy = elsewhere.story(elsewhere.import_data(data).story)
    assert copy.info().cast == ["Mira", "Oren"]
    elsewhere.world(world.id).characters.add("Bram")
    assert copy.info().cast == ["Mira", "Oren", "Bram"]
    assert "differs" in elsewhere.import_data(data).warnings[0]
    assert len(elsewhere.worlds()) == 1


def test_worlds_go_in_before_the_stories_that_follow_them(library, elsewhere, tmp_path):
    world = vale(library)
    paths = [tmp_path / "story.json", tmp_path / "world.json"]
    paths[0].write_bytes(library.create_story(world=world, follow=True).export())
    paths[1].write_bytes(world.export())
    assert [(result.world, result.warnings) for result in elsewhere.import_files(paths)] == [(world.id, [])] * 2


def test_a_newer_version_is_refused(library):
    with pytest.raises(InvalidInputError, match="Upgrade storyken"):
        library.import_data(b'{"format": "storyken", "version": 4, "saga": {}}')


def test_an_export_that_was_cut_short_is_refused(library, story):
    with pytest.raises(InvalidInputError, match="cut short"):
        library.import_data(story.export()[:-4])


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("changes.1.splices.0.records", "1-999999999999", "more than"),
        ("changes.1.splices.0.records", "4-9", "records 4-9 is missing"),
        ("changes.1.splices.0.records", "5-4", "is missing"),
        ("changes.1.splices.0.records", "4;5", "must be runs"),
        ("changes.1.splices.0.records", "4,4", "'a' would stand twice"),
        ("changes.1.splices.0.records", "4", "no change lists record 5"),
        ("changes.1.splices.0.records", "2", "does not belong on the events track"),
        ("changes.0.splices.0.records", "1-4", "does not belong on the setting track"),
        ("changes.0.splices.0.records", "2-3,1", "options must come first"),
        ("changes.0.splices.0.records", "1-3,1", "options would stand twice"),
        ("changes.2.splices.0.stop", 0, "'a' would stand twice"),
        ("changes.2.splices.0.stop", 3, "outside the events track"),
        ("changes.2.splices.0.start", -1, "start"),
        ("changes.2.returns_to", 3, "earlier revision"),
        ("changes.2.revision", 4, "where revision 3 should"),
        ("changes.2.made", "yesterday", "date and time"),
        ("checkpoints.0.revision", 9, "'start' names a revision"),
        ("purged", [5], "number 5 is used twice"),
        ("records.5.event.id", "c", "versions of one event"),
        ("records.5.origin", 2, "versions of one event"),
        ("records.4.event.id", "a", "'a' would stand twice"),
        ("records.4.event.text", " ", "text is empty"),
        ("records.4.event.presnet", [], "presnet: is not a known field"),
        ("records.4.event.name", "@author", "reserved"),
        ("records.4.options", {}, "exactly one of"),
        ("records.4.number", 10**30, "number"),
        ("records.1.character.id", "@author", "reserved"),
        ("records.1.character", "Mira", "needs an id"),
    ],
)
def test_a_damaged_export_is_refused_with_the_cause(story, elsewhere, path, value, cause):
    document = json.loads(story.export())
    *steps, last = [int(step) if step.isdigit() else step for step in path.split(".")]
    holder = document["story"]
    for step in steps:
        holder = holder[step]
    holder[last] = value
    with pytest.raises(InvalidInputError, match=f"damaged.*{cause}"):
        elsewhere.import_data(json.dumps(document).encode())
    assert elsewhere.stories() == []


def test_the_last_revision_cannot_hold_a_purged_record(story, elsewhere):
    document = json.loads(story.export())
    document["story"]["purged"] = [document["story"]["records"].pop(4)["number"]]
    with pytest.raises(InvalidInputError, match="still holds the purged record 5"):
        elsewhere.import_data(json.dumps(document).encode())


def test_the_examples_in_the_manual_can_be_imported(library):
    manual = (Path(__file__).parents[2] / "docs" / "formats.md").read_text(encoding="utf-8")
    results = [library.import_data(text.encode()) for text in re.findall(r"```(?:text|json)\n(.*?)```", manual, re.S)]
    assert [(r.format, r.events, r.warnings) for r in results] == [
        ("transcript", 4, []),
        ("jsonl", 3, []),
        ("storyken", 1, []),
    ]
