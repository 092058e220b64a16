"""The ledger, checked against itself and against the story."""

from collections import defaultdict
from collections.abc import Iterator

from storyken.audit.findings import Proof, Severity
from storyken.audit.stated.values import agree, attribute_of
from storyken.knowledge import claims
from storyken.knowledge.cast import Cast
from storyken.knowledge.gate import Gate
from storyken.knowledge.sight import NONE
from storyken.library.ledgering import secrets
from storyken.library.ledgering.finding import Finder, Statement
from storyken.library.ledgering.results import LedgerProblem, ProblemType, proof
from storyken.library.ledgering.spans import Span, Spans
from storyken.library.ledgering.writing import words_of
from storyken.library.live import LiveStory
from storyken.recall.encoder import Encoder
from storyken.story.authoring import is_made_up
from storyken.story.ledger import READER, WITNESSES, Claim, State
from storyken.story.names import GROUP, fold


def problems(live: LiveStory, encoder: Encoder) -> list[LedgerProblem]:
    """All that is wrong with a story's ledger, errors first. The story must be locked."""
    setting = live.cast.setting
    if not (setting.claims or setting.states or setting.relations):
        return []
    story, finder = Spans(live), Finder(live, encoder, "@author")
    found = [*secrets.leaked(story, finder), *_contradictions(story), *_dangling(story)]
    found += (problem for span in story.all() for problem in _StateCheck(story, finder, span).problems())
    return sorted(found, key=lambda problem: problem.severity != "error")


def matter(cast: Cast, claim: Claim) -> tuple[str, str]:
    """What a typed claim is about, however its subject is named."""
    people = cast.roster.matching(claim.subject or "")
    return people[0] if len(people) == 1 else fold(claim.subject or ""), attribute_of(claim.attribute or "")


def _contradictions(story: Spans) -> Iterator[LedgerProblem]:
    marked = [r for r in story.setting.relations.values() if r.kind == "contradicts" and story.relation(r).anchored]
    settled = {frozenset((relation.source, relation.target)) for relation in marked if relation.held_open}
    groups: defaultdict[tuple[str, str], list[Claim]] = defaultdict(list)
    for claim in sorted(story.claims, key=lambda claim: story.author.when(claim.valid_from)):
        if claim.attribute and claim.status != "contradicted":
            groups[matter(story.cast, claim)].append(claim)
    for (_, attribute), group in groups.items():
        lasting: list[Claim] = []
        for claim in group:
            start = story.author.when(claim.valid_from)
            lasting = [other for other in lasting if story.until(other.valid_until) > start]
            rivals = (other for other in lasting if not agree(attribute, other.value or "", claim.value or ""))
            if other := next((other for other in rivals if frozenset((other.id, claim.id)) not in settled), None):
                settled.add(frozenset((other.id, claim.id)))
                why = (
                    f"{claim.subject}'s {claim.attribute} is both {other.value} and {claim.value}. "
                    "End one with `valid_until`, mark one as contradicted, or hold the contradiction open."
                )
                yield LedgerProblem(
                    "contradiction", claim.id, why, "error", claim.first_seen, claim.quote, [proof(other), proof(claim)]
                )
            lasting.append(claim)
    for relation in marked:
        ends = [story.setting.claims[end] for end in (relation.source, relation.target) if end in story.setting.claims]
        counts = all(claim.review == "approved" and claim.status != "contradicted" for claim in ends)
        if counts and frozenset((relation.source, relation.target)) not in settled:
            why = f"{relation.source!r} contradicts {relation.target!r}, and that is neither settled nor held open."
            yield LedgerProblem("contradiction", relation.id, why, "warning", evidence=list(map(proof, ends)))


def _dangling(story: Spans) -> Iterator[LedgerProblem]:
    setting, events = story.setting, story.live.timeline.by_id

    def loose(part: Claim | State) -> Iterator[str]:
        yield from (f"the event {event!r} is rewound or retracted" for event in sorted(part.events - events.keys()))
        if isinstance(part, State):
            people = [part.subject] if part.of == "character" else []
            lines = (*part.knows, *part.must_not_know, *part.reader_knows, *part.author_knows, *part.motifs)
            yield from (
                f"the claim {line!r} is removed" for line in lines if is_made_up(line) and not story.meant(line)
            )
        else:
            people = [h.who for h in part.held_by if h.who not in (READER, WITNESSES) and not h.who.startswith(GROUP)]
            if part.quote.strip() and part.first_seen in events and not words_of(events[part.first_seen], part.quote):
                yield f"its quote is no longer in the event {part.first_seen!r}"
        yield from (f"{person!r} is no longer in the cast" for person in people if not story.cast.name(person))

    for claim in setting.claims.values():
        if claim.review == "approved" and (faults := "; ".join(loose(claim))):
            event = claim.first_seen if claim.first_seen in events else None
            yield LedgerProblem(
                "dangling", claim.id, f"A claim dangles: {faults}.", "warning", event, "", [proof(claim)]
            )
    for state in setting.states.values():
        if faults := "; ".join(loose(state)):
            yield LedgerProblem(
                "dangling", state.id, f"A state of {story.name(state.subject)} dangles: {faults}.", "warning"
            )
    for shown in map(story.relation, setting.relations.values()):
        if not shown.anchored:
            why = f"A relation dangles: {shown.source!r} or {shown.target!r} is rewound or removed."
            yield LedgerProblem("dangling", shown.id, why, "warning")


