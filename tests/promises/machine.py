"""Does the same random things to real stories and to the reference, and checks that they agree.

Each promise is a subclass that adds its own checks. A new feature adds its rules here and its meaning to
`reference.py`, and every promise then covers it. The reference reads no text, so the rules that place people by it
are off here: `test_exact_undo_inferred.py` has them on. `PROMISES=long pytest tests/promises` searches much further.
"""

import itertools
import os
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from hypothesis.stateful import run_state_machine_as_test as run_machine

import storyken
from storyken.knowledge.placing import actions, prose, talk
from storyken.story.inferred import Placing
from tests.embedders import HashEmbedder
from tests.promises import material, reference
from tests.promises.answers import sent, unversioned
from tests.promises.material import picks

LONG = os.environ.get("PROMISES") == "long"


def searching(examples, **more):
    """A failure is made as small as it can be only in a long search, since that takes minutes."""
    return settings(
        max_examples=examples * (8 if LONG else 1),
        phases=[Phase.generate, Phase.shrink] if LONG else [Phase.generate],
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        **more,
    )


def run(machine, examples):
    with ExitStack() as stack:
        for module, name in ((talk, "from_line"), (prose, "from_narration"), (actions, "from_actions")):
            stack.enter_context(patch.object(module, name, lambda *_: Placing()))
        run_machine(machine, settings=searching(examples, stateful_step_count=40 if LONG else 25))


def picked(items, pick):
    items = list(items)
    return items[pick % len(items)]


has_events = precondition(lambda self: self.now.events)


