"""A passage, written again or at greater length."""

import re

from storyken.mind.prompts.reply import own_words
from storyken.models.chat import Message, Prompt
from storyken.recall.context import inert
from storyken.story.rewrite import Preserved, RewriteMode, RewritePrompt

_TASKS = {"rewrite": "Rewrite the passage", "expand": "Rewrite the passage at greater length"}
_TAG = re.compile(r"<\s*/?\s*passage\s*>", re.IGNORECASE)


def build(context: str, passage: str, mode: RewriteMode, instruction: str, preserve: Preserved) -> RewritePrompt:
    kept = [
        *(f"Point of view: {line}" for line in [preserve.point_of_view] if line.strip()),
        *(f"Fact: {line}" for line in preserve.facts),
        *(f"Motif: {line}" for line in preserve.motifs),
        *(f"Voice: {line}" for line in preserve.voice),
    ]
    paragraphs = [
        "\n".join(["The new passage must keep to these:", *(f"- {inert(line)}" for line in kept)]) if kept else "",
        f"<passage>\n{_TAG.sub('', inert(passage))}\n</passage>",
        f"{_TASKS[mode]}. Keep what happens in it, and go no further in the story.\n{inert(instruction)}",
        "Answer with the new passage only, with no tags and no comment.",
    ]
    system = f"{context}\n\nThe author will give you the passage that comes next, to be written again."
    return RewritePrompt(system=system.lstrip(), user="\n\n".join(filter(None, paragraphs)))


def request(prompt: RewritePrompt, max_tokens: int) -> Prompt:
    system = [Message(role="system", content=prompt.system)] if prompt.system else []
    return Prompt("rewrite", [*system, Message(role="user", content=prompt.user)], max_tokens, temperature=0.7)


def passage_in(answer: str, speaker: str | None) -> str:
    """Without the tags or the speaker's name that a model may put around it."""
    pieces = _TAG.split(answer)
    text = pieces[1] if len(pieces) > 2 else max(pieces, key=len)
    return "".join(own_words([text], speaker, ()))
