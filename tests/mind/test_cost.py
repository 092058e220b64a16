"""How many requests a story takes."""

import pytest

from tests.mind.telling import CAST, chatter, line, told
from tests.scripted import memory, spoken, tagged, text_of


def with_comings_and_thoughts(events):
    for number, event in enumerate(events):
        away = CAST[number // 15 % 3] if number // 15 % 2 else None
        present = [name for name in CAST if name != away]
        parts = [{"kind": "speech", "text": event["text"]}]
        parts += [{"kind": "thought", "text": f"I doubt item {number}."}] * (number % 4 == 0)
        yield {"speaker": present[number % len(present)], "parts": parts, "present": present}


@pytest.mark.parametrize("batch", [1, 200], ids=["one by one", "at once"])
@pytest.mark.parametrize("varied", [False, True], ids=["all present", "comings and thoughts"])
@pytest.mark.parametrize("words", [8, 200])
def test_two_hundred_messages_cost_at_most_45_calls(minded, model, words, varied, batch):
    events = chatter(200, words=words)
    events = list(with_comings_and_thoughts(events)) if varied else events
    story = minded.create_story(cast=CAST)
    for start in range(0, 200, batch):
        story.add(events[start : start + batch])
        assert story.work.wait().pending == 0
    assert story.work.cost().total.calls == len(model.prompts) <= 45
    assert all(story.minds.get(name).story_so_far and story.minds.get(name).memories for name in CAST)


EDITS = {
    "typo": lambda story: story.revise("c5", story.event("c5").text + " Fixed."),
    "retraction": lambda story: story.retract("c5"),
    "insertion": lambda story: story.add(line("Mira", "One more word on that."), after="c5"),
}


def with_facts(prompt):
    quote = spoken(tagged(prompt, "pages")[-1])
    return {"memories": [memory(quote)], "facts": [{"quote": quote, "subject": "the item", "fact": quote}]}


@pytest.mark.parametrize("words", [8, 200])
@pytest.mark.parametrize("edit", EDITS)
def test_an_early_edit_relearns_only_nearby(minded, model, edit, words):
    story = told(minded, *chatter(300, words=words))
    story.minds.learn("Mira")
    model.prompts.clear()
    EDITS[edit](story)
    story.minds.learn("Mira")
    assert 1 <= len(model.asked("learn")) <= 4


@pytest.mark.parametrize("edit", ["typo", "insertion"])
def test_an_edit_to_mere_background_relearns_only_nearby(minded, model, edit):
    model.answers["learn"] = with_facts
    story = told(minded, *chatter(300))
    story.minds.learn("Mira")
    model.prompts.clear()
    EDITS[edit](story)
    story.minds.learn("Mira")
    assert 1 <= len(model.asked("learn")) <= 4


@pytest.mark.parametrize("mode", ["standard", "perspectives"])
def test_so_does_a_typo_fix_in_a_passage_that_reached_them_in_part(minded, model, mode):
    def parts(said):
        return [{"kind": "speech", "text": said}, {"kind": "thought", "text": "I doubt it."}]

    model.answers["learn"] = with_facts
    story = told(minded, line("Oren", "", parts=parts("Good evning."), id="typo"), mode=mode)
    story.add([event for start in range(0, 30, 6) for event in (*chatter(6, start), {"kind": "sleep"})])
    story.minds.learn("Mira")
    model.prompts.clear()
    story.revise("typo", parts=parts("Good evening."))
    story.minds.learn("Mira")
    assert len(model.asked("learn")) == 1


def test_what_was_learned_with_a_lost_passage_in_mind_goes_at_any_remove(minded, model):
    model.answers["learn"] = with_facts
    story = told(minded, *chatter(100))
    story.minds.learn("Mira")
    story.retract("c5")
    assert story.memories.list("Mira") == []


@pytest.mark.parametrize("words", [8, 200])
def test_the_same_story_is_cut_the_same_way_however_it_is_told(minded, model, words):
    events, asked = chatter(100, words=words), []
    for batch in (3, 100):
        model.prompts.clear()
        story = told(minded, effort="minimal")
        for start in range(0, 100, batch):
            story.add(events[start : start + batch])
            story.work.wait()
        asked.append(sorted(map(text_of, model.prompts)))
    assert asked[0] == asked[1]


def test_one_summary_serves_all_who_saw_the_same(minded, model):
    story = told(minded, *chatter(10), {"kind": "sleep"})
    story.work.wait()
    assert len(model.asked("summarize")) == 1
    assert len({story.minds.get(name).story_so_far for name in [*CAST, "reader", "narrator"]}) == 1

    story.add([line("Mira", "The heir is the ferryman.", ["Mira"]), *chatter(10, 10), {"kind": "sleep"}])
    story.work.wait()
    assert (len(model.asked("summarize")), len(model.asked("recap"))) == (3, 2)
    assert ["ferryman" in repr(story.minds.get(name).chapters) for name in CAST] == [True, False, False]


def test_a_stretch_is_due_only_once_it_is_finished(minded, model):
    story = told(minded, *chatter(17))
    assert (story.work.wait().pending, model.prompts) == (0, [])
    story.add(chatter(12, 17))
    assert story.work.status().pending == 3
    story.work.wait()
    story.minds.learn()
    story.minds.learn()
    assert len(model.asked("learn")) == 6


def test_swiping_back_makes_no_call(minded, model):
    story = told(minded, *chatter(30))
    for swipe in ("I went north today.", "I went south today."):
        story.rewind("c29")
        story.add(line("Mira", swipe))
        story.minds.learn()
    model.prompts.clear()
    story.rewind("c29")
    story.add(line("Mira", "I went north today."))
    story.minds.learn()
    story.fork().minds.learn()
    assert model.prompts == []


def test_a_rewind_takes_back_only_the_stretches_that_it_cuts_into(minded, model):
    story = told(minded, *chatter(5), {"kind": "sleep"}, *chatter(5, 5))
    story.minds.learn()
    first, _ = story.memories.list("Mira")
    story.rewind("c7")
    assert story.memories.list("Mira") == [first]


@pytest.mark.parametrize(
    ("effort", "purposes"),
    [
        ("off", set()),
        ("minimal", {"learn"}),
        ("balanced", {"learn", "summarize"}),
        ("thorough", {"learn", "summarize", "refine"}),
    ],
)
def test_effort_switches_learning_summaries_and_refinement(minded, model, effort, purposes):
    story = told(minded, *chatter(20), {"kind": "sleep"}, effort=effort)
    story.work.wait()
    story.context("Mira", "The ledger by the river", turns=1)
    assert {prompt.purpose for prompt in model.prompts} == purposes


def test_every_call_is_logged_with_its_tokens(minded, model):
    story, other = told(minded, *chatter(9), {"kind": "sleep"}), told(minded, *chatter(1))
    story.work.wait()
    calls, cost = story.work.calls(), story.work.cost()
    assert {(call.purpose, call.character) for call in calls} >= {("learn", name) for name in CAST}
    assert all("Item 0" in call.prompt and "Item 0" in call.answer for call in calls)
    assert [(spent.purpose, spent.calls) for spent in cost.purposes] == [("learn", 3), ("summarize", 1)]
    assert cost.total.input_tokens == sum(call.input_tokens for call in calls) > 0
    assert (cost.total.kept, cost.total.unpriced, other.work.cost().total.calls) == (3, 4, 0)
