"""`notes.diary`: memories of the kind `diary`, written by hand or by the model."""

from storyken import limits
from storyken.errors import NotFoundError
from storyken.library.listing import PAGE, Listing, page
from storyken.library.memories import blank, taken_over
from storyken.library.noting.results import DiaryEntry
from storyken.library.noting.subject import Subject, matching, written_now
from storyken.library.organizing.studying import Reader
from storyken.recall.held import Held
from storyken.story.authoring import new_id
from storyken.story.fields import Id, checked
from storyken.story.learned import LEARNED
from storyken.story.memory import Memory, Wording


class Diary:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject

    def add(self, text: str) -> DiaryEntry:
        """Write an entry by hand."""
        fields = {"id": new_id(), "character": self._subject.person, "body": checked(Wording, text, "text")}
        made = self._subject.put("add diary entry", lambda now: Memory(kind="diary", basis=written_now(now), **fields))
        return self.get(made.id)

    def write(self, stretches: int = limits.DEFAULT_STRETCHES) -> Listing[DiaryEntry]:
        """Have the model write an entry for each of the latest stretches that lacks one. Returns the first page."""
        self._subject.have_read("diary", stretches)
        return self.list()

    def get(self, id: str) -> DiaryEntry:
        with self._subject.reading() as reader:
            return _shown(_found(reader, id))

    def update(self, id: str, text: str) -> DiaryEntry:
        """An edited entry is kept whatever the model writes later."""
        body = checked(Wording, text, "text")

        def make(reader: Reader) -> Memory:
            held, _ = _found(reader, id)
            new = held.memory.model_copy(update={"body": body})
            return taken_over(reader.lens.viewpoint, held.memory, new) if held.origin == "learned" else new

        return self.get(self._subject.put("edit diary entry", make).id)

    def remove(self, id: str) -> None:
        self._subject.put("remove diary entry", lambda reader: blank(_found(reader, id)[0].memory))

    def list(self, query: str | None = None, *, limit: int = PAGE, offset: int = 0) -> Listing[DiaryEntry]:
        """A page of the entries that hold every word of the query, newest first."""
        with self._subject.reading() as reader:
            entries = _entries(reader)[::-1]
        return page(matching(entries, query, lambda entry: entry[0].memory.body), _shown, limit, offset)


def _entries(reader: Reader) -> list[tuple[Held, bool]]:
    """Oldest first, each with whether it is dormant."""
    held = {item.memory.id: (item, False) for item in reader.lens.mind.memories.held}
    for memory in reader.lens.lore.memories:
        held.setdefault(memory.id, (Held(memory, "edited" if memory.id.startswith(LEARNED) else "written", ()), True))
    entries = [(item, dormant) for item, dormant in held.values() if item.memory.kind == "diary" and item.current]
    return sorted(
        entries, key=lambda entry: b.views if (b := entry[0].memory.basis) else max(entry[0].views, default=0)
    )


def _found(reader: Reader, id: str) -> tuple[Held, bool]:
    id = checked(Id, id, "entry")
    for entry in _entries(reader):
        if entry[0].memory.id == id:
            return entry
    raise NotFoundError(f"There is no diary entry {id!r}. List the diary to see the ids.")


def _shown(entry: tuple[Held, bool]) -> DiaryEntry:
    (held, dormant), memory = entry, entry[0].memory
    by_hand, edited = held.origin == "written", held.origin == "edited"
    return DiaryEntry(memory.id, memory.body, "person" if by_hand else "model", edited, list(memory.evidence), dormant)
