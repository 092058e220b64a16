"""Replays recorded SillyTavern requests through the proxy, each chat into its own story, and compares the stories.

    python benchmarks/replay.py FOLDER [--show]

Each file has `requests` (each with a `body`), `extension_saw` (with the chat's `integrity`) and `chat_after`.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import storyken
from storyken.story.chat import story_text


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", action="store_true", help="print what goes upstream, and the stories")
    options, chat, faults = parser.parse_args(), None, 0
    with tempfile.TemporaryDirectory() as home, storyken.open(home, embedder="none") as library:
        for path in sorted(options.folder.glob("*.json")):
            record = json.loads(path.read_text(encoding="utf-8"))
            if not isinstance(record, dict) or not record["requests"]:
                continue
            chat = next((seen["integrity"] for seen in record["extension_saw"] if "integrity" in seen), chat)
            for request in record["requests"]:
                prepared = library.proxy.prepare(chat, request["body"])
                print(f"{path.stem:26} {prepared.character!s:12} {prepared.changes} hid {prepared.hidden}")
                if options.show:
                    print(*(f"    {m['role']}: {m['content']!r}" for m in prepared.body["messages"]), sep="\n")
            events = library.story(chat).events()
            if options.show:
                print(*(f"    = {e.kind} {e.speaker}: {e.text[:60]!r} {e.present}" for e in events), sep="\n")
            for fault in compare([(e.speaker, e.text) for e in events if e.text], record["chat_after"]):
                faults += 1
                print(f"    FAULT: {fault}")
    print(f"{faults} faults")
    return bool(faults)


def compare(story, chat):
    """The story must be a stretch of the saved chat, short of the replies that have yet to come back."""
    player = next((message["name"] for message in chat if message["is_user"]), "")
    lines = [m for m in chat if m["name"] not in ("System", "Note")]
    saved = [(m["name"], story_text(m["mes"]).replace("{{user}}", player)) for m in lines]
    if story and story[-1] not in saved and any(text.startswith(story[-1][1]) for _, text in saved):
        story = story[:-1]  # it has since been continued
    if strays := [line for line in story if line not in saved]:
        yield f"not in the chat: {strays}"
    elif story and saved[(at := saved.index(story[0])) : at + len(story)] != story:
        yield "out of order, doubled or incomplete"
    elif story and any(name == player for name, _ in saved[at + len(story) :]):
        yield "the player's last message is missing"


if __name__ == "__main__":
    sys.exit(main())
