"""An NPC's summary, diary and proposed facts."""

from storyken.server.routing import Topic

topic = Topic("Summaries, diaries and proposed facts")
