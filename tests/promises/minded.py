"""Random stories with minds, and a plain account of which marked words each character may know."""

import tempfile
from contextlib import contextmanager
from dataclasses import asdict
from itertools import count

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

import storyken
from tests.promises.echo import SPELL, spells
from tests.promises.material import DECLARED, mark, marks, picks

QUERY = "Where is the ledger?"
MODES = ("standard", "perspectives")

names = st.sampled_from(DECLARED)
companies = st.lists(names, unique=True) | st.just(list(DECLARED))
# A sleep ends a stretch and a chapter, so that a short story has several of each.
_KINDS = ["line"] * 3 + ["narration", "thought", "whisper", "note", "disclose", "sleep", "sleep", "sleep"]
happenings = st.tuples(st.sampled_from(_KINDS), names, names, companies)
openings = st.lists(happenings, min_size=8, max_size=12)
changes = st.one_of(
    st.tuples(st.just("insert"), picks, happenings),
    st.tuples(st.sampled_from(["retract", "rewind", "reword", "restore", "fork"]), picks),
    st.tuples(st.sampled_from(["send_out", "hush", "forget", "never_learn", "enchant", "rewrite_sheet"]), picks, names),
)


def quick(examples):
    return settings(
        max_examples=examples,
        phases=[Phase.generate],
        deadline=None,
        derandomize=True,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


def opened(folder, model, **more):
    return storyken.open(folder, embedder="none", model=model, background=False, **more)


@contextmanager
def played(model, mode, opening, **more):
    with tempfile.TemporaryDirectory() as folder, opened(folder, model, **more) as library:
        yield Play(library, mode, opening)


def answers(story, name, as_of=None):
    """All that there is of one character's mind. The receipt is the author's, and is left out."""
    context = asdict(story.context(name, QUERY, 4_000, turns=1, as_of=as_of)) | {"receipt": None}
    held = story.memories.list(name, as_of=as_of)
    return context, story.recall(name, QUERY, 50, as_of=as_of), story.minds.get(name, as_of=as_of), held


class Play:
    """A story, and beside it the events and sheets that it should have."""

    def __init__(self, library, mode, opening):
        self.library, self.mode, self._numbers = library, mode, count(100)
        self.sheets = {name: self.secret() for name in DECLARED}
        self.entries = [{"id": name.lower(), "text": self.secret(), "owner": name} for name in DECLARED]
        self.events = [self._event(*happening) for happening in opening]
        self.story = self.retold()
        self._states = [(self.story.info().revision, self.events, self.sheets)]

    def secret(self):
        return f"The old ledger is {mark(next(self._numbers))} now."

    def retold(self, events=None):
        """A new story that is only ever told this state."""
        cast = [{"id": name.lower(), "name": name, "sheet": text} for name, text in self.sheets.items()]
        story = self.library.create_story(cast=cast, entries=self.entries, mode=self.mode)
        events = self.events if events is None else events
        ids = {event["id"] for event in events}
        story.add([event for event in events if ids.issuperset(event.get("events", ()))])
        return story

    def views(self, name, as_of=None):
        """The texts that they have of each event."""
        events = self.events[: [e["id"] for e in self.events].index(as_of) + 1] if as_of else self.events
        barred = {target for event in events if event.get("who") == name for target in event.get("events", ())}
        views = {}
        for event in events:
            if event["id"] not in barred and name in (*event.get("present", ()), event.get("who")):
                parts = event.get("parts") or [{"kind": "speech", "text": event.get("text", "")}]
                mine = [p for p in parts if p["kind"] == "speech" or name in (event["speaker"], p.get("to"))]
                views[event["id"]] = " ".join(part["text"] for part in mine)
        return views

    def perceived(self, name, as_of=None):
        own = [self.sheets[name], *(entry["text"] for entry in self.entries if entry["owner"] == name)]
        return marks(*own, *self.views(name, as_of).values())

    def enchanted(self, name, as_of=None):
        """What the story has made them forget."""
        held = self.story.memories.list(name, as_of=as_of)
        return {word for memory in held if memory.kind == "forgot" for word in spells(memory.evidence[0].quote)}

    def change(self, name, pick, *arguments):
        targets = [e for e in self.events if "parts" in e or e["kind"] in ("narration", "disclose")]
        if name in ("send_out", "hush"):
            targets = [event for event in targets if "parts" in event]
        if name in ("restore", "rewrite_sheet"):
            getattr(self, name)(pick, *arguments)
        elif targets:
            getattr(self, name)(targets[pick % len(targets)], *arguments)
        self._states.append((self.story.info().revision, self.events, self.sheets))

    def insert(self, target, happening):
        at, event = self.events.index(target), self._event(*happening)
        self.story.add(event, before=target["id"])
        self.events = [*self.events[:at], event, *self.events[at:]]

    def retract(self, target):
        self.story.retract(target["id"])
        self.events = [event for event in self.events if event is not target]

    def rewind(self, target):
        self.story.rewind(target["id"])
        self.events = self.events[: self.events.index(target) + 1]

    def fork(self, target):
        self.story, self._states = self.story.fork(target["id"]), []
        self.events = self.events[: self.events.index(target) + 1]

    def restore(self, pick):
        revision, self.events, self.sheets = self._states[pick % len(self._states)]
        self.story.restore(revision)

    def reword(self, target):
        if "parts" in target:
            self._revise(target, parts=[part | {"text": self.secret()} for part in target["parts"]])
        else:
            self._revise(target, text=self.secret())

    def send_out(self, target, name):
        self._revise(target, present=[p for p in target["present"] if p != name or p == target["speaker"]])

    def hush(self, target, name):
        self._revise(target, parts=[part | {"kind": "whisper", "to": name} for part in target["parts"]])

    def forget(self, target, name, kind="forget"):
        self._append({"id": f"e{next(self._numbers)}", "kind": kind, "who": name, "events": [target["id"]]})

    def never_learn(self, target, name):
        self.forget(target, name, "never_learn")

    def enchant(self, target, name):
        event = self._event("narration", name, name, [name])
        self._append(event | {"text": f"{SPELL.format(min(marks(repr(target)))[2:-1])}. {event['text']}"})

    def rewrite_sheet(self, _, name):
        self.sheets = self.sheets | {name: self.secret()}
        self.story.characters.update(name, sheet=self.sheets[name])

    def _append(self, event):
        self.story.add(event)
        self.events = [*self.events, event]

    def _revise(self, target, **fields):
        self.story.revise(target["id"], **fields)
        self.events = [event | fields if event is target else event for event in self.events]

    def _event(self, kind, speaker, other, company):
        event = {"id": f"e{next(self._numbers)}", "kind": kind}
        if kind == "sleep":
            return event
        if kind in ("note", "disclose", "narration"):
            extra = {"note": {}, "disclose": {"who": other}, "narration": {"present": company}}[kind]
            return event | {"text": self.secret(), **extra}
        private = {"line": [], "thought": [{"kind": "thought"}], "whisper": [{"kind": "whisper", "to": other}]}[kind]
        parts = [part | {"text": self.secret()} for part in ({"kind": "speech"}, *private)]
        return event | {"kind": "line", "speaker": speaker, "parts": parts, "present": sorted({speaker, *company})}
