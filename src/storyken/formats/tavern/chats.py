"""SillyTavern's saved chats, and the files that list a group's members."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field

from storyken import limits
from storyken.errors import InvalidInputError, TooLargeError
from storyken.formats.tavern.fields import Flag, Foreign, Ignored, Words, short
from storyken.story.chat import ChatMessage, digest, story_text
from storyken.story.fields import Id, checked

PREFIX = "st-"
EVERYONE = "presence_universal_tracker"
_SYSTEM = "SillyTavern System"
_HEADER = ("chat_metadata", "user_name", "character_name")
_BOOKKEEPING = dict.fromkeys(
    """integrity main_chat tainted lastInContextMessageId chat_id_hash timedWorldInfo note_interval note_position
    note_depth note_role""".split(),  # noqa: SIM905
    ...,
)
GROUP_BOOKKEEPING = dict.fromkeys(("id", "chat_id", "date_added", "create_date", "date_last_chat", "chat_size"), ...)
_NOT_STORY = {"reasoning": "reasoning", "memory": "summaries", "media": "attachments", "files": "attachments"}
_NOT_STORY |= {"image": "attachments", "file": "attachments"}


def _unwrapped(value: object) -> object:
    return value.get("message") if isinstance(value, Mapping) else value


class _Header(Foreign):
    create_date: str = ""
    chat_metadata: dict[str, Any] = Field(default_factory=dict)


class _Message(Foreign):
    mes: Annotated[str, Field(max_length=limits.TEXT_CHARACTERS), BeforeValidator(_unwrapped)] = ""
    name: str = ""
    is_user: Flag = False
    is_system: Flag = False
    send_date: str = ""
    original_avatar: str = ""
    present: Words | None = None
    swipes: list[Any] = Field(default_factory=list)
    extra: dict[str, Any] = Field(default_factory=dict)


class Group(Foreign):
    name: str = ""
    members: Words
    disabled_members: Words = Field(default_factory=list)
    chats: Words = Field(default_factory=list)


@dataclass(frozen=True)
class GroupFile:
    format: ClassVar[str] = "group"
    group: Group
    warnings: list[str]


@dataclass(frozen=True)
class ChatFile:
    """`speakers` are the characters' names, each with its card file if the chat gives one."""

    format: ClassVar[str] = "chat"
    story: str
    parent: str  # the name of the chat that it branched from, if any
    messages: list[ChatMessage]
    player: str | None
    speakers: list[tuple[str, str | None]]
    ignored: list[str]
    warnings: list[str]


def is_group(value: Mapping[str, Any]) -> bool:
    return "members" in value and not value.keys().isdisjoint(("chats", "chat_id", "disabled_members"))


def is_chat(first: object) -> bool:
    return isinstance(first, dict) and (not first.keys().isdisjoint(_HEADER) or "mes" in _bare(first))


def _bare(value: Any) -> Any:
    return value["message"] if isinstance(value, dict) and isinstance(value.get("message"), dict) else value


def read_chat(values: Iterable[tuple[str, Any]]) -> ChatFile:
    """Each value comes with the words that say where it is."""
    header, ignored, player = _Header(), Ignored(), None
    messages: list[ChatMessage] = []
    speakers: dict[tuple[str, str | None], None] = {}
    opening: list[str] = []
    for number, (where, value) in enumerate(values):
        if isinstance(value := _bare(value), dict) and "mes" not in value:
            if number:
                raise InvalidInputError(f"{where} is not a message: it has no `mes`. A file holds one chat.")
            header = checked(_Header, value, f"{where}: header")
            continue
        if len(messages) == limits.CHAT_MESSAGES:
            raise TooLargeError(f"A chat may hold {limits.CHAT_MESSAGES:,} messages.")
        saved: _Message = checked(_Message, value, f"{where}: message")
        messages.append(message := _message(saved, ignored))
        if player is None:
            opening += [saved.name, saved.send_date, message["text"]]
        if (name := message.get("speaker")) and saved.is_user:
            player = name
        elif name:
            speakers[name, message.get("card")] = None
    if not messages:
        raise InvalidInputError("The chat holds no messages.")
    if len(speakers) >= limits.LIST_ITEMS:
        raise TooLargeError(f"The file names {len(speakers):,} people, and one import takes {limits.LIST_ITEMS:,}.")
    metadata = header.chat_metadata
    ignored.settings(metadata, _BOOKKEEPING)
    identity = metadata.get("integrity") or digest(header.create_date, *opening)
    story = checked(Id, f"{PREFIX}{identity}", "chat_metadata.integrity")
    return ChatFile(
        story, short(str(metadata.get("main_chat") or "")), messages, player, [*speakers], ignored.lines(), []
    )


def _message(saved: _Message, ignored: Ignored) -> ChatMessage:
    # One who has no card is given a stock picture, which is a path.
    card = "" if saved.is_user or "/" in saved.original_avatar else short(saved.original_avatar)
    kind, name = saved.extra.get("type"), short(saved.name) or PurePosixPath(card).stem
    notice = saved.extra.get("isSmallSys") or saved.extra.get("tool_invocations") or (name == _SYSTEM and not kind)
    if notice or (kind and kind not in ("narrator", "assistant_message")):
        ignored.note("comments" if kind == "comment" else "system notices")
        return {"text": "", "kind": "comment"}
    for field, what in _NOT_STORY.items():
        if saved.extra.get(field):
            ignored.note(what)
    if len(saved.swipes) > 1:
        ignored.note("other swipes")
    message: ChatMessage = {"text": story_text(saved.mes), "hidden": saved.is_system}
    if saved.present:
        message["present"] = [*filter(None, map(short, saved.present))]
    if kind == "narrator" or not (name or saved.is_user):
        message["kind"] = "narration"
        return message
    message["speaker"] = name or "User"
    if card:
        message["card"] = card
    return message
