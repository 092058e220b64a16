"""`notes.proposals`: facts that a model drew from a character's views, which no mind reads until they are approved.

A decision is a memory in the story's own setting, so it goes back with a restore.
"""

from collections.abc import Iterator
from typing import NamedTuple

from storyken import limits
from storyken.errors import ConflictError, InvalidInputError, NotFoundError
from storyken.library.game.lore import Facts
from storyken.library.listing import PAGE, Listing, page
from storyken.library.memories import taken_over
from storyken.library.noting.results import ProposalStatus, ProposedFact
from storyken.library.noting.subject import Subject, matching
from storyken.library.organizing.noting import noted
from storyken.library.organizing.studying import Reader
from storyken.recall import words
from storyken.story.fields import Id, checked
from storyken.story.game import GAME, PLAYER, game_id
from storyken.story.learned import LEARNED, fingerprint
from storyken.story.memory import Evidence, Memory, Status, Wording

_PROPOSED = f"{LEARNED}fact-"


class _Item(NamedTuple):
    memory: Memory
    status: ProposalStatus
    dormant: bool = False


class Proposals:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject

    def propose(self, stretches: int = limits.DEFAULT_STRETCHES) -> Listing[ProposedFact]:
        """Have the model read those of the latest stretches that it has not. Returns the first page of the pending."""
        self._subject.have_read("propose", stretches)
        return self.list(status="pending")

    def get(self, id: str) -> ProposedFact:
        with self._subject.reading() as reader:
            return self._shown(reader, _found(reader, id))

    def approve(self, id: str, text: str | None = None) -> ProposedFact:
        """Make it a fact that this character knows in this story alone, reworded if `text` is given."""
        return self._decide("approve fact", id, "active", checked(Wording | None, text, "text"))

    def reject(self, id: str) -> ProposedFact:
        """It is not proposed again. An approval can be taken back in this way, and a rejection by approving."""
        return self._decide("reject fact", id, "rejected", None)

    def promote(self, id: str) -> ProposedFact:
        """Copy an approved fact into the game's world, for this NPC in every save. Doing so again adds nothing."""
        person = self._subject.person
        with self._subject.reading() as reader:
            item, world = _found(reader, id), reader.live.options.world
        if world != GAME or person == PLAYER:
            raise InvalidInputError("Only an NPC's fact in a save game can be promoted.")
        if item.status != "approved":
            raise ConflictError(f"The fact is {item.status}. Approve it first.")
        fact = {"id": self._promoted_id(item.memory), "text": item.memory.body, "npc": game_id(person)}
        Facts(self._subject.engine).extend([fact], skip_existing=True)
        shown = self.get(id)
        shown.promoted = fact["id"]
        return shown

    def list(
        self, query: str | None = None, *, status: ProposalStatus | None = None, limit: int = PAGE, offset: int = 0
    ) -> Listing[ProposedFact]:
        """A page of those that hold every word of the query: the pending first, and then the newest."""
        status = checked(ProposalStatus | None, status, "status")
        with self._subject.reading() as reader:
            items = [item for item in _items(reader)[::-1] if status in (None, item.status)]
            found = matching(items, query, lambda item: item.memory.body)
            return page(found, lambda item: self._shown(reader, item), limit, offset)

    def _decide(self, action: str, id: str, status: Status, text: str | None) -> ProposedFact:
        def make(reader: Reader) -> Memory:
            old = _found(reader, id)
            new = old.memory.model_copy(update={"status": status, "body": text or old.memory.body})
            return taken_over(reader.lens.viewpoint, old.memory, new) if old.status == "pending" else new

        return self.get(self._subject.put(action, make).id)

    def _promoted_id(self, memory: Memory) -> str:
        """The same words for the same NPC are one fact, whichever save they come from."""
        return f"promoted-{fingerprint(self._subject.person, memory.body.casefold().split())[:12]}"

    def _shown(self, reader: Reader, item: _Item) -> ProposedFact:
        memory, copy = item.memory, self._promoted_id(item.memory)
        promoted = copy if copy in reader.live.cast.setting.entries else None
        return ProposedFact(memory.id, memory.body, item.status, list(memory.evidence), item.dormant, promoted)


def _found(reader: Reader, id: str) -> _Item:
    id = checked(Id, id, "proposal")
    for item in _items(reader):
        if item.memory.id == id:
            return item
    raise NotFoundError(f"There is no proposed fact {id!r}. List the proposals to see their ids.")


def _items(reader: Reader) -> list[_Item]:
    decided = {memory.id: memory for memory in reader.lens.lore.memories if memory.id.startswith(_PROPOSED)}
    standing = {memory.id for memory, _ in reader.grounds.written}
    items = [
        _Item(memory, "rejected" if memory.status == "rejected" else "approved", memory.id not in standing)
        for memory in decided.values()
        if memory.status != "removed"
    ]
    said, quoted = {_gist(item.memory) for item in items}, dict[Evidence, set[str]]()
    for memory in (item.memory for item in items if item.memory.evidence):
        quoted.setdefault(memory.evidence[0], set()).add(memory.id)
    for answer in _answers(reader):
        ids = {memory.id for memory in answer}
        for memory in answer:
            # One quote may bear several facts. But in an answer that lacks the decided one, it is that one reworded.
            reworded = not quoted.get(memory.evidence[0], set()) <= ids
            if memory.id not in decided and _gist(memory) not in said and not reworded:
                said.add(_gist(memory))
                items.append(_Item(memory, "pending"))
    return items


def _answers(reader: Reader) -> Iterator[list[Memory]]:
    """What the model proposed from each stretch that they still have."""
    for stretch, result in noted(reader, "propose"):
        answer = []
        for write in result.body.writes if result else ():
            event = reader.lens.viewpoint.view(stretch.start + write.view).event
            id_ = _PROPOSED + fingerprint(write.memory.character, write.quote, write.memory.body)[:12]
            evidence = (Evidence(event=event, quote=write.quote),)
            answer.append(write.memory.model_copy(update={"id": id_, "evidence": evidence}))
        yield answer


def _gist(memory: Memory) -> object:
    """The same whatever the letter case, the punctuation and the forms of the words."""
    return tuple(words.read(memory.body)[0]) or memory.body
