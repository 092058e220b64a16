"""`story.as_character`: all that may be read or written by a caller who must know no more than one character.

It takes no event id and no name, since whether one exists is a thing to learn, and it returns only words from the
viewpoint. Receipts, ids, scores, warnings and the text of errors are the author's, and stop here.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from storyken import limits
from storyken.errors import ConflictError, InvalidInputError, NotFoundError, StorykenError
from storyken.knowledge.cast import ById
from storyken.knowledge.moment import Company
from storyken.knowledge.standing import company, opening
from storyken.library import arguments, indexing, reading
from storyken.library.draft import Draft
from storyken.library.engine import Engine
from storyken.library.traces.contexts import traced_context
from storyken.recall.compose import Request
from storyken.story.authoring import new_id
from storyken.story.events import Details, Event
from storyken.story.fields import Prose, Text, checked

_logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Remembered:
    """A passage that the character perceived, a memory of theirs, or an entry that they know."""

    kind: str
    text: str
    speaker: str | None = None
    when: str | None = None


class _OutOfPlaceError(ConflictError):
    """Its message says only where the character is, which they know."""


def bind(engine: Engine, story: str, name: str) -> "InCharacter":
    with engine.reading(story) as live:
        # A short form counts only among declared characters, so that a newcomer met elsewhere cannot put it in doubt.
        people = live.cast.roster.exactly(name) or live.cast.setting.roster.matching(name)
    if not people:
        raise NotFoundError(f"There is no character called {name!r}. Give a character's name or id, not a role.")
    if len(people) > 1:
        raise InvalidInputError(f"{name!r} fits more than one character. Use the full name or the id.")
    return InCharacter(engine, story, people[0])


class InCharacter:
    """One character's hold on a story. It follows their id through a rename, and fails once they are gone."""

    def __init__(self, engine: Engine, story: str, character_id: str) -> None:
        self._engine, self._story = engine, story
        self.id: str = ById(character_id)

    def __repr__(self) -> str:
        return f"InCharacter({self._story!r}, {self.id!r})"

    @property
    def name(self) -> str:
        with _sealed(), self._engine.reading(self._story) as live:
            return live.cast.viewer(self.id).name

    def is_same(self, other: "InCharacter") -> bool:
        """Whether both are one person, as a newcomer is with the character who was later declared for them."""
        with _sealed(), self._engine.reading(self._story) as live:
            return self._story == other._story and live.cast.identify(self.id) == live.cast.identify(other.id)

    def context(self, about: str | None = None, budget: int = limits.DEFAULT_BUDGET, *, trace: bool = False) -> str:
        """Who they are, what they know and what they last perceived. `about` steers what is called to mind."""
        request = Request(
            message=checked(Text, "" if about is None else about, "about"),
            speaker=None,
            budget=checked(arguments.Budget, budget, "budget"),
            turns=limits.DEFAULT_TURNS,
            moments=limits.DEFAULT_MOMENTS,
        )
        build = traced_context if checked(bool, trace, "trace") else reading.context
        with _sealed():
            return build(self._engine, self._story, self.id, request, None, None, None, spoken=False).text

    def recall(self, query: str, limit: int = limits.DEFAULT_HITS) -> list[Remembered]:
        """The passages and memories that best fit a question, and then the entries that it calls to mind."""
        query, limit = checked(Prose, query, "query"), checked(arguments.HitLimit, limit, "limit")
        with _sealed():
            found = reading.recall(self._engine, self._story, self.id, query, limit, None)
        return [
            *(Remembered(hit.kind, hit.text, hit.speaker, hit.when) for hit in found.hits),
            *(Remembered("entry", ": ".join(filter(None, (e.title, e.text)))) for e in found.entries),
        ]

    def say(self, text: str) -> None:
        """Add a line of their own, among whoever is there. It cannot bring them into a scene, or wake them."""
        text, event_id = checked(Prose, text, "text"), new_id()
        with _sealed():
            with self._engine.changing(self._story, "append") as draft:
                _speak(draft, self.id, event_id, text)
            indexing.index(self._engine, self._story, [event_id])


def _speak(draft: Draft, character_id: str, event_id: str, text: str) -> None:
    live, cast, end = draft.live, draft.live.cast, len(draft.live.timeline)
    name, person = cast.viewer(character_id).name, cast.identify(character_id)
    there = company(opening(live.presence.before(end), "line", Details(pair=cast.pair), cast.identify)[0])
    # Whoever speaks is present, so a line from outside would be a way in to all that follows.
    if person not in there.here | there.hearing and not live.options.shared_history:
        raise _OutOfPlaceError(f"{name} is away or asleep, and cannot speak until the story brings them in.")
    # The company is stated, so that the words cannot add to it. Other listeners and sleepers are kept out of
    # `present`, where the words could move them, and so show that they are there.
    present, hearing, asleep = (
        tuple(sorted(people)) for people in (there.here | {person}, there.hearing, there.asleep)
    )
    take = int(live.options.mode == "perspectives")
    details = Details(person, name, present, hearing, asleep, pair=cast.pair, take=take)
    draft.put_events(end, end, [Event(0, 0, event_id, "line", text, details)])
    draft.save()
    after = live.presence.before(end + 1).after or Company()
    if person in (after.here if person in there.hearing else after.hearing):
        raise _OutOfPlaceError(f"A line cannot bring {name} in, or set them listening unseen. Leave that part out.")


@contextmanager
def _sealed() -> Iterator[None]:
    """An error may name an event, the cast or the story's size. The cause goes to the log, which is the author's."""
    try:
        yield
    except _OutOfPlaceError as error:
        raise ConflictError(str(error)) from None
    except NotFoundError:
        raise NotFoundError("The story is gone, or this character is no longer in it.") from None
    except StorykenError as error:
        _logger.warning("A call in character failed: %s", error)
        raise type(error)("The story cannot do that now. Try again later. Its owner's log has the cause.") from None
