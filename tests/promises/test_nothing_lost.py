"""The third promise: only a delete or a purge destroys anything, and then it destroys all of it."""

from hypothesis.stateful import invariant, rule

from tests.promises.machine import Stories, assert_holds, run
from tests.promises.material import marks
from tests.promises.remains import folder_bytes, traces


class NothingLost(Stories):
    @invariant()
    def relatives_are_untouched(self):
        assert {story.id for story in self.libraries[0].stories()} == set(self.models)
        for story, model in self.models.items():
            assert_holds(self.libraries[0].story(story), model.now)

    @rule()
    def every_revision_can_be_restored(self):
        # Each restore is a revision too, so a long history is sampled or it would double every time.
        revisions = list(enumerate(self.model.states, 1))
        for revision, state in revisions[:: 1 + len(revisions) // 16]:
            self.story.restore(revision)
            self.model.become(state)
            assert_holds(self.story, state)

    def erased(self):
        kept = {text for model in self.models.values() for state in model.states for text in state.texts()}
        stored = folder_bytes(self.folder)
        assert marks(stored.decode("latin-1")) == marks(*kept)
        assert [text for text in self.texts if text not in kept and traces(stored, text)] == []


def test_only_a_delete_or_a_purge_destroys_and_it_leaves_nothing():
    run(NothingLost, examples=14)
