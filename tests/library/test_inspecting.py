import pytest

import storyken


def test_a_trial_is_the_context_with_each_lines_tokens_and_keeps_nothing(library):
    story = library.create_example()
    before = story.info()
    trial = story.inspector.trial("Corvin", "Who gets the salvage?", 900, as_of="whisper")
    context = story.context("Corvin", "Who gets the salvage?", 900, as_of="whisper")

    assert (trial.text, trial.kept_out) == (context.text, context.receipt.kept_out)
    assert [(line.id, line.tokens) for line in trial.retrieved if line.why == "key: salvage"] == [
        (reason.id, reason.tokens) for reason in context.receipt.included if reason.why == "key: salvage"
    ]
    assert 0 < sum(line.tokens for line in trial.retrieved) <= trial.context_tokens <= trial.budget == 900
    assert (story.info(), story.traces.list().traces) == (before, [])


def test_sources_give_the_words_behind_a_receipt_and_none_for_what_is_gone(library):
    story = library.create_example()
    trial = story.inspector.trial("Corvin", "What did you pay the boy?")
    lines = [*trial.kept_out, *trial.retrieved]
    found = {(source.kind, source.title) for source in story.inspector.sources(lines, "Corvin") if source}
    assert {
        ("event", "Nell"),
        ("entry", "The tide stair"),
        ("memory", "Twenty crowns"),
        ("character", "Corvin"),
    } <= found

    story.retract("log")
    gone = [{"kind": "stretch", "id": "log"}, {"kind": "memory", "id": "x"}, {"kind": "rules"}]
    assert story.inspector.sources(gone, "Nobody") == [None] * 3
    with pytest.raises(storyken.InvalidInputError):
        story.inspector.sources([{"id": "log"}])


def test_a_trace_has_its_budget_and_is_listed_by_the_event_that_it_wrote(minded):
    story = minded.create_story(cast=["Mira"], player="Ash")
    story.reply("Mira", "Any news?", budget=700)
    first = story.events()[-1].id
    story.reply("Mira", "And now?")

    [summary] = story.traces.list(event=first).traces
    trace = story.traces.get(summary.id)
    assert summary.message == "Any news?"
    assert 0 < sum(line.tokens for line in trace.retrieved) <= trace.context_tokens <= trace.budget <= 700
    assert story.traces.list(event="none").traces == []
