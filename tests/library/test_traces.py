import pytest

import storyken
from tests.scripted import ScriptedModel

ADA, FACT = {"id": "ada", "name": "Ada"}, "The market opens at dawn."


def told(library):
    story = library.create_story(cast=["Mira", "Oren"], player="Pat", id="s")
    story.add(
        [
            {"id": "a", "speaker": "Oren", "text": "The ferry is late.", "present": ["Mira", "Oren", "Pat"]},
            {"id": "b", "speaker": "Mira", "text": "The ledger is under the chapel.", "present": ["Mira"]},
            {"id": "c", "speaker": "Oren", "text": "Here it comes.", "present": ["Mira", "Oren", "Pat"]},
        ]
    )
    return story


def last(story):
    return story.traces.get(story.traces.list(1).traces[0].id)


class Speaking(ScriptedModel):
    """Answers every request with what `say` returns."""

    def __init__(self, say):
        super().__init__()
        self._say = say

    def complete(self, prompt):
        return storyken.Answer(self._say(), 12, 3, 0.5)

    def stream(self, prompt):
        answer = self.complete(prompt)
        yield from (answer.text, answer)


@pytest.fixture
def speaking(tmp_path, embedder):
    return lambda say: storyken.open(tmp_path / "own", embedder=embedder, reply_model=Speaking(say), background=False)


def test_a_context_is_traced_only_when_asked_and_later_edits_do_not_change_it(library):
    story = told(library)
    story.context("Oren", "Any news?")
    assert story.traces.list().traces == []
    context = story.context("Oren", "Any news?", trace=True)
    context.receipt.kept_out[0].why = "changed"
    story.revise("a", "The ferry sank.")
    trace = last(story)
    assert (trace.interface, trace.character, trace.request["message"]) == ("context", "Oren", "Any news?")
    assert [line.id for line in trace.retrieved if "ferry is late" in line.text and line.why] == ["a"]
    assert [(reason.id, reason.why[:7]) for reason in trace.kept_out] == [("b", "did not")]
    assert b"Any news?" not in story.export()


def test_a_reply_is_traced_with_its_cost_and_found_by_its_event(speaking):
    with speaking(lambda: "At last.") as library:
        story = told(library)
        reply = story.reply("Oren", "Well?", check=True)
        trace = story.traces.of_event(reply.event.id)
        assert (trace.reply, trace.input_tokens, trace.cost, trace.error) == ("At last.", 12, 0.5, None)
        assert "Well?" in trace.prompt[-1].content
        assert {"recall", "model", "check", "total"} <= trace.timings.keys()
        assert story.traces.of_event("a") is None


def test_a_reply_that_fails_or_is_dropped_says_so(speaking):
    def fail():
        raise storyken.ModelError("No credit.")

    with speaking(fail) as library:
        story = told(library)
        with pytest.raises(storyken.ModelError):
            story.reply("Oren")
        story.stream_reply("Oren").close()
        assert [trace.error for trace in story.traces.list().traces] == ["It was stopped before the end.", "No credit."]


def test_a_game_turn_is_traced_under_its_request_id_and_found_after_a_rename(library):
    library.game.world.entries.add(FACT)
    turn = library.game.turn("save", ADA, "Pat", "When does the market open?", request_id="request-1")
    library.game.turn("save", {"id": "ada", "name": "Adelaide"}, "Pat", "Thanks.")
    save = library.game.save("save")
    trace = save.traces.get("request-1")
    assert (trace.reply, trace.character, trace.request["npc"]) == (turn.reply, "Ada", ADA)
    assert any(FACT in line.text for line in trace.retrieved)
    assert save.traces.of_event(trace.events[-1]) == trace
    assert len(save.traces.list(character="Adelaide", interface="game").traces) == 2


def test_a_stale_turn_keeps_none_of_its_words(speaking):
    def overtaken():
        library.game.cancel("save", "ada")
        return "A quillwort."

    with speaking(overtaken) as library:
        with pytest.raises(storyken.ConflictError):
            library.game.turn("save", ADA, "Pat", "What is a quillwort?", request_id="request-1")
        traces = library.game.save("save").traces
        assert "stale" in traces.get("request-1").error
        assert "quillwort" not in repr((traces.get("request-1"), traces.list()))


def test_a_trace_has_the_actions_and_what_the_game_made_of_them(library):
    library.game.turn("save", ADA, "Pat", "Follow me.", request_id="request-1")
    library.game.turn("save", ADA, "Pat", "Dance.", request_id="request-2")
    library.game.report("save", "ada", "request-1", [{"name": "follow_player", "status": "handled"}])
    first, second = map(library.game.save("save").traces.get, ("request-1", "request-2"))
    assert (first.actions, first.results[0].status) == (["follow_player"], "handled")
    assert (second.rejected_actions, second.results) == (["dance"], [])


def test_only_the_latest_are_kept_and_they_can_be_paged_and_searched(tmp_path):
    with storyken.open(tmp_path, embedder="none", traces=3) as library:
        story = told(library)
        for number in range(5):
            story.context("Oren", f"Q{number}", trace=True)
    with storyken.open(tmp_path, embedder="none", traces=0) as library:
        library.story("s").context("Oren", "Q5", trace=True)
        traces = library.story("s").traces
        first = traces.list(2)
        second = traces.list(2, before=first.next)
        assert ([trace.message for trace in first.traces + second.traces], second.next) == (["Q4", "Q3", "Q2"], None)
        assert [trace.message for trace in traces.list(search="q3").traces] == ["Q3"]
        assert traces.list(search="%").traces == traces.list(character="Mira").traces == []


def test_long_parts_are_cut_and_all_traces_together_keep_to_their_size(tmp_path):
    with storyken.open(tmp_path, embedder="none", traces_mb=1) as library:
        story = told(library)
        for _ in range(30):
            story.context("Oren", "ferry " * 5_000, trace=True)
        assert 1 < len(story.traces.list(100).traces) < 30
        assert last(story).cut == ["request"]


@pytest.mark.parametrize("wrong", [{"limit": 0}, {"before": 2**70}, {"interface": "post"}, {"character": 3}])
def test_a_bad_filter_is_refused(library, wrong):
    with pytest.raises(storyken.InvalidInputError, match=next(iter(wrong))):
        told(library).traces.list(**wrong)
