"""Mock mode: replies by rule, so that a mod can be tested with no model."""

import re
from collections.abc import Iterator

from storyken.library.engine import Engine
from storyken.library.noting.notes import Notes
from storyken.mind.prompts.npc import Said, fitted
from storyken.recall import tokens, words
from storyken.recall.context import Context, Item, inert
from storyken.recall.entries import BY_SYNONYM
from storyken.recall.synonyms import SMALL_TALK
from storyken.story.game import BIO

_MOST_OF_EACH = 2
_ECHO, _RECITAL, _KNOWN, _HAPPENED = "You said: ", "I recall this. ", "I know this. ", "This happened"
_LORE = ("entry", "fact", "memory", "disclose", "note")
_STAMP = re.compile(r"^\[.*?passages? ago\] |^\[You [^\]]*\] |</?(?:known|note)>")
_EVENT = re.compile(r"^Game event \(\w+\): ")
_QUOTED = re.compile(r"(?:^|(?<=” ))([^“”]+): “([^“”]*)”")
_REQUEST = re.compile(r"\W*(?:who|what|where|why|how|which|tell me|do you|did you|have you|can you)\b", re.IGNORECASE)


def reply(engine: Engine, story: str, npc: str, text: str, profile: str, context: Context) -> Said:
    """The protocol's rules, of which the first to match wins."""
    plain = " ".join(text.casefold().split())
    if re.search(r"\bfollow", plain):
        return Said("I will follow you.", ["follow_player"])
    if re.search(r"\bdance", plain):
        return Said("I will try to dance.", ["dance"])
    if "who are you" in plain:
        answer = _bio(context) or f"I am {context.character}."
    elif "your profile" in plain:
        answer = f"My profile is {profile}."
    elif "what do you remember" in plain:
        answer = Notes(engine, story, npc).summary() or "I have no summary yet."
    else:
        text = _perceived(text, context)
        heard, known = _recalled(engine, story, npc, _EVENT.sub("", text), context)
        parts = [opening + " ".join(facts) for opening, facts in ((_RECITAL, heard), (_KNOWN, known)) if facts]
        answer = " ".join(parts) or _ECHO + text
    return Said(fitted(answer), [])


def _perceived(text: str, context: Context) -> str:
    """An echo must not say aloud a thought or a whisper that never reached the NPC."""
    last = context.messages[-1]
    if any(inert(text) in message["content"] for message in context.messages[-2:]):
        return text
    return (last["role"] == "user" and last["content"].rpartition("\n")[2].partition(": ")[2]) or "…"


def _bio(context: Context) -> str | None:
    label = f"{BIO.capitalize()}: "
    own = (item.text for section in context.sections if section.name == "you" for item in section.items)
    return next((text.removeprefix(label) for text in own if text.startswith(label)), None)


def _recalled(engine: Engine, story: str, npc: str, text: str, context: Context) -> tuple[list[str], list[str]]:
    """What they heard and what they know that bears on this text. A context also holds what is merely closest."""
    asked = set(words.read(text)[0]) - SMALL_TALK - set(words.read(context.character)[0])
    if not asked:
        return [], []
    items = [item for section in context.sections for item in section.items]
    keys = {r.id: r.why.removeprefix("key: ") for r in context.receipt.included if r.why.startswith("key: ")}
    # Almost any remark has a word that is like one in some fact, so only a question or a bare topic gets those.
    asks = len(words.read(text)[0]) == 1 or _statements(text) != text.strip()
    alike = {reason.id for reason in context.receipt.included if asks and reason.why == BY_SYNONYM}
    lore = [(_STAMP.sub("", item.text), item.id) for item in items if item.kind in _LORE]
    known = {
        fact: len(asked.intersection(words.read(f"{fact} {keys.get(id_, '')}")[0])) + (id_ in alike) / 2
        for fact, id_ in lore
    }
    heard: dict[str, float] = {}
    for source, said in reversed(list(_heard(engine, story, npc, items))):
        terms = set(words.read(said)[0]) - SMALL_TALK
        if not terms <= asked:  # else it only says the same again
            terms |= set(words.read(source)[0] if source == _HAPPENED else ())
            heard.setdefault(f"{source}: “{said}”", len(asked & terms))
    if not (most := max([0, *heard.values(), *known.values()])):
        return [], []

    def best(shared: dict[str, float]) -> list[str]:
        return sorted((fact for fact in shared if 2 * shared[fact] >= most), key=lambda f: -shared[f])[:_MOST_OF_EACH]

    return best(heard), best(known)


def _heard(engine: Engine, story: str, npc: str, items: list[Item]) -> Iterator[tuple[str, str]]:
    """What others said and what happened, each with its source.

    Recall takes a quotation for the thing quoted and keeps only one, so the NPC's own lines count for what they quote.
    """
    passages = [item for item in items if item.kind in ("moment", "line", "narration")]
    with engine.reading(story) as live:
        events = [live.timeline.by_id.get(item.id or "") for item in passages]
        player = live.cast.setting.characters.get(live.options.player or "")
    for item, event in zip(passages, events, strict=True):
        text = _STAMP.sub("", item.text)
        speaker, _, line = text.partition(": ")
        if event is None or event.kind not in ("line", "narration"):
            continue
        if event.kind == "narration":
            found = [(_HAPPENED, text)]
        elif event.details.speaker != npc:
            found = [(f"{speaker} said", line)]
        elif line.startswith(_ECHO) and player:
            echoed = line.removeprefix(_ECHO)
            found = [(_HAPPENED if _EVENT.match(echoed) else inert(f"{player.name} said"), echoed)]
        else:
            found = (
                _QUOTED.findall(line.removeprefix(_RECITAL).partition(_KNOWN)[0]) if line.startswith(_RECITAL) else []
            )
        for source, said in found:
            if stated := _EVENT.sub("", said) if source == _HAPPENED else _statements(said):
                yield source, re.sub("[“”]", '"', " ".join(stated.split()))


def _statements(text: str) -> str:
    sentences = tokens.SENTENCE.findall(text)
    return "".join(s for s in sentences if not _REQUEST.match(s) and not words.read(s)[2] & words.ASKS).strip()
