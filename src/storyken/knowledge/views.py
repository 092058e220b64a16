"""The words of a passage that reach one person."""

from collections.abc import Callable, Iterable

from storyken.knowledge.perceiving.manner import speech_and_action
from storyken.story.events import MARKS, Event
from storyken.story.inferred import Span

# Words; whether it is yet to be told if they are said or done; and where they start, unless they are a stand-in.
_Piece = tuple[str, bool, int | None]


def perceived(event: Event, ids: frozenset[str], sees: bool, name: Callable[[str], str | None]) -> str | None:
    """The passage as it reaches someone with these ids, who sees and hears or only hears. None if nothing does."""
    view = _joined(words for words, _, _ in _pieces(event, ids, sees, name))
    return view if view.strip(MARKS) else None


def reached(event: Event, ids: frozenset[str], sees: bool) -> list[tuple[int, int]]:
    """The stretches of the passage's text that `perceived` is made of."""
    return [(at, at + len(words)) for words, _, at in _pieces(event, ids, sees, lambda _: None) if at is not None]


def _pieces(event: Event, ids: frozenset[str], sees: bool, name: Callable[[str], str | None]) -> list[_Piece]:
    text, details = event.text, event.details
    sees = sees or details.speaker in ids
    if details.parts:
        spans: Iterable[Span] = details.parts
    else:
        spans = _with_the_rest(details.private, len(text))
    pieces: list[_Piece] = []
    at = 0
    for span in spans:
        words, start, at = text[at : span.stop], at, span.stop
        if span.kind in ("speech", "action"):
            if sees or span.kind == "speech" or not details.parts:
                pieces.append((words, not details.parts, start))
        elif span.kind != "ooc" and (span.by in ids or not ids.isdisjoint(span.to)):
            pieces.append((words, False, start))
        elif span.kind == "whisper" and sees:
            pieces.append((_noticed(span, name), False, None))
    return pieces if sees or details.parts else _heard(pieces, event.kind == "line")


def _with_the_rest(private: Iterable[Span], size: int) -> list[Span]:
    spans, at = [], 0
    for span in private:
        spans += [Span(at, span.start, "action"), span]
        at = span.stop
    return [*spans, Span(at, size, "action")]


def _heard(pieces: list[_Piece], is_line: bool) -> list[_Piece]:
    """Only the speech of the public pieces. They are read as one text, since a quote in one changes how all read."""
    public = "".join(words for words, open_, _ in pieces if open_)
    speech = [span for span in speech_and_action(public, is_line) if span.kind == "speech"]
    heard, start = list[_Piece](), 0
    for words, open_, at in pieces:
        if not open_ or at is None:
            heard.append((words, False, at))
            continue
        stop = start + len(words)
        heard += [
            (public[max(s.start, start) : min(s.stop, stop)], False, at + max(s.start - start, 0))
            for s in speech
            if s.start < stop and start < s.stop
        ]
        start = stop
    return heard


def _noticed(whisper: Span, name: Callable[[str], str | None]) -> str:
    who = (name(whisper.by) if whisper.by else None) or "Someone"
    listeners = sorted({name(person) or "someone" for person in whisper.to if person != whisper.by})
    return f"[{who} whispers to {' and '.join(listeners)}.]" if listeners else f"[{who} says something privately.]"


def _joined(pieces: Iterable[str]) -> str:
    """A cut leaves no trace: just one space, or the line break that stood beside it."""
    joined: list[str] = []
    breaks: list[str] = []
    for piece in pieces:
        words = piece.strip()
        before, _, after = piece.partition(words) if words else (piece, "", "")
        breaks.append(before)
        if words:
            if joined:
                joined.append(next((space for space in breaks if "\n" in space), " "))
            joined.append(words)
            breaks = [after]
    return "".join(joined)
