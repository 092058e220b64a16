"""Every route, a module for each topic."""

from storyken.server.routes import archives, events, health, history, parts, recall, stories, worlds

TOPICS = [
    stories.topic,
    events.topic,
    recall.topic,
    history.topic,
    *parts.in_stories,
    worlds.topic,
    *parts.in_worlds,
    archives.topic,
    health.topic,
]
ROUTES = [route for topic in TOPICS for route in topic.routes]
PUBLIC = {route.path for route in health.topic.routes}