class _StateCheck:
    """One state's lists, against each other and against the gate as of its last event."""

    def __init__(self, story: Spans, finder: Finder, span: Span) -> None:
        self._story, self._finder, self._span, self._state = story, finder, span, span.state
        self._then, self._name = story.last(span), story.name(span.state.subject)
        person = story.cast.identify(span.state.subject)
        self._gate = self._then.gate(person) if span.state.of == "character" and story.cast.name(person) else None

    def problems(self) -> Iterator[LedgerProblem]:
        state, meant, reader = self._state, self._story.meant, self._then.gate(READER)
        known, kept = set(map(self._story.key, state.knows)), set(map(self._story.key, state.author_knows))
        for line in state.must_not_know:
            if self._story.key(line) in known:
                yield self._problem("knows_and_must_not", line, f"{self._name} both knows this and must not know it")
            elif self._gate:
                yield from self._learned(line, self._gate)
        for line in state.knows:
            yield from self._too_early(line, self._gate, self._name)
        for line in state.reader_knows:
            claim = meant(line)
            if self._story.key(line) in kept or (claim and secrets.let_out(self._story, claim) is None):
                yield self._problem("leaked_secret", line, "the reader knows something that is the author's alone")
            else:
                yield from self._too_early(line, reader, "the reader")
        for line in state.author_knows:
            if (claim := meant(line)) and claims.holds(reader, claim):
                yield self._problem("leaked_secret", line, "this is the author's alone, but the reader holds it")

    def _learned(self, line: str, gate: Gate) -> Iterator[LedgerProblem]:
        why = f"{self._name} must not know this, but"
        if claim := self._story.meant(line):
            if claims.holds(gate, claim):
                yield self._problem(
                    "knows_and_must_not", line, f"{why} holds the claim", event=claims.since(gate, claim)
                )
            return
        statement, timeline = Statement(self._finder, line), gate.timeline
        for position, _ in statement.told():
            event, view = timeline.events[position], gate.sight.text.item(position) if position < gate.end else NONE
            speaker = event.details.speaker and gate.cast.identify(event.details.speaker)
            if view != NONE and (telling := statement.told_in(timeline.texts.values[view], speaker)):
                severity: Severity = "error" if telling.sure else "warning"
                yield self._problem(
                    "knows_and_must_not", line, f"{why} perceives it", severity, event.id, telling.words
                )
                return

    def _too_early(self, line: str, gate: Gate | None, who: str) -> Iterator[LedgerProblem]:
        story, claim = self._story, self._story.meant(line)
        if claim is None:
            # What is first told later may have been known off the page, so this is only ever a warning.
            told = [
                (story.live.timeline.events[at].id, telling) for at, telling in Statement(self._finder, line).told()
            ]
            if told and all(story.author.when(event) >= self._span.stop for event, _ in told):
                why = f"{who} knows this, but it is first told after the state ends"
                yield self._problem("future_knowledge", line, why, "warning", told[0][0], told[0][1].words)
            return
        if not claims.stands(story.live.timeline, claim):
            return
        ever = gate and story.gate(gate.viewer.character.id if gate.viewer.character else READER)
        arrives = claims.since(ever, claim) if ever and claims.holds(ever, claim) else claim.first_seen
        event = max(arrives, claim.valid_from, key=story.author.when)
        when, over = story.author.when(event), max(self._span.stop, self._span.start + 1)
        # The reader has a flashback when it is told, whenever it happens.
        late = when >= over if not (gate and gate.viewer.role) else not gate.has_reached(event)
        if late or when > max(self._span.start, 0):
            why = (
                f"{who} knows this, but it comes only {'after the state ends' if late else 'once the state has begun'}"
            )
            yield self._problem("future_knowledge", line, why, "error" if late else "warning", event)

    def _problem(
        self,
        kind: ProblemType,
        line: str,
        why: str,
        severity: Severity = "error",
        event: str | None = None,
        quote: str = "",
    ) -> LedgerProblem:
        state, claim = self._state, self._story.meant(line)
        which = f"{self._name}'s state {state.title or state.id!r}"
        evidence = [proof(claim) if claim else Proof("state", state.id, line)]
        return LedgerProblem(
            kind, state.id, f"In {which}, {why}.", severity, event or state.valid_from, quote, evidence
        )
