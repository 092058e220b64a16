"""Setting up other programs to use storyken."""

from storyken.cli.topic import Topic

topic = Topic("Role-play clients")
