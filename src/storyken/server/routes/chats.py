"""The one call that a chat client makes."""

from storyken.library.chats.results import Synced
from storyken.library.chats.syncing import ChatSync
from storyken.library.library import Library
from storyken.server.routing import Topic

topic = Topic("Chats")


@topic.route("POST", "/v1/chats/{chat}/sync", lane="recall")
def sync_chat(library: Library, chat: str, body: ChatSync) -> Synced:
    """Mirror a client's chat, and brief its next speaker

    The chat's id is its story's, which is made on first use. Send the whole transcript: what is missing from it
    counts as deleted. Until the reply is `ready`, send it again.
    """
    return library.sync_chat(chat, body)
