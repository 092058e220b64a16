"""The ledger."""

from storyken.server.routing import Topic

topic = Topic("The ledger")
