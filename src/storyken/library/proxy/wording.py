"""What a prompt's own wording says: where the history starts, who is in the chat, and who is to speak."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from storyken.library.proxy.request import SYSTEM
from storyken.story.names import fold

_NAME = r"([^\n\[\]{}]{1,100}?)"
START = re.compile(r"\[Start a new (?:group )?chat\b([^\[\]\n]*)\]|\ALet's get started\.\Z", re.IGNORECASE)
INSTRUCTION = re.compile(
    r"^(?:\[(?:Write (?:the|your) next reply|Continue (?:your last|the following) message)"
    r"|Ignore previous instructions\. Summarize)",
    re.MULTILINE,
)
SUMMARY = re.compile(
    r"^[ \t#*]*(?:[\[<](?:(?:chat|story|plot)[ _])?summary\b"
    r"|\[?(?:(?:chat|story|plot) summary|summary(?: of [^\n:]{1,40})?|past events|(?:the )?story so far)\**(?::|$))",
    re.IGNORECASE | re.MULTILINE,
)
NARRATORS = ("System", "Narrator")
_SPEAKER = re.compile(rf"Write (?:the next reply only as {_NAME}\.?(?:\]|$)|{_NAME}['’]s next reply\b)", re.MULTILINE)
_PLAYER = re.compile(rf"chat between {_NAME} and ((?:(?! and )[^\n\[\]{{}}]){{1,100}}?)\.(?:$|(?<!\b[A-Z].\.) )", re.M)
_PERSONA = re.compile(r"^You are ([^\n,.;:]{1,100})", re.MULTILINE)
LABELLED = r"(?:\*\*|\[)?({})(?:\*\*:|:\*\*|\]?:)"  # "Mira:", which may be in bold or in brackets
_LABEL = re.compile(LABELLED.format(r"[^\W\d_a-z][\w.'’-]{0,30}(?: [\w.'’-]{1,30}){0,3}") + r"\s")


class Wording(NamedTuple):
    start: int  # the first message that may hold history
    marked: bool  # the client says where its chat starts
    speakers: list[str]  # those whom it asks to write
    player: str | None
    members: list[str]


def read_wording(roles: Sequence[str], texts: Sequence[str], known: Iterable[str]) -> Wording:
    """Only the client's own prompts count, so that nobody in the story can name the speaker."""
    first = next((at for at, role in enumerate(roles) if role not in SYSTEM), len(roles))
    prompts = (at for at, role in enumerate(roles) if role in SYSTEM or (at == first and role == "user"))
    at, mark = next(((at, mark) for at in prompts if (mark := START.search(texts[at]))), (first, None))
    start = at + bool(mark and roles[at] in SYSTEM)
    head = [texts[i] for i in range(start) if roles[i] in SYSTEM]
    if mark and at == start:
        head.append(texts[at][: mark.start()])
    tail: list[str] = []
    for at in reversed(range(start, len(roles))):
        if roles[at] in SYSTEM:
            tail.append(texts[at])
        elif roles[at] != "assistant" or at < len(roles) - 1:
            if roles[at] == "user" and at >= len(roles) - 2 and (found := INSTRUCTION.search(texts[at])):
                tail.append(texts[at][found.start() :])
            break
    said = "\n".join([*head, *tail])
    speakers = [(found[1] or found[2]).strip() for found in _SPEAKER.finditer(said)]
    if not speakers:
        names = {fold(name) for name in known}
        prefill = _LABEL.fullmatch(f"{texts[-1].strip()} ") if roles[-1] == "assistant" else None
        hinted = [prefill[1]] if prefill else []
        speakers = [name for name in hinted + _PERSONA.findall(said) if fold(name) in names]
    listed = (mark[1] or "").partition("members:")[2] if mark else ""
    player = _PLAYER.search(said)
    return Wording(
        start,
        bool(mark),
        list({fold(name): name for name in speakers if name}.values()),
        player[2].strip() or None if player else None,
        [name.strip() for name in listed.split(",") if name.strip() and "{{" not in name],
    )


def labels(replies: Sequence[str], speaker: str | None, group: bool) -> list[str]:
    """The names that replies start with, if this is a chat in which replies start with names."""
    matched = [label for reply in replies if (label := _LABEL.match(reply))]
    # Bold and brackets also mark headings, such as "Location", so they count only if the speaker is written so.
    adorned = any(label.start(1) and label[1] == speaker for label in matched)
    found = [label[1] for label in matched if adorned or not label.start(1)]
    names = [name for name in dict.fromkeys(found) if name not in NARRATORS]
    several = len({fold(name) for name in (*names, speaker) if name}) > 1
    return names if len(found) * 2 > len(replies) and (group or several) else []
