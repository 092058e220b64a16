"""`story.voices`: how each character speaks, and where that drifts."""

from storyken.audit.speakers import voices
from storyken.errors import InvalidInputError, NotFoundError
from storyken.library.engine import Engine
from storyken.library.live import LiveStory, collector_paused
from storyken.story.fields import Id, Name, checked
from storyken.story.voice import Drift as Drift
from storyken.story.voice import Voice


def drift(live: LiveStory, as_of: str | None = None) -> list[Drift]:
    """Every character's drift, in the order of telling. The story is locked."""
    found = [each for voice in _measured(live, as_of).values() for each in voice.drift]
    return sorted(found, key=lambda each: live.timeline.position(each.events[0]))


def _measured(live: LiveStory, as_of: str | None) -> dict[str, Voice]:
    with collector_paused():
        return voices(live.lenses.gate(live.cast.viewer("@author"), as_of))


class Voices:
    """Measured from what each character says aloud, whenever it is asked for. It needs no model, and stores nothing."""

    def __init__(self, engine: Engine, story: str) -> None:
        self._engine, self._story = engine, story

    def get(self, character: str, *, as_of: str | None = None) -> Voice:
        character, as_of = checked(Name, character, "character"), checked(Id | None, as_of, "as_of")
        with self._engine.reading(self._story) as live:
            viewer = live.cast_as_of(as_of).viewer(character)
            if viewer.character is None:
                raise InvalidInputError(f"The {viewer.role} has no lines. Ask for a character's voice.")
            if voice := _measured(live, as_of).get(viewer.character.id):
                return voice
        raise NotFoundError(f"{viewer.name} has said nothing aloud, so there is no voice to measure.")

    def drift(self, *, as_of: str | None = None) -> list[Drift]:
        """Where anyone's voice changes by more than chance, in the order of telling."""
        as_of = checked(Id | None, as_of, "as_of")
        with self._engine.reading(self._story) as live:
            return drift(live, as_of)

    def list(self, *, as_of: str | None = None) -> list[Voice]:
        """Everyone who speaks, whoever says most first."""
        as_of = checked(Id | None, as_of, "as_of")
        with self._engine.reading(self._story) as live:
            return [*_measured(live, as_of).values()]
