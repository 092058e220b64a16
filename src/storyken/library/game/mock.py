"""Mock mode: replies by rule, so that a mod can be tested with no model."""

import re
from collections.abc import Iterator

import numpy as np

from storyken.library.engine import Engine
from storyken.library.game.notes import Notes
from storyken.mind.prompts.npc import Said, fitted
from storyken.recall import bits, tokens, words
from storyken.recall.context import Context, Item, inert
from storyken.recall.encoder import Encoder
from storyken.recall.query import ask
from storyken.story.game import BIO

_MOST_OF_EACH = 2
_ALIKE = 0.21  # set by hand for the default embedder
_ECHO, _RECITAL, _KNOWN, _HAPPENED = "You said: ", "I recall this. ", "I know this. ", "This happened"
_LORE = ("entry", "fact", "memory", "disclose", "note")
_STAMP = re.compile(r"^\[.*?passages? ago\] |^\[You [^\]]*\] |</?(?:known|note)>")
_EVENT = re.compile(r"^Game event \(\w+\): ")
_QUOTED = re.compile(r"(?:^|(?<=” ))([^“”]+): “([^“”]*)”")
_REQUEST = re.compile(r"\W*(?:who|what|where|why|how|which|tell me|do you|did you|have you|can you)\b", re.IGNORECASE)
_SMALL_TALK = frozenset(
    words.read(
        "hello hi hey greetings good well yes no not oh please thanks thank tell told say said know remember recall "
        "hear heard think like get go again now anything something all more one friend"
    )[0]
)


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
    asked = set(words.read(text)[0]) - _SMALL_TALK - set(words.read(context.character)[0])
    if not asked:
        return [], []
    items = [item for section in context.sections for item in section.items]
    keys = {r.id: r.why.removeprefix("key: ") for r in context.receipt.included if r.why.startswith("key: ")}
    lore = [(_STAMP.sub("", item.text), keys.get(item.id, "")) for item in items if item.kind in _LORE]
    known = {fact: len(asked.intersection(words.read(f"{fact} {key}")[0])) for fact, key in lore}
    heard: dict[str, int] = {}
    for source, said in reversed(list(_heard(engine, story, npc, items))):
        terms = set(words.read(said)[0]) - _SMALL_TALK
        if not terms <= asked:  # else it only says the same again
            terms |= set(words.read(source)[0] if source == _HAPPENED else ())
            heard.setdefault(f"{source}: “{said}”", len(asked & terms))
    if not (most := max([0, *heard.values(), *known.values()])):
        return [], _alike(engine, story, text, [item.text for item in items if item.kind == "entry"])

    def best(shared: dict[str, int]) -> list[str]:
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


def _alike(engine: Engine, story: str, text: str, facts: list[str]) -> list[str]:
    """The fact that is closest in meaning, if it is close. Their vectors are already in the index."""

    def work(encoder: Encoder, _: list[str]) -> list[str]:
        query = ask(text, encoder)
        if query.meaning is None:
            return []
        with engine.reading(story) as live:
            index = live.lenses.entries(encoder)
            numbers = [n for n in index.texts.known(facts) if n < len(index.size.values) and index.size.values[n]]
            likeness = index.likeness(bits.signs(query.meaning), np.array(numbers, np.intp))
            if query.vectors is not None:  # one telling word counts for as much as the whole
                own = np.sign(query.vectors) / query.vectors.shape[1]
                closest = [(bits.unpacked(index.words([n]))[:, : own.shape[1]] @ own.T).max() for n in numbers]
                likeness = np.mean([likeness, np.array(closest)], axis=0)
            close = numbers and likeness.max() >= _ALIKE
            return [index.texts.values[numbers[likeness.argmax()]]] if close else []

    return engine.encoders.run(work) if facts else []
