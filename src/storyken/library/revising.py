"""Puts a manuscript into a story. If the story holds an earlier draft, only what differs is changed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from storyken.formats.manuscript.book import Book, Piece
from storyken.formats.manuscript.matching import matched
from storyken.library.draft import NEW_BATCH
from storyken.library.live import LiveStory
from storyken.library.results import DraftChanges
from storyken.story.authoring import new_id
from storyken.story.events import START, Details, Event
from storyken.story.layout import Layout, SourceFile


@dataclass(frozen=True)
class Revision:
    events: list[Event]  # the whole timeline
    layout: Layout
    changes: DraftChanges
    warnings: list[str]


def overlapping(live: LiveStory, layout: Layout, book: Book) -> set[str]:
    """The files of an earlier draft that have much of their text in common with this one."""
    texts = {piece.text for piece in book.pieces if piece.kind == "narration"}
    found = set()
    for file in layout.files:
        events = filter(None, map(live.timeline.by_id.get, file.events))
        own = {event.text for event in events if event.kind == "narration"}
        shared, least = sum(map(len, own & texts)), min(sum(map(len, own)), sum(map(len, texts)))
        if 3 * shared >= least > 0:
            found.add(file.name)
    return found


def _superseded(live: LiveStory, layout: Layout, book: Book) -> list[SourceFile]:
    """The files that this book takes the place of. With none, it goes on from them."""
    names = overlapping(live, layout, book) | (book.units.keys() - {""})
    files = [file for file in layout.files if file.name in names]
    return list(layout.files) if book.folder and (files or book.name == layout.id) else files


def revision(live: LiveStory, layout: Layout, book: Book) -> Revision:
    files = _superseded(live, layout, book)
    replaced = {event for file in files for event in file.events}
    old = [event for event in live.timeline.events if event.id in replaced]
    pairs, moved = matched([(e.kind, e.text) for e in old], [(p.kind, p.text) for p in book.pieces])
    ids = {piece: old[pairs[at]].id if at in pairs else new_id() for at, piece in enumerate(book.pieces)}
    # One batch, so that the book is read as if it had been imported whole.
    batch = Counter(event.batch for event in old).most_common(1)[0][0] if old else NEW_BATCH
    marked, fresh = set(layout.flashbacks), Details(take=int(live.options.mode == "perspectives"))
    new, edited, unparted = [], [], 0
    for piece, event_id in ids.items():
        before = live.timeline.by_id.get(event_id)
        event = before or Event(
            0, 0, event_id, piece.kind, piece.text, Details() if piece.kind == "scene" else fresh, batch
        )
        if event.text != piece.text:
            unparted += event.details.parts is not None
            event = event._replace(text=piece.text, details=replace(event.details, parts=None))
        if piece.flashback or event_id in marked:  # a mark that the author made in the story is left alone
            anchor = ids[piece.flashback] if isinstance(piece.flashback, Piece) else piece.flashback and START
            if anchor != event.details.flashback:
                event = event._replace(details=replace(event.details, flashback=anchor))
        edited += [event_id] * (before is not None and event is not before)
        new.append(event)
    kept = set(ids.values())
    changes = DraftChanges(
        [event.id for event in new if not event.origin],
        edited,
        [new[at].id for at in moved],
        [event.id for event in old if event.id not in kept],
        len(pairs) - len({*edited, *(new[at].id for at in moved)}),
    )
    warnings = [f"The parts stated for {unparted:,} of the edited paragraphs are now inferred again."] * bool(unparted)
    events = _woven(live.timeline.events, replaced, new)
    return Revision(events, _laid_out(layout, files, book, ids), changes, warnings)


def _woven(timeline: Sequence[Event], replaced: set[str], new: list[Event]) -> list[Event]:
    """What is not from these files, such as the author's controls, stays after the paragraph that it followed."""
    kept = {event.id for event in new}
    following: dict[str | None, list[Event]] = {}
    opening: list[Event] = []
    held = opening
    last = max((at for at, event in enumerate(timeline) if event.id in replaced), default=-1)
    for at, event in enumerate(timeline):
        if event.id in kept:
            held = following[event.id] = []
        elif event.id in replaced:
            held = following.setdefault(None, []) if held is opening else held
        else:
            # After the last paragraph, another file's text waits for whatever this one has gained.
            closing = at > last >= 0 and event.kind in ("scene", "narration", "line")
            held = following.setdefault("", []) if closing else held
            held.append(event)
    body = [event for own in new for event in (own, *following.get(own.id, ()))]
    return [*opening, *following.get(None, ()), *body, *following.get("", ())]


def _laid_out(layout: Layout, superseded: list[SourceFile], book: Book, ids: dict[Piece, str]) -> Layout:
    by_file: dict[str, list[Piece]] = {name: [] for name in book.units}
    for piece in book.pieces:
        by_file[piece.file].append(piece)
    # One chapter of a folder, imported alone, keeps its place in the folder.
    alone = len(superseded) == len(by_file) == 1 and superseded[0].name.endswith(f"/{book.name}")
    new = [
        SourceFile(
            name=superseded[0].name if alone else name,
            unit=book.units[name],
            events=tuple(ids[piece] for piece in pieces),
            lines=tuple(piece.line for piece in pieces),
        )
        for name, pieces in by_file.items()
    ]
    gone = {event for file in superseded for event in file.events}
    at = layout.files.index(superseded[0]) if superseded else len(layout.files)
    others = [file for file in layout.files[at:] if file not in superseded]
    return Layout(
        id=layout.id if at or others else book.name,
        files=(*layout.files[:at], *new, *others),
        chapters=(*(e for e in layout.chapters if e not in gone), *(ids[p] for p in book.pieces if p.chapter)),
        flashbacks=(*(e for e in layout.flashbacks if e not in gone), *(ids[p] for p in book.pieces if p.flashback)),
    )
