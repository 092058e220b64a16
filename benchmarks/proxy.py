"""What the proxy adds to a turn of a long group chat, over HTTP.

    uv run python benchmarks/proxy.py TEXT [--messages 5000]

Times are in milliseconds, beyond the time spent in the embedder and that of the same request sent straight upstream.
"""

import argparse
import json
import statistics
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from check import Timed
from stories import CAST, Writer
from sync import post, serving


class Upstream(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"{}")

    def log_message(self, *_):
        pass


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--messages", type=int, default=5000)
    arguments, embedder, history = parser.parse_args(), Timed(), []
    writer, upstream = Writer(arguments.text), ThreadingHTTPServer(("127.0.0.1", 0), Upstream)
    threading.Thread(target=upstream.serve_forever, daemon=True).start()
    address = f"127.0.0.1:{upstream.server_port}"

    def say():
        at, text = len(history), f"{writer.passage(100)}\n\n{writer.passage(110)}"
        said = {"role": "assistant", "content": f"{CAST[at // 2 % 3]}: {text}"}
        history.append({"role": "user", "content": text} if at % 2 else said)

    def turn(link, window):
        start = f"[Start a new group chat. Group members: {', '.join(CAST[:3])}]"
        cue = f"[Write the next reply only as {CAST[len(history) // 2 % 3]}.]"
        messages = [{"role": "system", "content": start}, *history[-window:], {"role": "system", "content": cue}]
        body, embedder.seconds = json.dumps({"model": "m", "messages": messages}).encode(), 0
        through = post(link.netloc, "/proxy/chat/v1/chat/completions", body, link.query)[0]
        return through - 1000 * embedder.seconds - post(address, "/", body)[0]

    for _ in range(arguments.messages):
        say()
    with serving(embedder=embedder, proxy_url=f"http://{address}/v1") as (library, link):
        print(f"first request: {turn(link, len(history)):.0f}", flush=True)
        while library._engine.unindexed:
            time.sleep(0.5)
        for name, window in (("whole chat", 10**9), ("last 40 messages", 40)):
            times = []
            for _ in range(30):
                say(), say()
                times.append(turn(link, window))
            print(f"{name}: median {statistics.median(times):.1f}, most {max(times):.1f}")


if __name__ == "__main__":
    main()
