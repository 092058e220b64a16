"""What one speaker's prompt must lose and should gain, as the gate has it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from storyken import limits
from storyken.knowledge.gate import Gate
from storyken.knowledge.sight import NONE
from storyken.library.chats.casting import sheet_key
from storyken.library.engine import Engine
from storyken.library.lenses import Lens
from storyken.library.live import LiveStory
from storyken.mind.offers import from_mind
from storyken.recall.block import Prompted, compose_block
from storyken.recall.compose import Request
from storyken.recall.context import Item, inert
from storyken.recall.encoder import Encoder
from storyken.recall.offers import Offer
from storyken.recall.query import ask
from storyken.recall.writing import as_sections, as_text
from storyken.story.events import Event


class Verdict(NamedTuple):
    """By place in the list that was asked about."""

    hidden: list[int]
    partial: dict[int, str]


class Block(NamedTuple):
    text: str
    tokens: int
    lines: list[Offer]


def verdict(gate: Gate, positions: Sequence[int]) -> Verdict:
    """Which of the events at these positions the viewer lacks, and what they have of those that they have in part."""
    at = np.array(positions, np.intp)
    seen, inside = np.full(len(at), NONE), at < gate.end
    seen[inside] = gate.sight.text[at[inside]]
    parted = np.flatnonzero((seen != NONE) & (seen != gate.timeline.text.values[at]))
    texts = [gate.timeline.texts.values[number] for number in seen[parted].tolist()]
    return Verdict(np.flatnonzero(seen == NONE).tolist(), dict(zip(parted.tolist(), texts, strict=True)))


def with_remarks(event: Event, perceived: str | None) -> str | None:
    """What the player has just said out of character is meant for the model, so it follows what was perceived."""
    remarks = [event.text[span.start : span.stop] for span in event.details.private if span.kind == "ooc"]
    return " ".join(filter(None, [perceived, *remarks])) or None


def memory_block(
    engine: Engine, live: LiveStory, lens: Lens, encoder: Encoder, budget: int, prompted: Prompted
) -> Block:
    request = Request("", None, budget, 0, limits.DEFAULT_MOMENTS)
    corpus, catalogue = live.lenses.corpus(lens, encoder), live.lenses.catalogue(lens, encoder)
    minding = partial(from_mind, lens.viewpoint, lens.mind, partial(engine.psyche, encoder))
    chosen = compose_block(corpus, catalogue, minding, ask("", encoder), request, prompted)
    return Block(as_text(as_sections(chosen)), chosen.tokens, [o for o in chosen.taken if o.section != "rules"])


def from_cards(live: LiveStory, lens: Lens) -> Callable[[Item], bool]:
    """Tells what the client registered, and so prompts with itself. It knows nothing of lore that was learned here."""
    sent, character = live.options.chat.parts if live.options.chat else {}, lens.gate.viewer.character
    learned = lens.gate.controls.entries
    sheet = tuple(
        inert(part.text)
        for title, part in (character.sheet.items() if character else ())
        if character and sheet_key(character.id, title) in sent
    )

    def has(item: Item) -> bool:
        if item.kind == "entry":
            return item.id in sent and item.id not in learned
        return item.kind == "sheet" and item.text.endswith(sheet)

    return has
