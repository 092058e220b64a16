"""`story.minds`: what is on a character's mind, and having them learn or sleep now."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from storyken.errors import InvalidInputError
from storyken.library import editing, layering, work
from storyken.library.engine import Engine
from storyken.library.listing import PAGE, Listing, page
from storyken.library.memories import HeldMemory, Standing, StoryMemories, opening, shown
from storyken.library.results import StoryEvent
from storyken.library.work import WorkStatus
from storyken.recall.index import Progress
from storyken.story.authoring import new_id
from storyken.story.events import NARRATION
from storyken.story.fields import Id, Name, checked
from storyken.story.memory import Evidence, MemoryKind, Origin, Strength
from storyken.story.sent import NewEvent
from storyken.story.traits import describe

Order = Literal["newest", "oldest", "important"]


@dataclass(slots=True)
class Relationship:
    """`trust` is from -1 to 1. `feeling` is the latest memory that moved it."""

    person: str
    trust: float
    feeling: HeldMemory


@dataclass(slots=True)
class ChapterSummary:
    """Of the viewer's own views of the events from `first` to `last`."""

    first: str
    last: str
    title: str
    summary: str


@dataclass(slots=True)
class MindInfo:
    """A mind at one moment, for the author. The reader, the narrator and the author have only the summaries.

    `latest` is the last passage that they perceived, as evidence for a memory that starts now.
    """

    character: str
    traits: dict[str, float]
    personality: str
    mood: HeldMemory | None
    plans: list[HeldMemory]
    facts: list[HeldMemory]
    relationships: list[Relationship]
    memories: int
    chapters: list[ChapterSummary]
    story_so_far: str
    threads: list[str]
    latest: Evidence | None = None


@dataclass(slots=True)
class MindSummary:
    """Someone who can have a mind. A newcomer is listed too."""

    id: str
    name: str


@dataclass(slots=True)
class Estimate:
    """It leaves out retries, and the further requests that a forgetting or a small context brings.

    `cost`, in US dollars, and `seconds` go by this story's earlier requests, and are null where those do not tell.
    """

    requests: int
    cost: float | None
    seconds: float | None


