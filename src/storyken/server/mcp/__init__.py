"""The Model Context Protocol. Only `serving` imports the SDK, and it is loaded on first use."""

from storyken.server.mcp.endpoint import routes

__all__ = ["routes"]