class Stories(RuleBasedStateMachine):
    """A family of stories in one folder. Rules act on the current story, through the first of two libraries."""

    def __init__(self, keywords_only=False):
        super().__init__()
        self.keywords_only, self.embedder = keywords_only, HashEmbedder()
        self.cleanup = ExitStack()
        self.scratch = Path(self.cleanup.enter_context(TemporaryDirectory()))
        self.folder = self.scratch / "library"
        self.libraries = [self.open(self.folder, self.embedder) for _ in range(2)]
        self.numbers = itertools.count(1)
        self.models, self.current = {}, "first"
        self.texts = []

    def open(self, folder, embedder):
        return self.cleanup.enter_context(storyken.open(folder, embedder="none" if self.keywords_only else embedder))

    def teardown(self):
        self.cleanup.close()

    @property
    def story(self):
        return self.libraries[0].story(self.current)

    @property
    def model(self):
        return self.models[self.current]

    @property
    def now(self):
        return self.model.now

    def viewers(self, state=None):
        return [*(state or self.now).cast(), *reference.ROLES]

    def versioned(self, fields):
        return {**fields, "version": next(self.numbers)}

    def worded(self, fields):
        """With a text that has been used before, or else a new one with its own mark."""
        text = fields["text"]
        if text == "":
            return fields
        if isinstance(text, int) and self.texts:
            return {**fields, "text": picked(self.texts, text)}
        self.texts.append(f"{text} {material.mark(next(self.numbers))}")
        return {**fields, "text": self.texts[-1]}

    def new_event(self, fields, event_id=None):
        event = self.versioned(self.worded(fields))
        return {**event, "id": event_id or f"e{event['version']}", "origin": event["version"]}

    def put_events(self, position, events):
        before = self.now.events[position]["id"] if position < len(self.now.events) else None
        added = self.story.add([sent(event) for event in events], before=before)
        assert [event.id for event in added] == [event["id"] for event in events]
        self.model.become(self.now.spliced(position, position, events))

    @initialize(
        cast=st.sampled_from([material.DECLARED, material.DECLARED, ("Mira", "Tam")]),
        events=st.lists(material.events(), min_size=8, max_size=16),
    )
    def begin(self, cast, events):
        characters = {name: self.versioned({"id": name.lower(), "name": name, "sheet": {}}) for name in cast}
        options = self.versioned({"player": "Tam", "shared_history": False})
        self.libraries[0].create_story(cast=map(unversioned, characters.values()), player="Tam", id=self.current)
        self.models[self.current] = reference.Story([reference.State([], characters, {}, options)])
        self.append(events)

    @rule(events=st.lists(material.events(), min_size=1, max_size=6))
    def append(self, events):
        self.put_events(len(self.now.events), [self.new_event(event) for event in events])

    @has_events
    @rule(pick=picks, events=st.lists(material.events(), min_size=1, max_size=2))
    def insert(self, pick, events):
        self.put_events(pick % len(self.now.events), [self.new_event(event) for event in events])

    @precondition(lambda self: self.model.ever_held())
    @rule(pick=picks, fields=material.events())
    def reuse_an_id(self, pick, fields):
        event = self.new_event(fields, picked(self.model.ever_held()[::-1], pick)["id"])
        standing = [other for other in self.now.events if other["id"] == event["id"]]
        if not standing:
            self.put_events(len(self.now.events), [event])
        elif standing[0]["text"] != event["text"]:
            with pytest.raises(storyken.ConflictError):
                self.story.add([sent(event) | {"id": "innocent"}, sent(event)])

    @has_events
    @rule(pick=picks)
    def send_again(self, pick):
        events = self.now.events[pick % len(self.now.events) :]
        assert len(self.story.add([sent(event) for event in events])) == len(events)

    @has_events
    @rule(pick=picks, text=material.wordings)
    def reword(self, pick, text):
        if picked(self.now.events, pick)["text"]:
            self.revise(pick % len(self.now.events), self.worded({"text": text}))

    @has_events
    @rule(
        kind=st.sampled_from(["learn", "never_learn", "forget"]),
        who=material.addressees,
        about=st.lists(picks, min_size=1, max_size=4),
    )
    def rule_on_events(self, kind, who, about):
        events = sorted({picked(self.now.events, pick)["id"] for pick in about})
        self.append([material.BLANK | {"kind": kind, "who": who, "events": events}])

    @has_events
    @rule(pick=picks, present=material.presences)
    def change_who_was_there(self, pick, present):
        if picked(self.now.events, pick)["kind"] in reference.WITH_PRESENCE:
            self.revise(pick % len(self.now.events), {"present": present})

    def revise(self, position, changes):
        old = self.now.events[position]
        self.story.revise(old["id"], **changes)
        if old | changes != old:
            self.model.become(self.now.spliced(position, position + 1, [self.versioned(old | changes)]))

    @has_events
    @rule(pick=picks)
    def retract(self, pick):
        position = pick % len(self.now.events)
        self.story.retract(self.now.events[position]["id"])
        self.model.become(self.now.spliced(position, position + 1, []))

    @rule(back=st.integers(0, 8))
    def rewind(self, back):
        kept = self.now.cut(max(0, len(self.now.events) - back))
        self.story.rewind(kept.events[-1]["id"] if kept.events else None)
        self.model.become(kept)

    @rule(entry=material.entries)
    def write_entry(self, entry):
        entry, old = self.worded(entry), self.now.entries.get(entry["id"])
        if old:
            self.story.entries.update(entry["id"], **entry)
        else:
            self.story.entries.add(entry)
        if not old or unversioned(old) != entry:
            self.model.become(replace(self.now, entries=self.now.entries | {entry["id"]: self.versioned(entry)}))

    @precondition(lambda self: self.now.entries)
    @rule(pick=picks)
    def remove_entry(self, pick):
        gone = picked(self.now.entries, pick)
        self.story.entries.remove(gone)
        self.model.become(replace(self.now, entries={k: v for k, v in self.now.entries.items() if k != gone}))

    @rule(pick=picks, title=material.sheet_titles, part=material.sheet_parts)
    def write_sheet(self, pick, title, part):
        old, part = picked(self.now.characters.values(), pick), part and self.worded(part)
        self.story.characters.update(old["name"], sheet={title: part})
        sheet = {k: v for k, v in (old["sheet"] | {title: part}).items() if v}
        if sheet != old["sheet"]:
            new = self.versioned(old | {"sheet": sheet})
            self.model.become(replace(self.now, characters=self.now.characters | {old["name"]: new}))

    # The reference has no notion of a story that begins with one character and gains another.
    @precondition(lambda self: "Oren" in self.now.characters)
    @rule(name=st.sampled_from(material.NEWCOMERS))
    def declare(self, name):
        if name not in self.now.characters:
            new = self.versioned({"id": self.story.characters.add(name).id, "name": name, "sheet": {}})
            self.model.become(replace(self.now, characters=self.now.characters | {name: new}))

    @rule(shared=st.sampled_from([False, False, True]))
    def share_history(self, shared):
        self.story.update(shared_history=shared)
        if shared != self.now.options["shared_history"]:
            self.model.become(replace(self.now, options=self.versioned(self.now.options | {"shared_history": shared})))

    @rule(name=st.sampled_from(["dawn", "dusk"]))
    def save_checkpoint(self, name):
        self.story.checkpoints.save(name, replace=True)
        self.model.checkpoints[name] = len(self.model.states)

    @precondition(lambda self: self.model.checkpoints)
    @rule(pick=picks)
    def restore_checkpoint(self, pick):
        name, revision = picked(self.model.checkpoints.items(), pick)
        self.story.checkpoints.restore(name)
        self.model.become(self.model.states[revision - 1])

    @rule(back=picks)
    def restore(self, back):
        revision = len(self.model.states) - back % len(self.model.states)
        self.story.restore(revision)
        self.model.become(self.model.states[revision - 1])

    @rule(times=st.integers(1, 3))
    def undo(self, times):
        for _ in range(times):
            if self.model.undo():
                self.story.undo()
            else:
                with pytest.raises(storyken.ConflictError):
                    self.story.undo()

    @rule(back=st.integers(0, 4), from_checkpoint=st.booleans())
    def fork(self, back, from_checkpoint):
        state, where = self.now, {}
        if from_checkpoint and self.model.checkpoints:
            name, revision = picked(self.model.checkpoints.items(), back)
            state, where = self.model.states[revision - 1], {"checkpoint": name}
        elif 0 < back < len(state.events):
            state = state.cut(-back)
            where = {"at": state.events[-1]["id"]}
        self.current = self.story.fork(**where, id=f"fork{next(self.numbers)}").id
        self.models[self.current] = reference.Story([state])

    @precondition(lambda self: len(self.models) > 1)
    @rule(pick=picks)
    def turn_to_a_relative(self, pick):
        self.current = picked([story for story in self.models if story != self.current], pick)

    @precondition(lambda self: self.model.ever_held())
    @rule(pick=picks)
    def purge(self, pick):
        event_id = picked(self.model.ever_held()[::-1], pick)["id"]
        origins = {event["origin"] for event in self.model.ever_held() if event["id"] == event_id}
        holders = {key for key, model in self.models.items() if any(e["origin"] in origins for e in model.ever_held())}
        assert {story.id for story in self.story.purge(event_id).stories} == holders
        for model in self.models.values():
            model.purge(origins, next(self.numbers))
        self.erased()

    @precondition(lambda self: len(self.models) > 1)
    @rule(pick=picks)
    def delete(self, pick):
        gone = picked(self.models, pick)
        self.libraries[0].story(gone).delete()
        del self.models[gone]
        self.current = self.current if self.current in self.models else picked(self.models, pick)
        self.erased()

    def erased(self):
        """Called after each purge and delete."""

    @rule()
    def restart(self):
        self.libraries[0].close()
        self.libraries[0] = self.open(self.folder, self.embedder)

    @rule()
    def hand_over_to_another_process(self):
        self.libraries.reverse()

    @invariant()
    def agrees_with_the_reference(self):
        assert self.story.info().revision == len(self.model.states)
        assert_holds(self.story, self.now)


def assert_holds(story, state):
    """The story has this state's events, presence, cast, sheets and entries."""
    cast = state.cast()
    assert sorted(story.info().cast) == cast
    assert [(e.id, e.kind, e.speaker, e.text, e.place, e.date, e.present) for e in story.events()] == [
        (e["id"], e["kind"], e["speaker"], e["text"], e["place"], e["date"], sorted(company.intersection(cast)))
        for e, company in zip(state.events, state.companies(), strict=True)
    ]
    sheets = [part.text for character in story.characters for part in character.sheet.values()]
    assert [entry.text for entry in story.entries] + sheets == [item["text"] for item in state.lore("author")]
