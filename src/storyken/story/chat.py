"""A chat, as a client such as SillyTavern holds and sends it."""

import re
from hashlib import blake2b
from typing import Annotated, Any, Literal, NotRequired

from pydantic import ConfigDict, Field, StringConstraints, with_config
from typing_extensions import TypedDict

from storyken import limits
from storyken.story.fields import Model, Name, Names
from storyken.story.names import fold
from storyken.story.world import Character

_Written = Annotated[str, StringConstraints(max_length=limits.NAME_CHARACTERS)]
_IMAGE = re.compile(r"\.(png|webp|json|charx)$", re.IGNORECASE)
_THINKING = re.compile(r"<(think|thinking|reasoning)>.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)


# A plain dictionary with no validator written in Python, since thousands arrive at every turn.
@with_config(ConfigDict(extra="forbid"))
class ChatMessage(TypedDict):
    """One message. With no `speaker` it is narration, and a `comment` keeps its position but is not story."""

    text: Annotated[str, StringConstraints(max_length=limits.TEXT_CHARACTERS)]
    speaker: NotRequired[_Written | None]
    card: NotRequired[Annotated[_Written | None, Field(description="The file name of the speaker's card.")]]
    kind: NotRequired[Literal["line", "narration", "comment"] | None]
    hidden: NotRequired[Annotated[bool, Field(description="Left out of the client's prompt, and still remembered.")]]
    present: NotRequired[
        Annotated[
            list[_Written] | None,
            Field(max_length=limits.LIST_ITEMS, description="Names or card files. If left out, it is inferred."),
        ]
    ]


class Card(Model):
    """A character card, in any version."""

    file: Name = Field(description="Its file name, such as `Mira.png`, which is the character's identity.")
    card: dict[str, Any]


class Lorebook(Model):
    """A World Info file."""

    name: Name
    book: dict[str, Any]
    owners: Names | None = Field(default=None, description="The card files that it is linked to. Null for everyone.")


class Transcript(Model):
    """The whole of a chat as it stands. What is left out, other than a message, stays as it was."""

    messages: Annotated[list[ChatMessage], Field(max_length=limits.CHAT_MESSAGES)]
    title: Name | None = None
    player: Name | None = None
    cast: Annotated[tuple[Character, ...], Field(max_length=limits.LIST_ITEMS)] | None = Field(
        default=None, description="The chat's characters, for a client that has no cards."
    )
    cards: Annotated[tuple[Card, ...], Field(max_length=limits.LIST_ITEMS)] | None = Field(
        default=None, description="All of the chat's cards. Send them, with `lorebooks`, whenever either changes."
    )
    lorebooks: Annotated[tuple[Lorebook, ...], Field(max_length=limits.LIST_ITEMS)] = ()
    members: Names | None = Field(
        default=None,
        description="Names or card files. In a group, one whom the story has never placed now enters the scene. "
        "If left out, those in `cast` and `cards`.",
    )


def digest(*words: str) -> str:
    return blake2b("\0".join(words).encode(errors="replace"), digest_size=8).hexdigest()


def card_id(file: str) -> str:
    """The id of a card's character, the same with or without the file's extension."""
    return f"card.{digest(fold(_IMAGE.sub('', file)))}"


def story_text(text: str) -> str:
    """A message without its model's reasoning, which is never story."""
    if "<" in text:
        text = _THINKING.sub("", text)
    return text.replace("\0", "").strip()
