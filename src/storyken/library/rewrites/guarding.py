"""Keeps secrets out of the prompt for a rewrite."""

from collections.abc import Iterable, Sequence

from storyken import limits
from storyken.audit.leaks import leaks
from storyken.audit.screening import Screen
from storyken.errors import InvalidInputError
from storyken.library.checking import Point, case_of
from storyken.library.rewrites.standing import Passage
from storyken.recall.compose import Chosen, Request
from storyken.recall.encoder import Encoder
from storyken.recall.writing import write
from storyken.story.rewrite import Preserved, Secret

_FIXED_WORDING = ("rules", "gap")
_SHOWN = 80


class Guard:
    """What the engine put in and names a secret is left out. What the author put in is refused."""

    def __init__(self, passage: Passage, encoder: Encoder, secrets: Sequence[Secret]) -> None:
        self._passage, self._encoder = passage, encoder
        self._by_id = {secret.id: secret for secret in secrets if secret.id}
        self._by_text = {secret.text: secret for secret in secrets}
        self.screen = Screen(secrets, passage.names)
        self.warnings: list[str] = []

    def admit(self, what: str, text: str) -> None:
        named = [naming.secret for naming in self.screen.namings(text, self._passage.speaker)]
        if not named and text.strip():
            passage = self._passage
            for finding in leaks(case_of(passage.live, self._encoder, passage.key, text, Point(None, passage.id))):
                listed = [self._by_id.get(p.id or "") or self._by_text.get(p.text) for p in finding.evidence]
                named += filter(None, listed) if finding.severity == "error" else ()
                self.warnings.append(f"{what} may give something away: {finding.why}")
        if named:
            raise InvalidInputError(f"{what} names {self.described(named[0])}")

    def preserved(self, wanted: Preserved) -> Preserved:
        derived = self._passage.preserved
        ours = {derived.point_of_view, *derived.facts, *derived.motifs, *derived.voice}

        def kept(lines: Iterable[str]) -> tuple[str, ...]:
            for line in lines:
                if line not in ours:
                    self.admit("A preserved item", line)
            return tuple(line for line in lines if not self.screen.namings(line, self._passage.speaker))[
                : limits.LIST_ITEMS
            ]

        facts, motifs, voice = map(kept, (wanted.facts, wanted.motifs, wanted.voice))
        return Preserved(point_of_view="".join(kept([wanted.point_of_view])), facts=facts, motifs=motifs, voice=voice)

    def context(self, chosen: Chosen) -> str:
        def clean(kind: str, key: str | None, text: str) -> bool:
            own = self._passage.speaker if kind in ("sheet", "state", "memory") else ""
            return kind in _FIXED_WORDING or not (key in self._by_id or self.screen.namings(text, own))

        taken = [offer for offer in chosen.taken if clean(offer.item.kind, offer.item.id, offer.item.text)]
        if dropped := len(chosen.taken) - len(taken):
            self.warnings.append(f"Lines of the context that name a secret are left out: {dropped:,}.")
        lens = self._passage.lens
        return write(lens.viewpoint, chosen._replace(taken=taken), Request("", None, 0, 0, 0), lens.withheld, []).text

    def described(self, secret: Secret) -> str:
        locked = any(secret.text == each.text for each in self._passage.author_only)
        cure = "release it in the ledger" if locked else "take it off the forbidden and hidden lists"
        words = secret.text if len(secret.text) <= _SHOWN else f"{secret.text[:_SHOWN]}…"
        return f"a secret that must stay out of the prompt: {words!r}. Change those words, or {cure}."
