"""Importing a manuscript: its cast, its narrator and its text, as one revision."""

from collections.abc import Sequence
from typing import NamedTuple

from storyken.errors import ConflictError
from storyken.formats.manuscript.book import Book
from storyken.formats.manuscript.casting import propose
from storyken.library import revising
from storyken.library.draft import Draft, new_piece
from storyken.library.engine import Engine
from storyken.library.live import LiveStory
from storyken.library.manuscript import cast_with, layout_of, with_narrator
from storyken.library.results import ImportedManuscript
from storyken.store import log
from storyken.store.database import Connection
from storyken.story import authoring
from storyken.story.layer import LAYOUT, Piece
from storyken.story.layout import Layout
from storyken.story.names import Roster
from storyken.story.world import Character


class Casting(NamedTuple):
    """What the author says of who is in a book. None leaves it to the rules."""

    cast: Sequence[Character] | None = None
    narrator: str | None = None


def earlier_draft(engine: Engine, connection: Connection, book: Book) -> str | None:
    """The story that was imported from a file or folder of this name, and has much the same text. Never a fork."""
    found = []
    for story in log.stories_with(connection, LAYOUT, book.name):
        live = LiveStory(story, engine.database, engine.worlds)
        live.catch_up(connection)
        if (layout := layout_of(live)) and layout.id == book.name and revising.overlapping(live, layout, book):
            found.append(story)
    if len(found) > 1:
        raise ConflictError(
            f"Several stories hold a draft of it: {', '.join(found[:10])}. Import it into one, or as a new story."
        )
    return found[0] if found else None


def tell(draft: Draft, book: Book, casting: Casting) -> tuple[ImportedManuscript, list[str]]:
    live, before = draft.live, layout_of(draft.live)
    revision = revising.revision(live, before or Layout(id=book.name), book)
    warnings = [*book.warnings, *revision.warnings]
    proposal = propose([event.text for event in revision.events if event.kind == "narration"])
    joining = (
        _newcomers(live, proposal.cast) if casting.cast is None else _unknown(live.cast.setting.roster, casting.cast)
    )
    characters = authoring.added(live.cast.setting, [_as_met(live, character) for character in joining])
    pieces = [*live.pieces, *map(new_piece, characters)]

    if casting.narrator:
        pieces = with_narrator(live, pieces, casting.narrator)
    elif before is None and live.options.narrator is None and proposal.first_person:
        teller = next((person for person in proposal.cast if person.name == proposal.narrator), None)
        known = _bearers(cast_with(live, pieces).roster, teller) if teller else []
        if len(known) == 1:
            pieces = with_narrator(live, pieces, known[0])
        else:
            warnings.append("It is told in the first person, but by whom is unclear. Name the narrator.")
    if revision.layout != before:
        pieces = _with_layout(pieces, revision.layout)
    cast = cast_with(live, pieces)
    if not cast.characters:
        warnings.append("Nobody was found for the cast, so only the reader has the text. Give a cast.")
    draft.put_timeline(revision.events, cast)
    draft.put_pieces(pieces)
    draft.save()
    added = [character for character in characters if isinstance(character, Character)]
    narrator = cast.name(cast.options.narrator)
    chapters = len(revision.layout.chapters)
    return ImportedManuscript(chapters, added, narrator, revision.changes if before else None), warnings


def _newcomers(live: LiveStory, proposed: list[Character]) -> list[Character]:
    """Whoever the earlier draft already showed, and is not in the cast, is someone whom the author left out."""
    unknown = [character for character in proposed if not _bearers(live.cast.setting.roster, character)]
    if not unknown or layout_of(live) is None:
        return unknown
    earlier = propose([event.text for event in live.timeline.events if event.kind == "narration"]).cast
    seen = Roster((character.name, character.name, character.aliases) for character in earlier)
    return [character for character in unknown if not _bearers(seen, character)]


def _unknown(roster: Roster, given: Sequence[Character]) -> list[Character]:
    return [character for character in given if not roster.exactly(character.id or character.name)]


def _bearers(roster: Roster, character: Character) -> list[str]:
    names = (character.name, *character.aliases)
    exact = [person for name in names for person in roster.exactly(name)]
    return list(dict.fromkeys(exact or roster.matching(character.name)))


def _as_met(live: LiveStory, character: Character) -> Character:
    """Someone who has already been placed as a newcomer stays the same person."""
    person = live.cast.newcomer(character.name)
    met = not character.id and person in live.cast.characters
    return character.model_copy(update={"id": person}) if met else character


def _with_layout(pieces: list[Piece], layout: Layout) -> list[Piece]:
    return [*(piece for piece in pieces if not isinstance(piece.value, Layout)), new_piece(layout)]
