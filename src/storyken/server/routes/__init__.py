"""Every route, a module for each topic."""

from storyken.server.routes import (
    archives,
    chats,
    creation,
    events,
    health,
    history,
    ledger,
    linting,
    manuscripts,
    memories,
    minds,
    parts,
    recall,
    replies,
    rewriting,
    stories,
    views,
    work,
    worlds,
)

TOPICS = [
    stories.topic,
    events.topic,
    recall.topic,
    replies.topic,
    chats.topic,
    history.topic,
    *parts.in_stories,
    memories.in_stories,
    creation.topic,
    minds.topic,
    views.topic,
    work.topic,
    ledger.topic,
    manuscripts.topic,
    linting.topic,
    rewriting.topic,
    worlds.topic,
    *parts.in_worlds,
    memories.in_worlds,
    archives.topic,
    health.topic,
]
ROUTES = [route for topic in TOPICS for route in topic.routes]
PUBLIC = {route.path for route in health.topic.routes}
