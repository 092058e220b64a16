"""Fading, sleep, and what recall and contexts make of memories."""

import pytest

from tests.mind.telling import CAST, chatter, line, section, told
from tests.scripted import teaching

PEARS = "I bought nine pears from Widow Quill"
SLEEP = {"kind": "sleep"}


def remembering(library, model, **fields):
    learned = {"memory": "Oren bought nine pears from Widow Quill.", "gist": "Oren bought pears.", "importance": 1}
    model.answers["learn"] = teaching({PEARS: {"memories": learned | fields}})
    story = told(library, line("Oren", PEARS, id="pears"), SLEEP, effort="minimal")
    story.minds.learn()
    return story


def strength(story):
    return story.memories.list("Mira")[0].strength


def test_a_memory_fades_with_the_story_that_they_live_through(minded, model):
    story = remembering(minded, model)
    story.add(chatter(150, 1000, present=CAST[1:]))
    strengths = [strength(story)]
    for start in (0, 60):
        story.add(chatter(60, start))
        strengths.append(strength(story))
    assert strengths == ["clear", "fading", "faded"]


@pytest.mark.parametrize("fields", [{"importance": 4}, {"intensity": 3}])
def test_an_important_or_emotional_memory_does_not_fade(minded, model, fields):
    story = remembering(minded, model, **fields)
    story.add([*chatter(700), SLEEP])
    assert strength(story) == "clear"


@pytest.mark.parametrize(("night", "pressed"), [(SLEEP, True), ("PT8H", True), ("PT7H", False)])
def test_sleep_presses_a_faded_moment_to_its_gist(minded, model, night, pressed):
    story = remembering(minded, model)
    story.add(chatter(120))
    model.prompts.clear()
    story.add(night if night is SLEEP else {"duration": night, "present": CAST})
    [held] = story.memories.list("Mira")
    assert (held.pressed, "Quill" in held.body, model.prompts) == (pressed, True, [])
    best = story.recall("Mira", "Who bought pears?")
    assert best[0].events == ["pears"]
    assert ("Quill" in repr(best), "Quill" in story.context("Mira", "Who bought pears?").text) == (not pressed,) * 2
    assert "Quill" in story.recall("author", "Who bought pears?")[0].text


def test_fading_can_be_switched_off(minded, model):
    story = remembering(minded, model)
    story.add([*chatter(120), SLEEP])
    assert strength(story) == "faded"
    story.update(fading=False)
    assert strength(story) == "clear"
    assert "Quill" in story.recall("Mira", "Who bought pears?")[0].text


@pytest.mark.parametrize(
    ("again", "merged"),
    [
        ("Oren really owes the miller money for flour.", True),
        ("Oren never owes the miller money for flour.", False),
        ("The miller owes Oren money for flour.", False),
    ],
)
def test_sleep_merges_only_memories_that_say_the_same(minded, model, again, merged):
    first = "Oren owes the miller money for flour."
    model.answers["learn"] = teaching({text: {"memories": {"memory": text}} for text in (first, again)})
    story = told(minded, line("Tam", first, id="one"), line("Tam", again, id="two"))
    story.minds.learn()
    assert story.minds.get("Mira").memories == 2
    story.minds.sleep("Mira")
    held = story.memories.list("Mira")
    assert sorted(memory.status for memory in held) == ["active", "merged" if merged else "active"]
    assert max(len(memory.evidence) for memory in held) == 1 + merged
    assert story.minds.get("Oren").memories == 2


def test_recall_ranks_memories_with_events(minded, model):
    story = remembering(minded, model)
    core = story.memories.add(character="Mira", body="My mother grew pears in Aldwick.")
    hits = story.recall("Mira", "pears")
    assert sorted((hit.kind, hit.events) for hit in hits) == [
        ("line", ["pears"]),
        ("memory", []),
        ("memory", ["pears"]),
    ]
    assert story.recall("Mira", "Aldwick")[0].memory == core.id
    assert "Aldwick" not in repr(story.recall("Oren", "Aldwick"))


def test_the_more_important_of_two_like_memories_comes_first(minded):
    story = told(minded, *chatter(5))
    for colour, importance in (("green", 1), ("brown", 5), ("white", 1)):
        story.memories.add(character="Mira", body=f"The {colour} heron nested here.", importance=importance)
    assert "brown" in story.recall("Mira", "heron")[0].text


def test_a_hit_pulls_in_memories_about_the_same_people(minded):
    story = told(minded)
    story.memories.extend(
        [
            {"character": "Mira", "body": "He sank my boat.", "about": ["Captain Voss"]},
            {"character": "Mira", "body": "Such a dreadful singer.", "about": ["Captain Voss"]},
            *({"character": "Mira", "body": f"Harvest {n} was thin.", "about": ["Tam"]} for n in range(200)),
        ]
    )
    assert "Such a dreadful singer." in [hit.text for hit in story.recall("Mira", "Who sank the boat?")]


@pytest.fixture
def full_mind(minded, model):
    lists = {
        "memories": {"memory": "I smelled pears."},
        "facts": {"subject": "the pears", "fact": "Oren has them."},
        "plans": {"plan": "I will bake a tart."},
        "feelings": {"person": "Oren", "feeling": "I find him generous.", "trust": "more"},
        "mood": {"mood": "peckish"},
    }
    model.answers["learn"] = teaching({PEARS: lists})
    model.answers["summarize"] = {"summary": "There was shopping.", "threads": ["Who pays?"]}
    cast = [{"name": "Mira", "traits": {"attachment_anxiety": 3}}, *CAST[1:]]
    story = told(minded, line("Oren", PEARS), *chatter(30), SLEEP, cast=cast)
    story.work.wait()
    model.prompts.clear()
    return story


def test_a_context_shows_the_mind_with_no_call(full_mind, model):
    context = full_mind.context("Mira", "You ignored me and ate the pears.", speaker="Oren", turns=1)
    kinds = {item.kind for part in context.sections for item in part.items}
    assert kinds >= {"personality", "mood", "plan", "feeling", "fact", "summary", "thread", "memory"}
    assert section(context, "story") == "There was shopping.\nStill open: Who pays?"
    assert model.prompts == []


@pytest.mark.parametrize("budget", [200, 300, 500, 1000])
def test_a_full_mind_keeps_to_the_budget(full_mind, budget):
    full_mind.memories.extend(
        [{"character": "Mira", "kind": "intention", "body": f"I will row {n}."} for n in range(60)]
    )
    context = full_mind.context("Mira", "Pears?", budget)
    assert context.tokens <= budget
    assert "Item 29" in context.text


def test_a_refinement_is_asked_for_once(minded, model):
    story = told(minded, *chatter(17), effort="thorough")
    first = story.context("Mira", "The ledger by the river", turns=1)
    assert story.context("Mira", "The ledger by the river", turns=1) == first
    assert len(model.asked("refine")) == 1
    story.update(effort="balanced")
    plain = story.context("Mira", "The ledger by the river", turns=1)
    assert len(section(first, "memories").splitlines()) == 1 < len(section(plain, "memories").splitlines())


def test_a_failed_refinement_leaves_the_plain_context_and_a_warning(minded, model):
    model.answers["refine"] = {"keep": [99]}
    story = told(minded, *chatter(17))
    plain = story.context("Mira", "The ledger by the river", turns=1)
    story.update(effort="thorough")
    context = story.context("Mira", "The ledger by the river", turns=1)
    assert context.text == plain.text
    assert "not refined" in context.warnings[0]
