"""A model's findings on one speaker's words. Each must quote the draft, and a contradiction what it contradicts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from storyken.audit.case import Voiced
from storyken.audit.findings import Finding, Proof
from storyken.mind.asking import Asker, Tally, UnusableError
from storyken.mind.pages import Line
from storyken.mind.prompts import judgement
from storyken.mind.prompts.judgement import Problem
from storyken.mind.quotes import Quotable
from storyken.recall.context import Item

_NOT_EVIDENCE = ("rules", "gap", "mechanism", "when")
_PROOFS: Mapping[str, Any] = {
    **dict.fromkeys(("memory", "fact", "plan", "mood", "feeling"), "memory"),
    **dict.fromkeys(("character", "sheet", "personality", "state"), "sheet"),
    **dict.fromkeys(("summary", "thread"), "setting"),
    "entry": "entry",
}
_WHY_CHARACTERS = 300


def _quotable(texts: Sequence[str]) -> Quotable:
    return Quotable([Line.of(text, at=at) for at, text in enumerate(texts)])


@dataclass(frozen=True)
class Hearing:
    """`known` is the speaker's context."""

    voiced: Sequence[Voiced]
    known: Sequence[Item]

    @property
    def _pages(self) -> list[Item]:
        return [item for item in self.known if item.kind not in _NOT_EVIDENCE]

    def findings(self, asker: Asker) -> list[Finding]:
        name, draft = self.voiced[0].viewer.name, [stretch.text.strip() for stretch in self.voiced]
        return asker.ask(judgement.build(name, [item.text for item in self._pages], draft), self._read)

    def _read(self, answer: Mapping[str, Any], tally: Tally) -> list[Finding]:
        if not isinstance(problems := answer.get("problems"), list):
            raise UnusableError('it has no list called "problems"')
        findings = []
        for problem in map(Problem.model_validate, problems):
            try:
                findings.append(self._finding(problem))
            except UnusableError as error:
                tally.drops.append(str(error))
        tally.kept = len(findings)
        # A model that saw something and could not point to it has not found the draft clean.
        if tally.drops and not findings:
            raise UnusableError("none of its problems had real quotes", "Copy quotes exactly, or give an empty list.")
        return findings

    def _finding(self, problem: Problem) -> Finding:
        if not (quoted := _quotable([stretch.text for stretch in self.voiced]).find(problem.quote, least=1)):
            raise UnusableError(f"the draft does not say {problem.quote[:200]!r}")
        stretch, why = self.voiced[quoted.line.at], problem.why[:_WHY_CHARACTERS]
        name, start = stretch.viewer.name if stretch.viewer.character else None, stretch.start + quoted.start
        if problem.kind == "unsupported" or not problem.against:
            why = why or "Nothing that they know bears it out."
            return Finding(
                "unsupported", name, quoted.words, why, start, severity="warning", deliberate=problem.kind == "lie"
            )
        if not (against := _quotable([item.text for item in self._pages]).find(problem.against)):
            raise UnusableError(f"they know no such words as {problem.against[:200]!r}")
        item, lie = self._pages[against.line.at], problem.kind == "lie" and name is not None
        proof = Proof(_PROOFS.get(item.kind, "event"), item.id, against.words)
        why = why or "It goes against what they know."
        return Finding("contradiction", name, quoted.words, why, start, [proof], "warning" if lie else "error", lie)


def joined(by_rule: Sequence[Finding], judged: Sequence[Finding]) -> list[Finding]:
    """Words are reported once. A lie on purpose excuses a contradiction or an invented past, and never a leak."""
    findings = list(by_rule)
    for new in judged:
        same = [old for old in by_rule if old.start < new.stop and new.start < old.stop]
        for old in same if new.deliberate else ():
            if old.type in ("contradiction", "invented_past") and old.character:
                old.severity, old.deliberate = "warning", True
        if not any(old.severity == "error" or new.severity == "warning" for old in same):
            findings.append(new)
    return sorted(findings, key=lambda finding: finding.start)
