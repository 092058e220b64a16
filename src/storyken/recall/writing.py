"""Writes the chosen lines out as text, as chat messages and as sections, with a receipt."""

from collections.abc import Sequence
from typing import Literal

from storyken.knowledge.viewpoint import Viewpoint, Withheld
from storyken.models.chat import Message
from storyken.recall.compose import Chosen, Request
from storyken.recall.context import SECTIONS, Context, Item, Reason, Receipt, Section, inert

_LISTED = 50
_SHORT = "The budget is too small for the whole sheet, pins and people. The receipt lists what was cut or left out."


def write(viewpoint: Viewpoint, chosen: Chosen, request: Request, withheld: Withheld, warnings: list[str]) -> Context:
    sections = as_sections(chosen)
    recent = [offer.item for offer in chosen.taken if offer.section == "recent"]
    system = as_text([section for section in sections if section.name != "recent"])
    return Context(
        character=viewpoint.viewer.name,
        text=as_text(sections),
        messages=[Message(role="system", content=system), *_turns(viewpoint, chosen, recent, request)],
        sections=sections,
        tokens=chosen.tokens,
        budget=request.budget,
        receipt=_receipt(chosen, withheld),
        warnings=[*warnings, _SHORT] if chosen.short else warnings,
    )


def as_sections(chosen: Chosen) -> list[Section]:
    items: dict[str, list[Item]] = {name: [] for name in SECTIONS}
    for offer in chosen.taken:
        items[offer.section].append(offer.item)
    return [Section(name, items[name]) for name in SECTIONS if items[name]]


def as_text(sections: Sequence[Section]) -> str:
    return "\n\n".join("\n".join([f"<{s.name}>", *(item.text for item in s.items), f"</{s.name}>"]) for s in sections)


def _turns(viewpoint: Viewpoint, chosen: Chosen, history: list[Item], request: Request) -> list[Message]:
    """Turns that alternate, starting with the user's, which is the one shape that every chat template accepts."""
    views = [viewpoint.view(index) for index in chosen.recent]
    own: dict[str | None, str] = {view.event: inert(f"{view.speaker}: ") for view in views if view.own}
    lines = [(item.id in own, item.text.removeprefix(own.get(item.id, ""))) for item in history]
    # A caller may have added the message to the story already.
    if request.message.strip() and not (views and views[-1].text == request.message and not viewpoint.away):
        speaker = request.speaker
        lines.append((False, inert(f"{speaker.name}: {request.message}" if speaker else request.message)))
    turns: list[tuple[Literal["user", "assistant"], list[str]]] = [("user", ["…"])] if lines and lines[0][0] else []
    for spoken, line in lines:
        role: Literal["user", "assistant"] = "assistant" if spoken else "user"
        if not turns or turns[-1][0] != role:
            turns.append((role, []))
        turns[-1][1].append(line)
    return [Message(role=role, content="\n".join(parts)) for role, parts in turns]


def _receipt(chosen: Chosen, withheld: Withheld) -> Receipt:
    kept_out = [
        Reason("stretch", first, f"did not perceive {count} passage{'s' * (count > 1)}, up to {last}")
        for first, last, count in withheld.stretches
    ]
    kept_out += [Reason("part", event, "they did not perceive all of it") for event in withheld.parted]
    kept_out += [Reason("entry", entry.id, "not known to them") for entry in withheld.entries[:_LISTED]]
    kept_out += [Reason(o.item.kind, o.item.id, "no room in the budget", o.cost) for o in chosen.left_out[:_LISTED]]
    included = [Reason(o.item.kind, o.item.id, o.why, o.cost) for o in chosen.taken if o.item.id]
    return Receipt(chosen.method, included, kept_out, withheld.passages)
