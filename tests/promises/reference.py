"""What a story should be, written as plainly as possible. It shares no code with the engine.

A state is never changed in place. Each event, character, entry and set of options carries a `version` that is new
whenever it is written, so two states are equal only if one is a true return to the other.
"""

from dataclasses import dataclass, field, replace

ROLES = ("reader", "narrator", "author")
PASSAGES = ("line", "narration")
MARKERS = ("enter", "leave")
WITH_PRESENCE = (*PASSAGES, "scene", "time")
PLACED = (*WITH_PRESENCE, *MARKERS)


@dataclass(frozen=True)
class State:
    events: list
    characters: dict
    entries: dict
    options: dict

    def spliced(self, start, stop, events):
        return replace(self, events=[*self.events[:start], *events, *self.events[stop:]])

    def cut(self, count):
        return replace(self, events=self.events[:count])

    def cast(self):
        return sorted({*self.characters, *(event["speaker"] for event in self.events if event["speaker"])})

    def companies(self):
        """Who is there at each event."""
        return [company for company, _ in self._placed()]

    def _placed(self):
        """For each event: who is there, and whom it moves if it is a marker."""
        player = self.options["player"]
        pair = set(self.characters) if len(set(self.characters) - {player}) == 1 else set()
        left, just_the_pair = None, bool(pair)
        for event in self.events:
            kind, speaker, who = event["kind"], {event["speaker"]} - {None}, set(event["who"] or ())
            if kind not in PLACED:
                yield set(), set()
                continue
            just_the_pair = just_the_pair and speaker <= pair
            carried = pair if left is None else left
            if event["present"] is not None:
                company = speaker | set(event["present"])
            elif kind == "scene":
                company = pair if just_the_pair else set()
            else:
                company = carried | speaker | (who if kind == "enter" else set())
            yield company, who - (left or set()) if kind == "enter" else who & company
            aside = event["present"] is not None and kind != "scene" and just_the_pair and company <= pair
            left = company | (carried & pair) if aside else company - (who if kind == "leave" else set())

    def _controlled(self, viewer):
        """The viewer's groups, and by position each event that a control gives them or takes from them."""
        groups, ruled = set(), {}
        for position, event in enumerate(self.events):
            if event["kind"] in PLACED or {viewer, *groups}.isdisjoint(event["who"] or ()):
                continue
            if event["kind"] == "disclose":
                ruled[position] = True
            elif event["group"]:
                (groups.add if event["kind"] == "join" else groups.discard)(f"#{event['group']}")
            for at, earlier in enumerate(self.events[:position]):
                if earlier["id"] in (event["events"] or ()):
                    ruled[at] = event["kind"] == "learn"
        return groups, ruled

    def there(self, viewer):
        everywhere = viewer in ROLES or self.options["shared_history"]
        companies = zip(self.events, self.companies(), strict=True)
        return [event["kind"] in PLACED if everywhere else viewer in company for event, company in companies]

    def perceived(self, viewer):
        """For each event, whether the viewer has a view of it."""
        there, ruled = self.there(viewer), self._controlled(viewer)[1]
        perceived, heading = [], None
        for position, (event, (_, moved)) in enumerate(zip(self.events, self._placed(), strict=True)):
            kind = event["kind"]
            steers = viewer in ("author", "narrator") and kind in ("note", "disclose")
            shows = bool(moved) if kind in MARKERS else kind in (*PLACED, "note", "disclose")
            perceived.append(shows and ruled.get(position, there[position] or steers))
            if kind == "scene":
                heading = position if event["present"] is None and ruled.get(position, True) else None
            if perceived[position] and there[position] and heading is not None:
                perceived[heading] = True  # whoever walks into a scene sees where they are
        return perceived

    def experience(self, viewer):
        """All that the timeline may tell the viewer: their views, who was there, and that they were away, how long."""
        lived, lost, seconds = [self._controlled(viewer)[0]], set(), 0
        for event, placed, there, seen in zip(
            self.events, self._placed(), self.there(viewer), self.perceived(viewer), strict=True
        ):
            if seen:
                lived += [(lost, seconds), (event, placed, there)]
                lost, seconds = set(), 0
            elif event["kind"] in (*PASSAGES, "time"):
                lost.add((event["kind"] == "time", there))
                seconds += 0 if there else event["duration"] or 0
        return [*lived, lost]

    def knows(self, viewer, known_by, owner):
        if viewer == "author" or known_by == "everyone":
            return True
        if known_by in ("owner", "author"):
            return known_by == "owner" and viewer == owner
        return not {viewer, *self._controlled(viewer)[0]}.isdisjoint(known_by)

    def purged(self, origins, version=None):
        """Without these events. With a version, presence is also stated wherever someone would be let in."""
        kept = [
            (e, company) for e, company in zip(self.events, self.companies(), strict=True) if e["origin"] not in origins
        ]
        state = replace(self, events=[event for event, _ in kept])
        for at, (event, company) in enumerate(kept if version else ()):
            if event["kind"] in WITH_PRESENCE and state.companies()[at] - company:
                state = state.spliced(at, at + 1, [event | {"present": sorted(company), "version": version}])
        return state

    def views(self, viewer):
        return [event for event, seen in zip(self.events, self.perceived(viewer), strict=True) if seen]

    def lore(self, viewer):
        """The entries and the sheet parts that the viewer knows."""
        entries = [entry for entry in self.entries.values() if self.knows(viewer, entry["known_by"], entry["owner"])]
        return entries + [
            {"of": name, "title": title, **part}
            for name, character in self.characters.items()
            for title, part in character["sheet"].items()
            if self.knows(viewer, part["known_by"], name)
        ]

    def texts(self):
        return [item["text"] for item in (*self.events, *self.lore("author"))]


@dataclass
class Story:
    """Every state that a story has been in, kept whole. Revision 1 is the first."""

    states: list
    undoable: list = field(default_factory=list)
    checkpoints: dict = field(default_factory=dict)

    @property
    def now(self):
        return self.states[-1]

    def become(self, state):
        if state != self.now:
            self.undoable.append(self.now)
            self.states.append(state)

    def undo(self):
        """False if there is nothing to take back."""
        earlier = [position for position, state in enumerate(self.undoable) if state != self.now]
        if earlier:
            self.states.append(self.undoable[earlier[-1]])
            del self.undoable[earlier[-1] :]
        return bool(earlier)

    def ever_held(self):
        return [event for state in self.states for event in state.events]

    def purge(self, origins, version):
        def without(state):
            return state.purged(origins)

        self.become(self.now.purged(origins, version))
        self.states, self.undoable = [*map(without, self.states)], [*map(without, self.undoable)]
