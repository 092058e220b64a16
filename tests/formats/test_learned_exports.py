"""What models wrote goes out with a story and comes back, or is refused."""

import json
from contextlib import suppress

import pytest

import storyken
from storyken import InvalidInputError, StorykenError
from tests.scripted import ScriptedModel, memory, spoken, tagged

KINDS = ["lesson", "chapter", "recap", "view", "forgetting"]
POTION = "The potion wipes her mind of it."


def learn(prompt):
    lines = [spoken(line) for line in tagged(prompt, "pages") if not line.startswith("(")]
    return {
        "memories": [memory(lines[0])],
        "plans": [{"quote": lines[-1], "plan": f"I will see to it: {lines[-1]}"}],
        "finished": [{"quote": lines[0], "plan": 1, "outcome": "done"}],
        "forgot": [{"quote": POTION, "what": "the key"}] * (POTION in lines),
    }


@pytest.fixture
def story(minded, model):
    model.answers |= {"learn": learn, "forget": {"happens": "a memory is erased", "lost": [1]}}
    story = minded.create_story(cast=[{"name": "Mira", "traits": {"neuroticism": 2}}, "Oren"])
    story.memories.add(character="Mira", body="I grew up by the sea.")

    def say(*texts):
        story.add([{"id": text[-6:], "speaker": "Oren", "text": text, "present": ["Mira"]} for text in texts])

    say("The key is in the well.", POTION, "The ledger is under the chapel.")
    story.minds.sleep()
    say("We ride for the ford at dawn.", "The ledger is at the mill now.")
    story.minds.sleep()
    story.update(mode="perspectives", fading=False)
    say("The bridge is down.", "Then we swim across.")
    story.views.write("cross.", "Mira", "Oren mutters about swimming.")
    story.minds.learn()
    return story


def answers(story):
    viewers = ["Mira", "Oren", "narrator"]
    reads = [(story.context(v, "Where is the ledger?").text, story.recall(v, "ledger").hits) for v in viewers]
    return reads, story.memories.list(), story.minds.get("Mira"), story.views.of(" down."), story.views.of("cross.")


def test_minds_and_views_make_the_trip_with_no_model_call(story, tmp_path, embedder):
    first = story.memories.list("Mira")[-1]
    story.memories.update(first.id, importance=5)
    story.minds.learn()
    assert {result["kind"] for result in json.loads(story.export())["story"]["learned"]} == set(KINDS)
    idle = ScriptedModel()
    with storyken.open(tmp_path / "there", embedder=embedder, model=idle, background=False) as there:
        copy = there.story(there.import_data(story.export()).story)
        copy.minds.learn()
        assert answers(copy) == answers(story)
        assert copy.export() == story.export()
    assert {memory.origin for memory in story.memories} == {"written", "learned", "edited"}
    assert idle.prompts == []


def test_a_purge_reaches_what_was_learned_before_the_trip(story, minded):
    copy = minded.story(minded.import_data(story.export()).story)
    copy.purge("hapel.")
    assert b"under the chapel" not in copy.export()


def put(holder, path, value):
    *steps, last = path
    for step in steps:
        holder = holder[step]
    holder[last] = value


DAMAGE = [
    ("lesson", "body.writes.0.view", 99, "outside the"),
    ("lesson", "body.writes.0.view", -1, "view"),
    ("lesson", "body.suspicions", [{"view": 99, "quote": "q", "what": ""}], "outside the"),
    ("lesson", "body.closings", [{"view": 9, "quote": "q", "plan": "p", "wording": "", "status": "done"}], "outside"),
    ("lesson", "body.writes.0.memory.kind", "forgot", "a lesson cannot give"),
    ("lesson", "body.writes.0.memory.character", "someone", "more than one character"),
    ("lesson", "body.covers", [], "covers"),
    ("lesson", "body.covers.0.0", "other", "different events"),
    ("lesson", "body.read", lambda result: [result["number"]], "not an earlier result"),
    ("lesson", "body.read", [10**6], "not an earlier result"),
    ("lesson", "sources", "", "different events"),
    ("lesson", "sources", "1", "not events of the story"),
    ("lesson", "sources", "1-999999999999", "not events of the story"),
    ("lesson", "kind", "recap", "not a known field|required"),
    ("lesson", "kind", "dream", "kind"),
    ("recap", "number", 1, "used twice"),
    ("recap", "body.read", [], "`read` is empty"),
    ("recap", "body.read", lambda result: [result["number"] + 1], "not an earlier result"),
    ("view", "sources", "", "needs sources"),
    ("view", "body.text", " ", "blank"),
    ("forgetting", "body.lost.0.0", "other", "lack an event"),
]


def test_a_damaged_result_is_refused_with_the_cause(story, elsewhere):
    data = story.export()
    for kind, path, value, cause in DAMAGE:
        document = json.loads(data)
        result = next(result for result in document["story"]["learned"] if result["kind"] == kind)
        steps = [int(step) if step.isdigit() else step for step in path.split(".")]
        put(result, steps, value(result) if callable(value) else value)
        with pytest.raises(InvalidInputError, match=f"damaged.*({cause})"):
            elsewhere.import_data(json.dumps(document).encode())
    assert elsewhere.stories() == []


def leaves(value, path=()):
    yield path, value
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else list(enumerate(value))[:1]:
            yield from leaves(inner, (*path, key))


@pytest.mark.parametrize("kind", KINDS)
def test_damage_that_is_let_in_crashes_no_read(story, minded, kind):
    data = story.export()
    at, result = [(at, r) for at, r in enumerate(json.loads(data)["story"]["learned"]) if r["kind"] == kind][0]  # noqa: RUF015
    for path, old in list(leaves(result))[1:]:
        odd = [0, 10**30] if isinstance(old, int) else [[], old * 2] if isinstance(old, list) else ["", "?"]
        for value in odd:
            document = json.loads(data)
            put(document["story"]["learned"][at], path, value)
            with suppress(StorykenError):
                copy = minded.story(minded.import_data(json.dumps(document).encode()).story)
                copy.memories.list()
                copy.work.status()
                answers(copy)


def test_a_lesson_that_claims_more_views_than_there_are_crashes_no_read(learned, minded):
    learned.add({"id": "d", "text": "Dawn."})
    learned.rewind("c")
    document = json.loads(learned.export())
    [lesson] = document["story"]["learned"]
    lesson["sources"] += f",{document['story']['records'][-1]['number']}"
    lesson["body"]["covers"].append(["d", "mark"])
    lesson["body"]["writes"][0]["view"] = 3
    assert minded.story(minded.import_data(json.dumps(document).encode()).story).memories.list() == []
