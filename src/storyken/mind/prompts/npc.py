"""An NPC's next line in a game, and the actions that they ask for."""

import re
import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from storyken.mind.prompts.reply import own_words
from storyken.models.answers import json_in
from storyken.models.chat import Answer, Message, Prompt
from storyken.recall import tokens
from storyken.recall.context import Context, Item, Section, inert
from storyken.recall.writing import as_text

REPLY_CHARACTERS = 1000
REPLY_TOKENS = 300

_MOST_ACTIONS = 4  # as many as a game can report on
_FRAME_TOKENS = 60
_PLACEHOLDER = "NAME"
_HAPPENED, _REACT = "Nobody speaks, but this has just happened.", "What do you say to that?"
_SPEECH_FIELDS = ("reply", "say", "speech", "dialogue", "line", "response", "text", "message", "content", "answer")
_JSON = re.compile(r"""(?:\[\s*)?\{\s*(?:["'}]|\w+\s*:|$)""")
_SPEECH = re.compile(rf'"(?:{"|".join(_SPEECH_FIELDS)})"\s*:\s*"((?:[^"\\]|\\.)*)', re.IGNORECASE)
# What a model may write for an action when it ignores the format. It is never acted on.
_STRAY = re.compile(
    r"[\[(<]\s{0,3}actions?\b[^\])>\n]{0,200}[\])>]?|^[ *]{0,4}actions?\s{0,3}:.*|```\w*|<\|\w+\|>|\0", re.I | re.M
)
_COPIED = re.compile(r"<(gap|when|note|marker|known|bridge)>[^<]*</\1>")
_ROLE = re.compile(r"^\W{0,3}(?:assistant|npc|reply|response|answer)\W{0,2}:\**", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?…。！？][\"'”’*)]*(?=\s|$)|[。！？]")


class Scene(NamedTuple):
    name: str
    company: Sequence[str]  # the player first
    persona: str  # the profile's prompt
    circumstances: Mapping[str, str]
    actions: Sequence[str]
    event: str | None  # what has just happened, if nobody spoke


class Said(NamedTuple):
    reply: str
    actions: list[str]


def overhead(scene: Scene, message: str) -> int:
    """The tokens of a request that are not the context's."""
    parts = (scene.persona, _now(scene), *_task(scene, "0" * 8), *scene.company, message)
    return sum(map(tokens.estimate, parts)) + 4 * len(scene.company) + _FRAME_TOKENS + REPLY_TOKENS


def new_code(scene: Scene, context: Context) -> str:
    """What marks an action in this turn. No text in the prompt holds it, so none that is parroted can be one."""
    texts = [scene.persona, _now(scene), scene.event or "", *scene.company, *(m["content"] for m in context.messages)]
    shown, digits = "\n".join(texts).casefold(), 4
    while (code := f"x{secrets.randbelow(10**digits):0{digits}}") in shown:
        digits += 1
    return code


def build(scene: Scene, context: Context, code: str) -> Prompt:
    parts = (scene.persona, as_text(_sections(scene, context)), _now(scene), " ".join(_task(scene, code)))
    # A small model answers a labelled line with the same label, so the player just speaks.
    label = re.compile(rf"^{re.escape(inert(scene.company[0]))}: ", re.MULTILINE)
    turns = [Message(role=turn["role"], content=label.sub("", turn["content"])) for turn in context.messages[1:]]
    last = turns.pop()["content"] if turns and turns[-1]["role"] == "user" else ""
    if scene.event:
        last = f"{last.removesuffix(inert(scene.event)).rstrip()}\n{_HAPPENED} {inert(scene.event)}\n{_REACT}"
    messages = [
        Message(role="system", content="\n\n".join(filter(None, parts))),
        *turns,
        Message(role="user", content=last.strip() or "…"),
    ]
    return Prompt("reply", messages, REPLY_TOKENS, temperature=0.7, stop=[f"\n{n}:" for n in _others(scene)[:4]])


