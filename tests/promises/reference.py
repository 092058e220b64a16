"""What a story should be, written as plainly as possible. It shares no code with the engine.

A state is never changed in place. Each event, character, entry and set of options carries a `version` that is new
whenever it is written, so two states are equal only if one is a true return to the other.
"""

from dataclasses import dataclass, field, replace

ROLES = ("reader", "narrator", "author")
PASSAGES = ("line", "narration")
AWAY = "away"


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
        player = self.options["player"]
        pair = set(self.characters) if len(set(self.characters) - {player}) == 1 else set()
        companies, company, just_the_pair = [], pair, bool(pair)
        for event in self.events:
            speaker = {event["speaker"]} - {None}
            just_the_pair = just_the_pair and speaker <= pair
            if event["kind"] == "note":
                companies.append(set())
                continue
            if event["present"] is not None:
                company = speaker | set(event["present"])
            elif just_the_pair:
                company = pair
            elif event["kind"] == "scene":
                company = set()
            else:
                company = company | speaker
            companies.append(company)
        return companies

    def perceived(self, viewer):
        """For each event, whether the viewer has a view of it."""
        if viewer in ("author", "narrator"):
            return [True] * len(self.events)
        if viewer == "reader" or self.options["shared_history"]:
            return [event["kind"] != "note" for event in self.events]
        perceived, heading = [viewer in company for company in self.companies()], None
        for position, event in enumerate(self.events):
            if event["kind"] == "scene":
                heading = position if event["present"] is None else None
            if perceived[position] and heading is not None:
                perceived[heading] = True  # whoever walks into a scene sees where they are
        return perceived

    def experience(self, viewer):
        """All that the timeline may tell the viewer: their views, who was there, and where they were away."""
        lived = []
        for event, company, seen in zip(self.events, self.companies(), self.perceived(viewer), strict=True):
            if seen:
                lived.append((event, company))
            elif event["kind"] in PASSAGES and lived[-1:] != [AWAY]:
                lived.append(AWAY)
        return lived

    def views(self, viewer):
        return [event for event, seen in zip(self.events, self.perceived(viewer), strict=True) if seen]

    def lore(self, viewer):
        """The entries and the sheet parts that the viewer knows."""
        entries = [entry for entry in self.entries.values() if knows(viewer, entry["known_by"], entry["owner"])]
        return entries + [
            {"of": name, "title": title, **part}
            for name, character in self.characters.items()
            for title, part in character["sheet"].items()
            if knows(viewer, part["known_by"], name)
        ]

    def texts(self):
        return [item["text"] for item in (*self.events, *self.lore("author"))]


def knows(viewer, known_by, owner):
    if viewer == "author" or known_by == "everyone":
        return True
    return viewer == owner if known_by == "owner" else known_by != "author" and viewer in known_by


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

    def purge(self, origins):
        def without(state):
            return replace(state, events=[event for event in state.events if event["origin"] not in origins])

        self.become(without(self.now))
        self.states, self.undoable = [*map(without, self.states)], [*map(without, self.undoable)]
