"""One sync: find or make the story, mirror the transcript in it, and brief the speaker."""

from collections.abc import Sequence
from dataclasses import astuple
from functools import partial

import numpy as np
from pydantic import Field

from storyken import limits
from storyken.errors import ConflictError, InvalidInputError
from storyken.knowledge.cast import ById
from storyken.library import arguments
from storyken.library.awaiting import looking
from storyken.library.chats import briefing, comparing, indexing, members, opening
from storyken.library.chats.casting import written
from storyken.library.chats.mirroring import READ_AT_ONCE, Mirrored, mirror
from storyken.library.chats.results import Briefing, ChatChanges, ChatProgress, PartialMessage, Recollected, Synced
from storyken.library.engine import Engine
from storyken.library.lenses import Lens
from storyken.library.live import LiveStory, collector_paused
from storyken.library.traces.recording import Recording
from storyken.recall.block import Prompted
from storyken.recall.encoder import Encoder
from storyken.story.chat import ChatMessage, Transcript
from storyken.story.events import NARRATION
from storyken.story.fields import Id, Name

_ATTEMPTS = 3
_TRACED = ("character", "player", "members", "replacing", "budget", "window", "ooc")


class ChatSync(Transcript):
    """A chat as it stands, and who is to speak next."""

    character: Name | None = Field(default=None, description="The speaker's name or card file, or `@narrator`.")
    branch_of: Id | None = Field(default=None, description="On first use, the chat that this one branched from.")
    continues: Id | None = Field(default=None, description="On first use, a story to have as this one's past.")
    replacing: bool = Field(default=False, description="The last message is being written again.")
    budget: arguments.Budget = Field(default=limits.DEFAULT_MEMORY_BUDGET, description="The most tokens of memory.")
    window: int = Field(
        default=limits.DEFAULT_HISTORY_TOKENS, ge=0, description="Tokens of history that the prompt holds."
    )
    ooc: bool | None = Field(
        default=None,
        description="Keep the out-of-character remarks of the player's latest message. If left out, in a solo chat.",
    )
    wait: bool = Field(default=False, description="Read all of a long chat now, and not a part of it.")


def sync(engine: Engine, story: str, chat: ChatSync) -> Synced:
    if chat.branch_of and chat.continues:
        raise InvalidInputError("Give `branch_of` or `continues`, not both.")
    opening.ensure(engine, story, chat, chat.branch_of, chat.continues)
    with Recording(engine, story, "sync", wanted=chat.character is not None) as recording:
        fields = {name: getattr(chat, name) for name in _TRACED} | {"message_count": len(chat.messages)}
        recording.asked(fields, chat.messages[-1]["text"] if chat.messages else None, reversed(chat.messages))
        synced = _sync(engine, story, chat, recording)
        if told := synced.briefing:
            recording.by(ById(told.character_id) if told.character_id else told.character)
            recording.withheld(told.hide, [part.position for part in told.partial])
            recording.prompted([{"role": "system", "content": told.memory}])
            recording.warned(synced.warnings)
        else:
            recording.on = False  # the client will send it again
        return synced


def _sync(engine: Engine, story: str, chat: ChatSync, recording: Recording) -> Synced:
    changes, warnings, attempts = ChatChanges(), dict[str, None](), 0
    while attempts < _ATTEMPTS:
        with engine.changing(story, "sync chat") as draft, collector_paused():
            live, mirrored = draft.live, mirror(draft, chat, READ_AT_ONCE)
            revision, people, held = live.current.revision, members.whereabouts(live), comparing.held(live).positions
            last = live.timeline.events[held[-1]].id if held else None
        changes = ChatChanges(*map(sum, zip(astuple(changes), astuple(mirrored.changes), strict=True)))
        warnings |= dict.fromkeys(mirrored.warnings)
        ready, total = mirrored.read == len(mirrored.told.keys), len(chat.messages)
        if not ready and chat.wait:
            continue
        progress = ChatProgress(total, total if ready else mirrored.told.positions[mirrored.read], mirrored.read)
        synced = Synced(story, ready, progress, changes, people, last, None, mirrored.ignored, [*warnings])
        brief = partial(_brief, engine, chat, mirrored, held, revision, synced, recording)
        if not ready or engine.encoders.run(brief):
            return synced
        attempts += 1
    raise ConflictError("The story keeps changing under this chat. Is it open in another window too?")


