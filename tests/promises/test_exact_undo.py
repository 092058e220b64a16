"""The second promise: whatever was done to a story, it answers as one that was only told what survives."""

from functools import partial

import pytest
from hypothesis.stateful import invariant, rule

from tests.embedders import HashEmbedder
from tests.promises.answers import retold, shown, told
from tests.promises.machine import Stories, has_events, picked, run
from tests.promises.material import marks, picks


class ExactUndo(Stories):
    def __init__(self, keywords_only):
        super().__init__(keywords_only)
        self.elsewhere = self.open(self.scratch / "elsewhere", HashEmbedder())
        self.checks = 0

    @invariant()
    def answers_as_a_fresh_story_with_no_text_embedded_again(self):
        # The same viewer several times running, so that whatever is kept for them has the chance to go stale.
        self.checks += 1
        viewer, fresh = picked(self.viewers(), self.checks // 4), retold(self.elsewhere, self.now)
        self.embedder.seen.clear()
        assert shown(self.story) == shown(fresh)
        assert told(self.story, viewer, receipts=True) == told(fresh, viewer, receipts=True)
        assert not marks(*self.embedder.seen)

    @has_events
    @rule(pick=picks)
    def as_of_answers_as_a_rewind_would(self, pick):
        then = self.now.cut(pick % len(self.now.events) + 1)
        last, fresh = then.events[-1]["id"], retold(self.elsewhere, then)
        assert shown(self.story, last) == shown(fresh)
        for viewer in self.viewers(then):
            assert told(self.story, viewer, last, receipts=True) == told(fresh, viewer, receipts=True)


@pytest.mark.parametrize(("keywords_only", "examples"), [(False, 12), (True, 4)], ids=["vectors", "keywords"])
def test_a_story_answers_as_one_told_only_what_survives(keywords_only, examples):
    run(partial(ExactUndo, keywords_only), examples)


def test_going_back_embeds_nothing(library, embedder):
    story = library.create_story(cast=["Mira"])
    first, _ = story.add([{"text": "The bell rang."}, {"text": "The door opened."}])
    story.entries.add("The bell is cracked.")
    story.checkpoints.save("start")
    story.revise(first.id, "The bell was silent.")
    embedder.seen.clear()

    story.rewind(None)
    story.undo()
    story.revise(first.id, "The bell rang.")
    story.checkpoints.restore("start")
    story.rewind(first.id)
    story.add({"text": "The door opened."})

    assert "The door opened." in story.fork().context("Mira", "bell?").text
    assert embedder.seen == ["bell?"]
