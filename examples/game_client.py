"""Plays a short scene over the game protocol, with the standard library alone.

STORYKEN_TOKEN=... python examples/game_client.py [http://127.0.0.1:7411]
"""

import json
import os
import sys
import uuid
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

SERVER = sys.argv[1].rstrip("/") if len(sys.argv) > 1 else "http://127.0.0.1:7411"
SAVE = f"example-{uuid.uuid4().hex[:8]}"
PLAYER = {"name": "Ash"}
SMITH, GUARD = {"id": "smith_01", "name": "Brenna"}, {"id": "guard_01", "name": "Tolvar"}


def post(path, **fields):
    headers = {"Authorization": f"Bearer {os.environ.get('STORYKEN_TOKEN', '')}", "Content-Type": "application/json"}
    request = Request(SERVER + path, json.dumps(fields).encode(), headers)
    try:
        with build_opener(ProxyHandler({})).open(request, timeout=300) as reply:
            return json.load(reply)
    except HTTPError as error:
        sys.exit(f"{path}: {error.code} {json.load(error)['error']['message']}")
    except OSError as error:
        sys.exit(f"Cannot reach {SERVER} ({error}). Start it with `storyken serve`.")


def game(endpoint, **fields):
    return post(f"/game/{endpoint}.php", **{"protocol": 1, "request_id": uuid.uuid4().hex, "session_id": SAVE} | fields)


def say(npc, text, place):
    turn = game("turn", npc=npc, player=PLAYER, text=text, context={"location": place})
    print(f"{PLAYER['name']}: {text}\n{npc['name']}: {turn['reply']}")
    for action in turn["actions"]:
        print(f"({npc['name']} takes the action {action['name']}.)")
    if results := [{"name": action["name"], "status": "handled"} for action in turn["actions"]]:
        game("result", request_id=turn["request_id"], npc_id=npc["id"], results=results)


say(SMITH, "I hid the silver key under the old mill.", "The forge")
say(GUARD, "Where is the silver key?", "The gate")  # he was not there
post(f"/v1/stories/{SAVE}/checkpoints", name="quicksave")

print("(The game is saved. Then wolves attack.)")
game("event", type="combat_started", text="Wolves attack the gate.", npc=GUARD, witnesses=[SMITH])
say(SMITH, "What about the wolves?", "The gate")

print("(The save is loaded.)")
post(f"/v1/stories/{SAVE}/checkpoints/quicksave/restore")
say(SMITH, "What about the wolves?", "The forge")

line = "Brenna, where is the silver key?"
chosen = game("decision", transcript=line, baseline_id=GUARD["id"], candidates=[GUARD, SMITH])["chosen_id"]
say(SMITH if chosen == SMITH["id"] else GUARD, line, "The forge")
say(SMITH, "Follow me.", "The forge")