class Minds:
    def __init__(self, engine: Engine, story: str) -> None:
        self._engine, self._story = engine, story

    def get(self, character: str, *, as_of: str | None = None) -> MindInfo:
        """It makes no request."""
        character, as_of = checked(Name, character, "character"), checked(Id | None, as_of, "as_of")
        with self._engine.reading(self._story) as live:
            viewer = live.cast_as_of(as_of).viewer(character)
            lens = live.lenses.lens(viewer if viewer.character else live.cast.viewer("@reader"), as_of)
            mind, view, traits = lens.mind, lens.viewpoint.view, viewer.character.traits if viewer.character else {}

            def of_kind(kind: str) -> list[HeldMemory]:
                return [shown(held, viewer.name, mind.lived) for held in mind.memories.by_kind.get(kind, ())]

            last = [view(at) for at in (lens.viewpoint.kind <= NARRATION).nonzero()[0][-1:].tolist()]
            return MindInfo(
                character=viewer.name,
                traits=dict(traits),
                personality=describe(traits),
                mood=shown(mind.mood, viewer.name, mind.lived) if mind.mood else None,
                plans=of_kind("intention"),
                facts=of_kind("fact"),
                relationships=[
                    Relationship(p, trust, shown(held, viewer.name, mind.lived))
                    for p, trust, held in mind.memories.feelings
                ],
                memories=len(mind.memories.searched),
                chapters=[
                    ChapterSummary(
                        view(stretch.start).event, view(stretch.stop - 1).event, told.body.title, told.body.summary
                    )
                    for stretch, told in lens.grounds.chapters
                    if told
                ],
                story_so_far="\n\n".join(mind.so_far),
                threads=list(mind.threads),
                latest=Evidence(event=last[0].event, quote=opening(last[0].text)) if last else None,
            )

    def memories(
        self,
        character: str,
        query: str | None = None,
        *,
        kind: MemoryKind | None = None,
        origin: Origin | None = None,
        status: Standing | None = None,
        strength: Strength | None = None,
        order: Order = "newest",
        limit: int = PAGE,
        offset: int = 0,
    ) -> Listing[HeldMemory]:
        """A page of the memories that hold every word of the query, in their text, keys, people or quotes."""
        from storyken.library.noting.subject import matching

        wanted = {
            "kind": checked(MemoryKind | None, kind, "kind"),
            "origin": checked(Origin | None, origin, "origin"),
            "status": checked(Standing | None, status, "status"),
            "strength": checked(Strength | None, strength, "strength"),
        }
        order = checked(Order, order, "order")
        memories = StoryMemories(layering.Layer(self._engine, self._story), self._engine, self._story)
        held = memories.list(checked(Name, character, "character"))[:: 1 if order == "oldest" else -1]
        held = [m for m in held if all(value in (None, getattr(m, name)) for name, value in wanted.items())]
        if order == "important":
            held.sort(key=lambda memory: -memory.importance)
        return page(matching(held, query, _searched), lambda memory: memory, limit, offset)

    def estimate(self, character: str | None = None, *, rebuild: bool = False) -> Estimate:
        """What `learn` has left to do, or what `rebuild` would take. It makes no request."""
        from storyken.library.organizing import estimating
        from storyken.library.organizing.agenda import Wish

        wish = Wish(now=True, person=self._person(character), afresh=checked(bool, rebuild, "rebuild"))
        if wish.afresh and wish.person:
            raise InvalidInputError("A rebuild is of everyone's mind. Leave the character out.")
        wanted = estimating.requests(self._engine, self._story, wish)
        return Estimate(wanted.total(), *estimating.going_rate(self._engine, self._story, wanted))

    def learn(self, character: str | None = None, progress: Progress | None = None) -> WorkStatus:
        """Have everyone, or one character, learn up to the latest event now. It raises if any of that fails."""
        engine, person = self._engine, self._person(character)
        engine.roles.model("organizer")
        work.forgive(engine, self._story)
        work.raise_for(work.finish(engine, self._story, progress, now=True, person=person))
        return work.status(engine, self._story)

    def sleep(self, who: Iterable[str] | str | None = None) -> StoryEvent:
        """Add a `sleep` event for everyone or for some. It ends their chapter, and presses and merges memories."""
        event = checked(NewEvent, {"kind": "sleep", "who": who}, "sleep")
        with self._engine.changing(self._story, "sleep") as draft:
            return editing.insert(draft, len(draft.live.timeline), [event])[0]

    def rebuild(self, progress: Progress | None = None) -> WorkStatus:
        """Learn the whole story again. What people wrote or edited is kept, and `undo` brings back the rest."""
        with self._engine.changing(self._story, "rebuild") as draft:
            self._engine.roles.model("organizer")
            layering.configure(draft, {"generation": new_id()})
        return self.learn(progress=progress)

    def list(self) -> Sequence[MindSummary]:
        """Everyone, and first those for whom most has been written or learned. It builds no mind, and so is quick."""
        with self._engine.reading(self._story) as live:
            cast, lessons = live.cast, (r.body for r in live.learned.by_number.values() if r.kind == "lesson")
            held = Counter(write.memory.character for lesson in lessons for write in lesson.writes)
            held.update(memory.character for memory in cast.setting.memories.values())
            spoke = {cast.identify(person) for person, _ in cast.speakers} - {cast.options.player}
            people = sorted(cast.characters.values(), key=lambda c: (-held[c.id] - len(c.traits), c.id not in spoke))
        return [MindSummary(character.id, character.name) for character in people]

    def _person(self, character: str | None) -> str | None:
        with self._engine.reading(self._story) as live:
            return None if character is None else live.cast.roster.one(checked(Name, character, "character"))


def _searched(memory: HeldMemory) -> str:
    words = memory.title, memory.body, memory.gist, memory.emotion, memory.told_by, *memory.keys, *memory.about
    return " ".join(filter(None, (*words, *(item.quote for item in memory.evidence))))
