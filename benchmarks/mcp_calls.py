"""Times recall and context through MCP, with the official client, against the Python API.

    uv run python benchmarks/mcp_calls.py TEXT [--events 10000]

Times are milliseconds a call, with a new query each time and its embedding included. Client and server share this
process, so the CPU time is of both.
"""

import argparse
import asyncio
import inspect
import queue
import statistics
import tempfile
import threading
import time
from pathlib import Path

import httpx2
import mcp
from mcp.client.streamable_http import streamable_http_client
from stories import CAST, VIEWER, Writer

import storyken
from storyken.server import Server
from storyken.server.mcp.serving import create_server

CALLS, BUDGET = 200, 4_000


async def timed(route, writer, recall, context):
    for name, call in (("recall", recall), ("context", context)):
        cpu, wall = [], []
        for question in [writer.question() for _ in range(CALLS)]:
            started = time.process_time(), time.perf_counter()
            if inspect.isawaitable(result := call(question)):
                assert not (await result).is_error
            cpu.append(1000 * (time.process_time() - started[0]))
            wall.append(1000 * (time.perf_counter() - started[1]))
        print(f"{route}, {name}: median {statistics.median(cpu):.1f} CPU, {statistics.median(wall):.1f} elapsed")


async def through(route, writer, server):
    async with mcp.Client(server) as client:
        await timed(
            route,
            writer,
            lambda query: client.call_tool("recall", {"character": VIEWER, "query": query}),
            lambda message: client.call_tool("context", {"character": VIEWER, "message": message, "budget": BUDGET}),
        )


async def compare(library, story, writer, link):
    address, token = link.split("/?token=")
    for _ in range(10 * CALLS):  # or whichever goes first would pay to fill the caches
        story.recall(VIEWER, writer.question())
    await timed("Python", writer, lambda q: story.recall(VIEWER, q), lambda q: story.context(VIEWER, q, BUDGET))
    await through("MCP in memory", writer, create_server(library, story.id))
    async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False) as http:
        await through("MCP over HTTP", writer, streamable_http_client(f"{address}/mcp/{story.id}", http_client=http))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--events", type=int, default=10_000)
    arguments = parser.parse_args()
    writer = Writer(arguments.text)
    with tempfile.TemporaryDirectory() as folder, storyken.open(folder) as library:
        story = library.create_story(cast=CAST)
        story.add(writer.events(arguments.events))
        server, links = Server(library, port=0), queue.Queue()
        thread = threading.Thread(target=server.run, args=[links.put], daemon=True)
        thread.start()
        try:
            asyncio.run(compare(library, story, writer, links.get(timeout=60)))
        finally:
            server.stop()
            thread.join()


if __name__ == "__main__":
    main()
