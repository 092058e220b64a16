"""A saved chat, put into the story that its client would sync to."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from storyken.errors import ConflictError
from storyken.formats.tavern.cards import fields_of
from storyken.formats.tavern.chats import EVERYONE, ChatFile
from storyken.formats.tavern.fields import short
from storyken.formats.tavern.gathering import Belongings, cards_named
from storyken.library import layering
from storyken.library.chats import casting, comparing
from storyken.library.chats.mirroring import mirror
from storyken.library.draft import Draft
from storyken.library.live import LiveStory
from storyken.library.roleplay import merging
from storyken.story.chat import ChatMessage, Transcript, card_id, digest
from storyken.story.fields import checked
from storyken.story.names import fold
from storyken.story.world import Character, Setting

_PARENT = "main_chat"  # in a link's `parts`: a fingerprint of the chat that the imported one branched from

OLDER = "The story has more messages than this file, which is probably older. Its messages were left as they are."


def is_another(live: LiveStory, chat: ChatFile) -> bool:
    """Before SillyTavern 1.19, a branch kept the identity of its parent."""
    mark = live.options.chat and live.options.chat.parts.get(_PARENT)
    return bool(mark) and mark != digest(chat.parent)


def opens_alike(live: LiveStory, chat: ChatFile, messages: int = 1) -> bool:
    held = [live.timeline.events[at].text for at in comparing.held(live).positions[:messages]]
    told = (message["text"] for message in chat.messages if message["text"])
    return bool(held) and all(ours == theirs for ours, theirs in zip(held, told, strict=False))


def check_fits(live: LiveStory, chat: ChatFile) -> None:
    # All chats with the same cards open with the same greetings.
    if live.id != chat.story and comparing.held(live).positions and not opens_alike(live, chat, len(chat.speakers) + 1):
        raise ConflictError("That story holds another chat, which this one would replace. Leave out `into`.")


def tell(
    draft: Draft, chat: ChatFile, things: Belongings, player: str | None, fresh: bool
) -> tuple[int, list[str], list[str]]:
    """Returns how many messages were added, the warnings, and what was ignored."""
    live = draft.live
    older = not fresh and sum(bool(message["text"]) for message in chat.messages) < len(comparing.held(live).positions)
    player = player or (older and live.cast.name(live.options.player)) or chat.player
    casting.register(draft, Transcript(messages=[], player=player))
    members = [file for group in things.groups.values() for file in map(short, group.members) if file]
    files, people = _people(live.cast.setting, chat, things, members, player)
    merge = merging.of_belongings(live.cast.setting, things, player, people)
    warnings, ignored = merging.into_story(draft, merge), [*chat.ignored, *merge.ignored]
    if older:
        return 0, [*warnings, OLDER], ignored

    names = {person.id: person.name for person in people}

    def person(file: str) -> str:
        return casting.written(live.cast, names.get(card_id(file), file), file)

    def message(saved: ChatMessage) -> ChatMessage:
        sent = saved.copy()
        if "card" not in sent and (card := files.get(sent.get("speaker") or "")):
            sent["card"] = card
        if (present := sent.get("present")) is not None:  # the lists name cards, and so never the player
            listed = [*names] if EVERYONE in present else present
            sent["present"] = [*map(person, listed), *filter(None, [live.options.player])]
        return sent

    muted = {short(file) for group in things.groups.values() for file in group.disabled_members}
    active = [person(file) for file in members if file not in muted]
    fields = {"messages": [*map(message, chat.messages)], "members": active}
    mirrored = mirror(draft, checked(Transcript, fields, "chat"))
    link = live.options.chat
    assert link is not None
    link = link.model_copy(update={"parts": {**link.parts, _PARENT: digest(chat.parent)}})
    draft.put_pieces(layering.with_options(live.pieces, chat=link))
    draft.save()
    changes = mirrored.changes
    if not fresh and (changes.edited or changes.deleted):
        warnings.append(f"To match the file, {changes.edited:,} messages were edited and {changes.deleted:,} deleted.")
    return mirrored.read if fresh else changes.added, [*warnings, *mirrored.warnings], ignored


def _people(
    setting: Setting, chat: ChatFile, things: Belongings, members: Sequence[str], player: str | None
) -> tuple[dict[str, str], list[Character]]:
    """The card of each speaker whose messages name none, and everyone in the chat, card or no card.

    Were those with no card left out, a group with one card would be taken for a solo chat, in which nothing is private.
    """
    spoken = {card: name for name, card in chat.speakers if card}
    known = {fold(name): card for card, name in spoken.items()}
    known |= {fold(fields_of(card).name): card.file for card in things.cards.values()}
    held = {fold(character.name) for character in setting.characters.values()}
    files: dict[str, str] = {}
    for name, card in chat.speakers:
        if not card and fold(name) != fold(player or "") and (fold(name) in known or fold(name) not in held):
            spoken[files.setdefault(name, known.get(fold(name), name))] = name
    named = {file: spoken.get(file) or PurePosixPath(file).stem or file for file in (*members, *cards_named(chat))}
    people = {card_id(file): Character(id=card_id(file), name=name) for file, name in (named | spoken).items()}
    return files, [*people.values()]
