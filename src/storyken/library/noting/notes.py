"""`story.notes(character)`: one character's summary, diary and proposed facts in one story."""

from typing import TYPE_CHECKING

from storyken.errors import NotFoundError
from storyken.knowledge.cast import ById
from storyken.library.engine import Engine
from storyken.library.noting.results import SummaryInfo
from storyken.story.fields import checked
from storyken.story.memory import Wording

if TYPE_CHECKING:
    from storyken.library.noting.diary import Diary
    from storyken.library.noting.proposals import Proposals
    from storyken.library.noting.subject import Subject


class Notes:
    """`character` is an id. What writes notes is imported on first use, since a turn only ever reads the summary."""

    def __init__(self, engine: Engine, story: str, character: str) -> None:
        self._engine, self._story, self._character = engine, story, character

    @property
    def diary(self) -> "Diary":
        from storyken.library.noting.diary import Diary

        return Diary(self._subject)

    @property
    def proposals(self) -> "Proposals":
        from storyken.library.noting.proposals import Proposals

        return Proposals(self._subject)

    def summary(self) -> str:
        """The story so far as their contexts have it, or nothing. It makes no request."""
        with self._engine.reading(self._story) as live:
            return "\n\n".join(live.lenses.lens(live.cast.viewer(ById(self._character)), None).mind.so_far)

    def summary_info(self) -> SummaryInfo:
        """The summary, and who wrote it."""
        from storyken.library.noting import summary

        return summary.info(self._subject)

    def edit_summary(self, text: str) -> SummaryInfo:
        """Put your own words in its place. The organizer may add later chapters after them, and never changes them."""
        from storyken.library.noting import summary

        summary.edit(self._subject, checked(Wording, text, "text"))
        return self.summary_info()

    def regenerate_summary(self, *, extracts: bool = False) -> SummaryInfo:
        """Write it afresh from all of their views, in place of any edit. With no model, it is made of `extracts`."""
        from storyken.library.noting import summary

        summary.regenerate(self._subject, checked(bool, extracts, "extracts"))
        return self.summary_info()

    def clear_summary(self) -> None:
        """Drop the edited or regenerated summary, which leaves the organizer's, if there is one."""
        from storyken.library.noting import summary

        summary.clear(self._subject)

    @property
    def _subject(self) -> "Subject":
        from storyken.library.noting.subject import Subject

        with self._engine.reading(self._story) as live:
            if self._character not in live.cast.characters:
                raise NotFoundError(f"The story has no character with the id {self._character!r}.")
        return Subject(self._engine, self._story, self._character)
