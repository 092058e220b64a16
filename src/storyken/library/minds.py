"""`story.minds`: what is on a character's mind, and having them learn or sleep now."""

from collections.abc import Iterable
from dataclasses import dataclass

from storyken.library import editing, layering, work
from storyken.library.engine import Engine
from storyken.library.memories import HeldMemory, shown
from storyken.library.results import StoryEvent
from storyken.library.work import WorkStatus
from storyken.recall.index import Progress
from storyken.story.authoring import new_id
from storyken.story.fields import Id, Name, checked
from storyken.story.sent import NewEvent
from storyken.story.traits import describe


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
    """A mind at one moment, for the author. The reader, the narrator and the author have only the summaries."""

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
            )

    def learn(self, character: str | None = None, progress: Progress | None = None) -> WorkStatus:
        """Have everyone, or one character, learn up to the latest event now. It raises if any of that fails."""
        engine = self._engine
        with engine.reading(self._story) as live:
            person = None if character is None else live.cast.roster.one(checked(Name, character, "character"))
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
