"""The official MCP client, for tests that are not asynchronous."""

import json
from contextlib import contextmanager

import mcp
from anyio.from_thread import start_blocking_portal


class Connection:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self._client.list_tools).tools}

    def result(self, tool, /, **arguments):
        return self._portal.call(self._client.call_tool, tool, arguments)

    def text(self, tool, /, **arguments):
        result = self.result(tool, **arguments)
        assert not result.is_error, result.content
        return result.content[0].text

    def json(self, tool, /, **arguments):
        return json.loads(self.text(tool, **arguments))

    def error(self, tool, /, **arguments):
        result = self.result(tool, **arguments)
        assert result.is_error, result.content
        return result.content[0].text


@contextmanager
def connected(server, **options):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(mcp.Client(server, **options)) as client:
        yield Connection(portal, client)
