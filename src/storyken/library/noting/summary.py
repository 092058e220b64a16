"""The summary that a person edits or regenerates. It is a memory that stands in for the organizer's story so far."""

from collections.abc import Sequence

from storyken.errors import ConflictError, InvalidInputError
from storyken.knowledge.grounds import seal_of
from storyken.knowledge.vocabulary import words_of
from storyken.library.memories import blank, taken_over
from storyken.library.noting.results import SummaryInfo
from storyken.library.noting.subject import Subject, written_now
from storyken.library.organizing.studying import Reader
from storyken.mind import asking, pages
from storyken.mind.asking import Asker
from storyken.mind.pages import Line
from storyken.mind.prompts import summary as prompts
from storyken.recall import tokens
from storyken.story.changes import pack
from storyken.story.learned import fingerprint
from storyken.story.memory import Basis, Memory

_SITTINGS = 4  # each takes a request, and each but the first takes one more to fold it in
_EXTRACT_TOKENS, _EXTRACT_SENTENCE_TOKENS, _TOLD_TOKENS = 200, 60, 700
_RARE = 5  # passages. In talk, what one says the other repeats.


def _id(subject: Subject) -> str:
    return f"summary-{fingerprint(subject.person)[:12]}"


def _stored(subject: Subject, reader: Reader) -> Memory | None:
    memory = reader.live.cast.setting.memories.get(_id(subject))
    return memory if memory and memory.kind == "summary" and memory.status == "active" else None


def _standing(reader: Reader) -> Memory | None:
    return next((held.memory for held in reader.lens.mind.memories.by_kind.get("summary", [])[-1:]), None)


def _memory(subject: Subject, text: str, basis: Basis) -> Memory:
    return Memory(id=_id(subject), character=subject.person, kind="summary", body=text, basis=basis)


def info(subject: Subject) -> SummaryInfo:
    with subject.reading() as reader:
        text, stored, standing = "\n\n".join(reader.lens.mind.so_far), _stored(subject, reader), _standing(reader)
        shown = SummaryInfo(reader.lens.viewpoint.viewer.name, text, "organizer" if text else None, None)
    if standing and standing.basis:
        shown.by = standing.basis.by
    elif stored:
        shown.dormant = stored.body
    return shown


def edit(subject: Subject, text: str) -> None:
    """As with an edited memory, it cites the passages whose rare words it keeps from what was drawn from them."""

    def make(reader: Reader) -> Memory:
        old, drawn, kept = _standing(reader), list(reader.lens.mind.so_far), words_of(text)
        new = _memory(subject, text, written_now(reader))
        if old and old.basis and old.basis.by == "person":
            drawn[0] = " ".join(item.quote for item in old.evidence)
            new = new.model_copy(update={"evidence": tuple(item for item in old.evidence if item.quote in kept)})
        return taken_over(reader.lens.viewpoint, new.model_copy(update={"body": " ".join(drawn)}), new, _RARE)

    subject.put("edit summary", make)


def clear(subject: Subject) -> None:
    with subject.reading() as reader:
        stored = _stored(subject, reader)
    if stored:
        subject.put("clear summary", lambda _: blank(stored))


def regenerate(subject: Subject, extracts: bool) -> None:
    engine = subject.engine
    with subject.reading() as reader:
        live, viewpoint, before = reader.live, reader.lens.viewpoint, _stored(subject, reader)
        count = max(0, reader.readable)
        lines = pages.lines_of(viewpoint, 0, count)
        if not any(line.view.kind in ("line", "narration", "disclose") for line in lines):
            raise InvalidInputError(f"{viewpoint.viewer.name} has seen and heard nothing yet to sum up.")
        events = [live.timeline.events[at] for at in reader.lens.gate.positions[:count].tolist()]
        asks = engine.roles.has("organizer") and not extracts
        basis = Basis(
            by="model" if asks else "extracts",
            after=events[-1].id,
            views=count,
            seal=seal_of(viewpoint, count),
            origins=pack(sorted(event.origin for event in events)),
        )
        caller, epoch = engine.caller("organizer", live, viewpoint.viewer.name) if asks else None, live.current.epoch
    text = _told(caller, lines) if caller else _extracted(lines)

    def make(now: Reader) -> Memory:
        if _stored(subject, now) != before:
            raise ConflictError("The summary was changed while it was being regenerated, and is left as it is.")
        if now.live.current.epoch != epoch or seal_of(now.lens.viewpoint, count) != basis.seal:
            raise ConflictError("The story was changed while the summary was being regenerated. Try again.")
        return _memory(subject, text, basis)

    subject.put("regenerate summary", make)


def _told(asker: Asker, lines: Sequence[Line]) -> str:
    room, told = asking.room(asker, prompts.chapter(())), None
    runs = pages.sittings(lines, room)
    step = -(-len(runs) // _SITTINGS)
    for start in range(0, len(runs), step):
        part = pages.abridged([line for run in runs[start : start + step] for line in run], room)
        latest = asker.ask(prompts.chapter(part), prompts.read)
        latest.summary = tokens.clip(latest.summary, _TOLD_TOKENS)
        told = asker.ask(prompts.recap(told, latest), prompts.read) if told else latest
        told.summary = tokens.clip(told.summary, _TOLD_TOKENS)
    assert told
    return told.summary


def _extracted(lines: Sequence[Line]) -> str:
    """Their own lines are left out if there are others: with no model, those only repeat what they were told."""
    passages = [line for line in lines if line.view.kind in ("line", "narration", "disclose")]
    distinct = {str(line): line for line in (each._replace(after_gap=False) for each in passages)}.values()
    chosen = [line for line in distinct if not line.view.own] or list(distinct)
    kept = pages.abridged(chosen, _EXTRACT_TOKENS, _EXTRACT_SENTENCE_TOKENS)
    return "\n".join(map(str, kept)) or tokens.clip(str(chosen[-1]), _EXTRACT_TOKENS)