def _brief(
    engine: Engine,
    chat: ChatSync,
    mirrored: Mirrored,
    held: list[int],
    revision: int,
    synced: Synced,
    recording: Recording,
    encoder: Encoder,
    warnings: list[str],
) -> bool:
    """Fill in the rest of the reply, unless another write has moved the messages since they were mirrored."""
    encoder, synced.progress.unindexed = indexing.ready_encoder(engine, synced.story, encoder)
    if chat.character is None:
        synced.warnings += warnings
        return True
    positions = mirrored.told.positions
    again = synced.last_event if chat.replacing and positions and positions[-1] == len(chat.messages) - 1 else None
    with engine.reading(synced.story) as live:
        character = written(live.cast, chat.character, chat.character)
    with looking(engine, synced.story, character, None, again) as (live, lens, notes), collector_paused():
        if live.current.revision != revision:
            now = comparing.held(live)
            if now.keys != mirrored.told.keys:
                return False
            held = now.positions
        events = live.timeline.events
        sent = {events[at].id: position for at, position in zip(held, positions, strict=True)}
        prompted = Prompted(
            lambda event: event in sent and not chat.messages[sent[event]].get("hidden"),
            chat.window,
            briefing.from_cards(live, lens),
        )
        block = briefing.memory_block(engine, live, lens, encoder, chat.budget, prompted)
        recording.offered(block.lines)
        hide, parts = _filtered(chat, mirrored, held, live, lens)
        passages = np.flatnonzero(live.timeline.kind.values[: lens.gate.now + 1] <= NARRATION)
        synced.briefing = Briefing(
            character=lens.gate.viewer.name,
            character_id=person.id if (person := lens.gate.viewer.character) else None,
            memory=block.text,
            tokens=block.tokens,
            hide=sorted(hide),
            partial=[PartialMessage(position, parts[position]) for position in sorted(parts)],
            away=bool(len(passages) and lens.gate.sight.missed[passages[-1]]),
            recalled=[Recollected(o.item.kind, o.item.text, o.why, sent.get(o.item.id or "")) for o in block.lines],
        )
    synced.warnings += [*warnings, *notes]
    return True


def _filtered(
    chat: ChatSync, mirrored: Mirrored, held: Sequence[int], live: LiveStory, lens: Lens
) -> tuple[set[int], dict[int, str]]:
    positions, keys = mirrored.told
    verdict = briefing.verdict(lens.gate, held)
    hide = {positions[index] for index in verdict.hidden}
    # A model's reasoning is no part of the story, so it goes from the prompt too.
    parts = {at: key[1] for at, key in zip(positions, keys, strict=True) if _has_more(chat.messages[at], key[1])}
    parts |= {positions[index]: text for index, text in verdict.partial.items()}
    latest = next((i for i in reversed(range(len(keys))) if keys[i][0] == live.options.player), None)
    if latest is not None and (bool(live.cast.pair) if chat.ooc is None else chat.ooc):
        event, at = live.timeline.events[held[latest]], positions[latest]
        cut = (at in hide or latest in verdict.partial) and held[latest] != lens.gate.replacing
        if cut and (text := briefing.with_remarks(event, verdict.partial.get(latest))):
            parts[at] = text
            hide.discard(at)
    if len(positions) < len(chat.messages):
        hide |= _unworded(chat.messages, set(positions), hide)
    return hide, {at: text for at, text in parts.items() if at not in hide}


def _has_more(message: ChatMessage, text: str) -> bool:
    return len(message["text"]) != len(text) and message["text"].strip() != text


def _unworded(messages: Sequence[ChatMessage], worded: set[int], hide: set[int]) -> set[int]:
    """Comments reach nobody. A message with no words may hold a picture, and is hidden where its neighbours are."""
    hidden = {
        at for at, m in enumerate(messages) if at not in worded and (m.get("kind") == "comment" or m["text"].strip())
    }
    for order in (range(len(messages)), reversed(range(len(messages)))):
        missed = False
        for at in order:
            if at in worded:
                missed = at in hide
            elif missed:
                hidden.add(at)
    return hidden