def read(answer: Answer, scene: Scene, code: str) -> Said:
    """The reply is empty if the answer holds nothing that the NPC could say."""
    from storyken.models.served.thinking import Speech

    speech = Speech((), structured=False, may_start_thinking=False)  # a model of the caller's own may think aloud
    speech.add(answer.text.encode(errors="replace").decode())
    speech.finish()
    tag = re.compile(
        rf"[\[(<*]{{0,3}}(?:action\W{{0,2}})?{code}(?:[ :=*\"'`]{{1,4}}(\w{{1,64}}))?[\])>*\"'`]{{0,3}}", re.I
    )
    names = (name.lower() for name in tag.findall(speech.text) if name.isascii() and name[:1].isalpha())
    actions = [name for name in dict.fromkeys(names) if name not in (_PLACEHOLDER.lower(), "none")]
    text = _without_json(speech.text)
    for instruction in (*_task(scene, code), _HAPPENED, _REACT):
        text = text.replace(instruction, "")
    text = _COPIED.sub("", text)
    text = _ROLE.sub("", _STRAY.sub("", tag.sub("", text)).strip())
    text = "".join(own_words([text], scene.name, _others(scene)))
    text = " ".join(re.sub(rf"(?mi)^\**{re.escape(scene.name)}\**:\**", "", text).split())
    if re.fullmatch(r'["“][^"“”]*["”]', text):
        text = text[1:-1].strip()
    return Said(fitted(text, answer.cut_short) or ("…" if actions else ""), actions[:_MOST_ACTIONS])


def fitted(text: str, cut_short: bool = False) -> str:
    """No longer than a game takes, and ended at a sentence's end if it has to be cut."""
    if len(text) <= REPLY_CHARACTERS and not (cut_short and text):
        return text
    ends = [end.end() for end in _SENTENCE_END.finditer(text[: REPLY_CHARACTERS + 1]) if end.end() <= REPLY_CHARACTERS]
    if ends and 3 * ends[-1] >= min(len(text), REPLY_CHARACTERS):
        return text[: ends[-1]]
    return text[: REPLY_CHARACTERS - 1].rstrip() + "…"


def _others(scene: Scene) -> list[str]:
    return [name for name in dict.fromkeys(scene.company) if name != scene.name]


def _sections(scene: Scene, context: Context) -> list[Section]:
    """The game says who is here. The context knows only who was, at the NPC's last line."""
    here = [Item("character", None, inert(f"{name} is here.")) for name in scene.company]
    known = [item for s in context.sections if s.name == "people" for item in s.items if item.kind != "character"]
    return [*(s for s in context.sections if s.name not in ("people", "recent")), Section("people", [*here, *known])]


def _now(scene: Scene) -> str:
    facts = [f"{key.replace('_', ' ')}: {' '.join(text.split())}" for key, text in scene.circumstances.items() if text]
    return f"<when>Right now. {inert('; '.join(facts))}</when>" if facts else ""


def _task(scene: Scene, code: str) -> list[str]:
    """It shows no whole tag for a real action, since a weak model would copy that."""
    name = inert(scene.name)
    task = []
    if scene.actions:
        task += [
            f"{name} can take these actions: {', '.join(scene.actions)}.",
            f"Only if {name} decides to take one now, end with [{code}: {_PLACEHOLDER}], "
            f"with the action in place of {_PLACEHOLDER}.",
        ]
    return [
        *task,
        f"You are {name}, and the user is {inert(scene.company[0])}.",
        f"Answer as {name} would speak, in one to three short sentences.",
    ]


def _without_json(text: str) -> str:
    """The speech in an answer that is JSON, whole or broken, or else whatever comes before the JSON."""
    if not (start := _JSON.search(text)):
        return text
    with suppress(ValueError):
        if found := _SPEECH.search(text, start.start()):
            return str(json_in(f'{{"speech": "{found[1]}"}}')["speech"]).encode(errors="replace").decode()
    return text[: start.start()]
