"""Brings a story into step with the history in a request."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from storyken.library import editing
from storyken.library.chats import casting, comparing, members
from storyken.library.chats.mirroring import READ_AT_ONCE, mirror
from storyken.library.chats.results import ChatChanges
from storyken.library.checkpoints import Checkpoints
from storyken.library.draft import Draft
from storyken.library.engine import Engine
from storyken.library.live import LiveStory
from storyken.library.proxy import aligning, answering, asides
from storyken.library.proxy.aligning import Message
from storyken.library.proxy.asides import Reader, Reading, Step
from storyken.library.proxy.people import People
from storyken.library.proxy.results import Json
from storyken.library.proxy.turns import Kind, Turn
from storyken.story.chat import ChatMessage, Transcript, digest
from storyken.story.fields import checked
from storyken.story.sent import NewEvent

_UNSIGNED = (
    "Some replies bear no name, so they were taken for narration, and an exit in them may be missed. "
    "Have the client name each reply's speaker."
)


@dataclass
class Learner:
    """One request's history. Afterwards each line of `turns` has its `place`, which counts in `positions`."""

    engine: Engine
    story: str
    messages: Sequence[Json]
    turns: list[Turn]
    people: People
    reader: Reader
    changes: ChatChanges = field(default_factory=ChatChanges)
    warnings: list[str] = field(default_factory=list)
    readings: dict[int, Reading] = field(default_factory=dict)  # by place in `turns`
    positions: list[int] = field(default_factory=list)
    revision: int = 0

    def look_up(self) -> None:
        """Learn nothing. A line that the story lacks is an aside, so that it reaches only those who are there."""
        with self.engine.reading(self.story) as live:
            self._register(live)
            self._settle(live, comparing.held(live).positions, ("quote", "line"))
            for turn in self.turns:
                if turn.kind == "line" and turn.place is None:
                    turn.kind = "aside" if self.people.group else "quote"
                    if self.messages[turn.message]["role"] == "user":
                        turn.speaker = turn.speaker or self.people.player
            self._read_asides(live)

    def learn(self) -> None:
        with self.engine.reading(self.story) as live:
            self._register(live)
            held = comparing.held(live)
            chat, first = self._aligned(live, held.keys)
            steps = self._read_asides(live)
            size, self.revision = len(held.keys), live.current.revision
            if len(chat) - size <= aligning.FEW and chat[:size] == held.keys:
                self._go_on(chat[size:], held.positions, steps, first)
                return
            sent: list[ChatMessage] = [{"speaker": speaker, "text": text} for speaker, text in chat]
            # In a long chat each exit is put in as it is reached, so that what follows is read only once.
            stops = sorted(place + 1 for place in steps if size <= place < len(sent) - 1 - aligning.FEW)
            for stop in (*stops, len(sent)):
                while not self._mirror(sent[:stop], steps, first, stop == len(sent)):
                    pass

    def _register(self, live: LiveStory) -> None:
        people, leads = self.people, live.options.leads
        if people.cast or live.options.chat is None or live.cast.name(live.options.player) != people.player:
            with self.engine.changing(self.story, "proxy") as draft:
                casting.register(draft, Transcript(messages=[], player=people.player, cast=people.cast))
                members.see_off(draft, leads)

    def _aligned(self, live: LiveStory, held: list[Message]) -> tuple[list[Message], int]:
        """The whole chat as it now stands, and where in it the request's history starts."""
        texts = [text for _, text in held]
        known = dict(zip(texts, range(len(texts)), strict=True))
        self._recognise_narration(held, known)
        every = self._lines(texts, known)
        pairs = aligning.matches(texts, [turn.text for turn in every], known)
        # Most of a long history is one unbroken match, which needs no closer look.
        unbroken = len(pairs) > aligning.FEW and pairs[-1] == (len(pairs) - 1, pairs[0][1] + len(pairs) - 1)
        same = len(pairs) - aligning.FEW if unbroken else 0
        before = pairs[same][1] if same else 0
        lines, log, pairs = every[same:], held[before:], [(a - same, b - before) for a, b in pairs[same:]]
        cast, people = live.cast, self.people
        names = {*people.names.values(), people.player}
        ids = {name: cast.voice(casting.written(cast, name))[0] or name for name in names}
        ids = {name: person if person in cast.characters else name for name, person in ids.items()}
        # In a group, to guess who wrote a reply would bring them into the room.
        usual = {"user": ids[people.player], "assistant": None if people.group else ids[people.members[0]]}
        # Where the other characters write as users, the replies are the speaker's own.
        if people.speaker in people.members and any(
            message["role"] == "user" and people.names.get(str(message.get("name"))) in people.members
            for message in self.messages[-aligning.FEW :]
        ):
            usual["assistant"] = ids[people.speaker]
        window: list[Message] = [
            (ids[turn.speaker] if turn.speaker else usual.get(self.messages[turn.message]["role"]), turn.text)
            for turn in lines
        ]
        answered, answerer = answering.awaited(live)
        for at in range(pairs[-1][0] + 1 if pairs else 1, len(window)) if answerer else ():
            if not (window[at][0] or lines[at].label) and digest(lines[at - 1].text) == answered:
                window[at] = (ids.get(answerer), lines[at].text)
        fresh = range(pairs[-1][0] + 1 if pairs else 0, len(window))
        if any(not (window[at][0] or lines[at].label) for at in fresh):
            self.warnings.append(_UNSIGNED)
        for at, place in pairs:
            if lines[at].speaker:
                log[place] = window[at]
        chat, places = aligning.merged(log, window, pairs)
        places = [*range(before - same, before), *(before + place for place in places)]
        for turn, place in zip(every, places, strict=True):
            turn.place = place
        if pairs and (lost := len(log) - 1 - pairs[-1][1]) > aligning.FEW:
            name = Checkpoints(self.engine, self.story).save(f"before-rewind-{live.current.revision}").name
            self.warnings.append(f"The chat went back {lost:,} messages. The checkpoint {name!r} has them.")
        elif not pairs and len(chat) > len(window) > 0:
            self.warnings.append("None of this history follows from the story's, so it was added at the end.")
        return held[:before] + chat, places[0] if places else len(held)

    def _recognise_narration(self, held: Sequence[Message], known: dict[str, int]) -> None:
        """System text that a sync or an import stored as narration is a line like any other."""
        for at, turn in enumerate(self.turns):
            if turn.kind == "aside" and turn.text in known and held[known[turn.text]][0] is None:
                self.turns[at] = replace(turn, kind="line")  # a copy, since it is an aside again once retracted

    def _lines(self, log: Sequence[str], known: dict[str, int]) -> list[Turn]:
        """The lines, with those split again that the story has apart and the client has since joined."""
        for at in reversed([at for at, t in enumerate(self.turns) if t.kind == "line" and t.text not in known]):
            turn = self.turns[at]
            if pieces := _pieces(turn.text, log, known):
                labels = [turn.label, *[""] * (len(pieces) - 1)]
                self.turns[at : at + 1] = [
                    Turn(turn.message, "line", *each) for each in zip(pieces, labels, strict=True)
                ]
                self.turns[at].thought = turn.thought
        lines = [turn for turn in self.turns if turn.kind == "line"]
        if lines and self._is_prefill(last := lines[-1]) and not (log and log[-1] == last.text):
            last.kind = "prompt" if last.speaker or not self.people.group else "aside"
            lines.pop()
        return lines

    def _is_prefill(self, turn: Turn) -> bool:
        """It may as well be the speaker's last reply, which will come back once more."""
        ends = turn.message == len(self.messages) - 1 and self.messages[-1]["role"] == "assistant"
        return ends and turn.speaker in (None, self.people.speaker)

    def _read_asides(self, live: LiveStory) -> dict[int, list[Step]]:
        """Who comes and goes before each message."""
        steps: dict[int, list[Step]] = {}
        waiting: list[Step] = []
        speaker = None
        for at, turn in enumerate(self.turns):
            if turn.place is not None:
                speaker = turn.speaker
                if waiting:
                    steps[turn.place], waiting = waiting, []
            elif turn.kind == "aside" and turn.text:
                name = turn.speaker or speaker
                person = next(iter(live.cast.roster.exactly(name)), None) if name else None
                self.readings[at] = self.reader.read(live.cast, turn.text, person, bool(turn.speaker))
                waiting += self.readings[at].steps
        return steps

    def _mirror(self, sent: list[ChatMessage], steps: dict[int, list[Step]], first: int, whole: bool) -> bool:
        with self.engine.changing(self.story, "proxy") as draft:
            live = draft.live
            mirrored = mirror(draft, Transcript.model_construct(messages=sent, members=()), READ_AT_ONCE)
            self.changes.added += mirrored.changes.added
            self.changes.edited += mirrored.changes.edited
            self.changes.deleted += mirrored.changes.deleted
            self.warnings += mirrored.warnings
            if mirrored.read < len(sent):
                return False
            positions = comparing.held(live).positions
            if whole:
                self._place(draft, positions, steps, first)
            else:
                asides.mark(draft, positions, steps, first)
        return True

    def _go_on(self, new: list[Message], positions: list[int], steps: dict[int, list[Step]], first: int) -> None:
        """The usual turn only adds, and so need not compare the whole chat again."""
        with self.engine.changing(self.story, "proxy") as draft:
            live = draft.live
            if live.current.revision != self.revision:  # another process wrote first
                self.revision = -1
                return
            for speaker, text in new:
                positions.append(end := len(live.timeline))
                event = {"id": comparing.message_id(live), "speaker": speaker, "text": text}
                editing.insert(draft, end, [checked(NewEvent, event, "message")])
            self.changes.added = len(new)
            self._place(draft, positions, steps, first)

    def _place(self, draft: Draft, positions: list[int], steps: dict[int, list[Step]], first: int) -> None:
        """Exits go in first, so that nobody who has just left is let in as someone never placed."""
        live, revision = draft.live, draft.live.current.revision
        asking = bool(self.changes.added) and live.timeline.events[-1].details.speaker == live.options.player
        asides.mark(draft, positions, steps, first)
        members.let_in(draft, Transcript(messages=[], members=tuple(self.people.arriving)), asking)
        if self.people.group:
            answering.note(draft, self.messages, self.turns, self.people.speaker)
        self._settle(live, positions if live.current.revision == revision else comparing.held(live).positions)

    def _settle(self, live: LiveStory, positions: list[int], sought: Sequence[Kind] = ("quote",)) -> None:
        self.positions, self.revision = positions, live.current.revision
        if quotes := [turn for turn in self.turns if turn.kind in sought]:
            known = {live.timeline.events[position].text: place for place, position in enumerate(positions)}
            for turn in quotes:
                turn.place = known.get(turn.text)


def _pieces(text: str, log: Sequence[str], known: dict[str, int]) -> list[str] | None:
    first, gap, _ = text.partition("\n\n")
    if not gap or (at := known.get(first)) is None:
        return None
    pieces, size = [], -2
    while at < len(log) and size < len(text):
        pieces.append(log[at])
        size, at = size + 2 + len(pieces[-1]), at + 1
    return pieces if "\n\n".join(pieces) == text else None
