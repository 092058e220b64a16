"""The first promise: a character's context depends on nothing that they did not perceive."""

import random
from functools import partial

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import invariant, rule

import storyken
from tests.promises import material, reference
from tests.promises.answers import told
from tests.promises.machine import Stories, picked, run
from tests.promises.material import marks, picks

meddlings = st.one_of(
    st.tuples(st.just("add_unseen"), picks, material.events()),
    st.tuples(st.just("rewrite_unseen"), picks, material.wordings),
    st.tuples(st.just("move_others"), picks, material.companies),
    st.tuples(st.just("remove_unseen"), picks),
    st.tuples(st.just("write_unknown_entry"), material.entries),
    st.tuples(st.just("write_unknown_sheet"), picks, material.sheet_titles, material.sheet_parts),
)


class Sealed(Stories):
    @invariant()
    def each_viewer_is_told_their_views_and_nothing_else(self):
        for viewer in self.viewers():
            context = self.story.context(viewer, material.QUERIES[0], 100_000, turns=1_000)
            history = [item for section in context.sections if section.name == "recent" for item in section.items]
            views, lore = self.now.views(viewer), self.now.lore(viewer)
            assert [item.id for item in history if item.id] == [view["id"] for view in views]
            assert marks(*(entry["text"] for entry in lore if entry.get("pinned"))) <= marks(context.text)

            allowed = marks(*(item["text"] for item in (*views, *lore)))
            everything = self.story.recall(viewer, " ".join([*material.WORDS, *sorted(marks(*self.texts))]), 200)
            assert marks(context.text, repr(context.messages), repr(everything)) <= allowed

    @rule(plans=st.lists(st.tuples(picks, st.lists(meddlings, min_size=3), st.booleans()), min_size=3, max_size=3))
    def meddle_behind_viewers_backs(self, plans):
        for pick, changes, restart in plans:
            self.viewer = picked([*self.now.cast(), "reader"], pick)
            before = told(self.story, self.viewer)
            for name, *arguments in changes:
                getattr(self, name)(*arguments)
            if restart:
                self.restart()
            assert told(self.story, self.viewer) == before

    def unnoticed(self, start, stop, events):
        return self.now.spliced(start, stop, events).experience(self.viewer) == self.now.experience(self.viewer)

    def somewhere(self, pick, fits):
        """One of the positions at which a change would go unnoticed, as a list of one or none."""
        positions = [position for position in range(len(self.now.events)) if fits(position)]
        return [picked(positions, pick)] if positions else []

    def add_unseen(self, pick, fields):
        present = fields["present"] and [name for name in fields["present"] if name != self.viewer]
        event = self.new_event(fields | {"present": present})
        for position in self.somewhere(pick, lambda at: self.unnoticed(at + 1, at + 1, [event])):
            self.put_events(position + 1, [event])

    def rewrite_unseen(self, pick, text):
        for position in self.somewhere(
            pick, lambda at: self.now.events[at]["text"] and not self.now.perceived(self.viewer)[at]
        ):
            self.revise(position, self.worded({"text": text}))

    def move_others(self, pick, company):
        changes = {"present": [name for name in company if name != self.viewer]}

        def fits(at):
            event = self.now.events[at]
            return event["kind"] in reference.WITH_PRESENCE and self.unnoticed(at, at + 1, [event | changes])

        for position in self.somewhere(pick, fits):
            self.revise(position, changes)

    def remove_unseen(self, pick):
        for position in self.somewhere(pick, lambda at: self.unnoticed(at, at + 1, [])):
            self.retract(position)

    def write_unknown_entry(self, entry):
        versions = filter(None, [entry, self.now.entries.get(entry["id"])])
        if not any(self.now.knows(self.viewer, e["known_by"], e["owner"]) for e in versions):
            self.write_entry(entry)

    def write_unknown_sheet(self, pick, title, part):
        owner = picked(self.now.characters.values(), pick)
        versions = filter(None, [part, owner["sheet"].get(title)])
        if not any(self.now.knows(self.viewer, p["known_by"], owner["name"]) for p in versions):
            self.write_sheet(pick, title, part)


@pytest.mark.parametrize("keywords_only", [False, True], ids=["vectors", "keywords"])
def test_nothing_unperceived_changes_what_a_viewer_is_told(keywords_only):
    run(partial(Sealed, keywords_only), examples=8)


def long_story(library, secrets_seed):
    """What Oren sees is always the same. What he misses, and how much of it there is, depends on the seed."""
    seen, unseen = random.Random(0), random.Random(secrets_seed)

    def text(source):
        return " ".join(source.choices(material.WORDS, k=source.randint(2, 9)))

    events = []
    for number in range(120):
        speaker = seen.choice(["Mira", "Oren"])
        events.append({"id": f"e{number}", "speaker": speaker, "text": text(seen), "present": ["Mira", "Oren"]})
        for _ in range(unseen.randint(1, 9) if seen.random() < 0.3 else 0):
            speaker = unseen.choice(["Mira", "Bram", "Lantern Keeper"])
            copied = unseen.random() < 0.2
            events.append({"speaker": speaker, "text": events[-1]["text"] if copied else text(unseen), "present": []})
        if unseen.random() < 0.1:
            events.append({"kind": "note", "text": text(unseen)})
    known = [{"id": f"k{number}", "text": text(seen)} for number in range(12)]
    hidden = [{"text": text(unseen), "owner": "Mira"} for _ in range(unseen.randint(1, 30))]
    cast = [{"id": "mira", "name": "Mira", "sheet": text(unseen)}, {"id": "oren", "name": "Oren"}]
    story = library.create_story(cast=cast, entries=hidden + known)
    story.add(events)
    return story


@pytest.mark.parametrize("model", ["none", "embedder", "real_embedder"])
def test_a_story_too_long_to_rescore_whole_is_sealed_too(tmp_path, request, model):
    embedder = model if model == "none" else request.getfixturevalue(model)
    with storyken.open(tmp_path, embedder=embedder) as library:
        one, other = long_story(library, 1), long_story(library, 2)
        assert told(one, "Mira") != told(other, "Mira")
        assert told(one, "Oren") == told(other, "Oren")
