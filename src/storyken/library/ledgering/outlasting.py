"""A Forget or a Never Learn acts on events. What the author gave by name outlasts it, and they are told so."""

from collections.abc import Collection

from storyken.knowledge import claims
from storyken.library.ledgering.showing import Moment
from storyken.library.live import LiveStory
from storyken.recall.tokens import clip

_MOST_WARNINGS = 5


def outlasting(live: LiveStory, events: Collection[str]) -> list[str]:
    """Warnings of claims that came by these events, and are still held by someone from whom the event is kept."""
    now = Moment(live)
    warnings = []
    for claim in now.claims:
        sources = [event for event in claim.events if event in events] if claim.named else []
        gates = (gate for gate in (now.characters if sources else ()) if claims.given(gate, claim))
        if names := [gate.viewer.name for gate in gates if any(claims.is_barred(gate, event) for event in sources)]:
            warnings.append(
                f"“{clip(claim.text, 30)}” is still held by {', '.join(names)}, since the ledger gives it to them "
                "by name. Take it back there too."
            )
        if len(warnings) == _MOST_WARNINGS:
            break
    return warnings
