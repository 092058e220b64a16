"""The MCP server, over standard input and output."""

from storyken.cli.topic import Topic

topic = Topic("MCP")
