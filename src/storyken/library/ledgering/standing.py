"""A state as of an event, with what the gate can tell added to what was written, and the drift between states."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from storyken.knowledge import claims
from storyken.knowledge.cast import Viewer
from storyken.knowledge.gate import Gate
from storyken.library.ledgering.parts import subject_of
from storyken.library.ledgering.results import Known, StateAsOf, Step
from storyken.library.ledgering.showing import Moment
from storyken.library.ledgering.spans import Spans
from storyken.library.live import LiveStory
from storyken.recall import words
from storyken.story.authoring import is_made_up
from storyken.story.ledger import READER, Claim, State
from storyken.story.names import fold, group_id


def state_as_of(then: Moment, subject: str, state: State | None) -> StateAsOf:
    """`subject` is a character's id, or the name of a place or an institution."""
    character = then.live.cast.characters.get(subject)
    of = "character" if character else next(s.of for s in then.setting.states.values() if s.subject == subject)
    written = state or State(subject=subject)
    gate = then.gate(subject) if character else _as_group(then, subject) if of == "institution" else None
    knows, must_not, reader, author = (list[Known]() for _ in range(4))
    name = f" {' '.join(words.stems(subject))} "

    for item, about, theirs, readers, anyones in _knowledge(then, gate):
        # A place or an institution has only what is about it, or is given to it.
        if not character and not theirs and name not in f" {' '.join(words.stems(about))} ":
            continue
        if gate and (character or theirs):
            (knows if theirs else must_not).append(item)
        if readers or not anyones:
            (reader if readers else author).append(item)
    if character and character.spine and character.spine.desire.strip():
        author.append(Known(character.spine.desire, derived=True))

    return StateAsOf(
        then.name(subject),
        of,
        state.id if state else None,
        written.title,
        character.spine if character else None,
        written.disposition,
        _merged(then, written.knows, knows),
        # What the author wrote settles a matter that the gate can only infer from absence.
        _merged(then, written.must_not_know, must_not, unless=written.knows),
        _merged(then, written.reader_knows, reader),
        _merged(then, written.author_knows, author, unless=(*written.knows, *written.reader_knows)),
        [known.text for known in _merged(then, written.motifs, [])],
        list(written.warnings),
        list(written.voice_rules),
    )


def drift(live: LiveStory, written: str) -> list[Step]:
    story, subject = Spans(live), subject_of(live, written)
    steps, before = [], None
    for span in story.of(subject):
        now = state_as_of(story.last(span), subject, span.state)
        changes = (
            part
            for new, old in zip(_lists(now), _lists(before), strict=True)
            for part in (_without(new, old), _without(old, new))
        )
        was = before.disposition if before else ""
        steps.append(Step(span.state.id, now.title, span.state.valid_from, was, now.disposition, *changes))
        before = now
    return steps


def _lists(state: StateAsOf | None) -> tuple[list[str], list[str], list[str]]:
    return ([known.text for known in state.knows], state.motifs, state.voice_rules) if state else ([], [], [])


def _without(lines: Sequence[str], others: Sequence[str]) -> list[str]:
    known = set(others)
    return [line for line in lines if line not in known]


def _as_group(then: Moment, institution: str) -> Gate:
    """An institution knows what is given to the group of its name. It is present at nothing."""
    return then.live.lenses.gate(Viewer(institution, frozenset({group_id(institution)})), then.as_of)


def _knowledge(then: Moment, gate: Gate | None) -> Iterator[tuple[Known, str, bool, bool, bool]]:
    """Each thing, the words that say what it is about, and whether the subject, the reader and anyone have it."""
    reader = then.gate(READER)
    holds = claims.holds if gate and gate.viewer.character else claims.given
    for claim in then.claims:
        if claim.kind != "motif":
            about, readers = _about(claim), claims.holds(reader, claim)
            theirs = bool(gate and holds(gate, claim))
            anyones = theirs or readers or any(claims.holds(other, claim) for other in then.characters)
            yield Known(claim.wording, claim.id, derived=True), about, theirs, readers, anyones
            if claim.cause.strip() and claim.cause_withheld:
                yield Known(f"Why ({claim.text}): {claim.cause}", derived=True), about, False, False, False
    for entry in then.setting.entries.values():
        theirs = bool(gate and gate.knows_entry(entry))
        if entry.known_by != "everyone" or (gate and not theirs):
            anyones = theirs or any(other.knows_entry(entry) for other in then.characters)
            known = Known(entry.wording, entry=entry.id, derived=True)
            yield known, entry.wording, theirs, reader.knows_entry(entry), anyones


def _about(claim: Claim) -> str:
    return " ".join((claim.subject or "", claim.text, *claim.keys, *claim.participants))


def _merged(then: Moment, written: Sequence[str], derived: Iterable[Known], unless: Sequence[str] = ()) -> list[Known]:
    lines: dict[str, Known] = {}
    for line in written:
        if (claim := then.meant(line)) is None and not is_made_up(line):
            lines[fold(line)] = Known(line, written=True)
        elif claim and claim.review == "approved" and claims.stands(then.live.timeline, claim):
            lines[claim.id] = Known(claim.wording, claim.id, written=True)
    overruled = set(map(then.key, unless))
    for known in derived:
        if (name := known.claim or fold(known.text)) in lines:
            lines[name].derived = True
        elif name not in overruled:
            lines[name] = replace(known)
    return list(lines.values())
