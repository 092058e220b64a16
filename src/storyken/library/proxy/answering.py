"""Who was asked for the reply that has yet to come back. It is stored, since the reply may bear no name."""

from collections.abc import Sequence

from storyken.library.draft import Draft
from storyken.library.layering import with_options
from storyken.library.live import LiveStory
from storyken.library.proxy.results import Json
from storyken.library.proxy.turns import Turn
from storyken.story.chat import digest

_ASKED = "proxy/asked"  # in a link's `parts`


def awaited(live: LiveStory) -> tuple[str, str]:
    """A fingerprint of the message that was last answered, and who answered it. Both are empty if that is unknown."""
    message, _, speaker = (live.options.chat.parts.get(_ASKED, "") if live.options.chat else "").partition(" ")
    return message, speaker


def note(draft: Draft, messages: Sequence[Json], turns: Sequence[Turn], speaker: str | None) -> None:
    live = draft.live
    last = next((turn for turn in reversed(turns) if turn.kind == "line"), None)
    replies = (t for t in reversed(turns) if t.kind == "line" and messages[t.message]["role"] == "assistant")
    # A client that names its replies is spared a write at every turn.
    signed = (reply := next(replies, None)) and (reply.speaker or reply.label)
    asked = (digest(last.text), speaker) if speaker and last and not signed else ("", "")
    if (link := live.options.chat) and asked != awaited(live):
        link = link.model_copy(update={"parts": link.parts | {_ASKED: " ".join(asked)}})
        draft.put_pieces(with_options(live.pieces, chat=link))
        draft.save()
