"""A character's or the narrator's next line."""

from collections.abc import Iterable, Iterator, Sequence

from storyken.models.chat import Message, Prompt
from storyken.recall.context import SECTIONS, inert

INSTRUCTION_TOKENS = 150
_TAGS = (*SECTIONS, "gap", "when", "note", "marker", "known", "bridge", "guide")


def build(name: str | None, context: Sequence[Message], others: Sequence[str], max_tokens: int) -> Prompt:
    """`name` is None for the narrator."""
    if name is None:
        task = (
            "Narrate what happens next, in one to three short paragraphs. Leave the player's words and choices to them."
        )
        cue = "(Narrate what happens next.)"
    else:
        task = (
            f"Play {inert(name)}. Write only what {inert(name)} says and does next, in their own voice. "
            "Never speak or act for anyone else."
        )
        cue = f"({inert(name)} answers now.)"
    system, *turns = context
    last = turns.pop()["content"] if turns and turns[-1]["role"] == "user" else None
    messages = [
        Message(role="system", content=f"{system['content']}\n\n{task} Write story only, with no tags and no comment."),
        *turns,
        Message(role="user", content=f"{last}\n{cue}" if last else cue),
    ]
    return Prompt("reply", messages, max_tokens, temperature=0.8, stop=[f"\n{other}:" for other in others[:4]])


def own_words(pieces: Iterable[str], name: str | None, others: Sequence[str]) -> Iterator[str]:
    """The text as it comes, without a name in front, and only up to where it runs on into someone else's line."""
    labels = _labels(name or "Narrator")
    ends = [f"\n{label}" for other in others for label in _labels(other)]
    ends += [f"<{slash}{tag}>" for tag in _TAGS for slash in ("", "/")]
    held, started, opening = "", False, True
    for piece in pieces:
        held += piece
        if not started:
            if any(label.startswith(held.lstrip()) for label in labels):
                continue
            label = next(filter(held.lstrip().startswith, labels), "")
            held, started = "\n" + held.lstrip().removeprefix(label).lstrip(), True
        if stops := [at for end in ends if (at := held.find(end)) >= 0]:
            held = held[: min(stops)]
            break
        # Keep back whatever may yet turn out to be the start of an end, and space that may be the last.
        unsure = (
            at for at, letter in enumerate(held) if letter in "\n<" and any(e.startswith(held[at:]) for e in ends)
        )
        if sure := held[: next(unsure, len(held))].rstrip():
            yield sure.lstrip() if opening else sure
            held, opening = held[len(sure) :], False
    if rest := held.strip() if opening else held.rstrip():
        yield "" if rest in labels else rest


def _labels(name: str) -> tuple[str, ...]:
    """Chat models often put a speaker's name in bold."""
    return f"{name}:", f"**{name}:**", f"**{name}**:"
