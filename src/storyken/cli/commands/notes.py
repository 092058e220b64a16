"""An NPC's summary, diary and proposed facts."""

from storyken.cli.topic import Topic

topic = Topic("Summaries, diaries and proposed facts")
