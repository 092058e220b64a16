"""What automatic notes cost in requests, and what looking for work costs in a large save. The model is scripted."""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import storyken

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.scripted import ScriptedModel

TURNS, NPCS, EVENTS = 1_000, 500, 50_000


def line(number, npc):
    speaker = npc if number % 2 else "(player)"
    return {"speaker": speaker, "text": f"The courier brings parcel {number} today.", "present": [npc, "(player)"]}


def opened(folder, model, npcs):
    library = storyken.open(folder, embedder="none", model=model, background=False)
    library.game.update(auto_notes=True, auto_proposals=True)
    library.game.bios.extend([{"id": f"n{n}", "name": f"Npc{n}", "text": "A guard."} for n in range(npcs)])
    library.game.event("s", "item_given", "It begins here.", npc={"id": "n0", "name": "Npc0"}, player="Dov")
    return library, library.game.save("s")


def requests():
    model = ScriptedModel()
    with tempfile.TemporaryDirectory() as folder:
        library, save = opened(folder, model, 2)
        for start in range(0, 2 * TURNS, 1_000):
            save.add([line(number, "n0") for number in range(start, start + 1_000)])
        save.work.wait()
        library.close()
    print(f"Requests in {TURNS:,} turns with one NPC:", dict(Counter(prompt.purpose for prompt in model.prompts)))


def looking():
    """Stretches are left unfinished, so that only the looking is timed."""
    with tempfile.TemporaryDirectory() as folder:
        library, save = opened(folder, ScriptedModel(), NPCS)
        for start in range(0, EVENTS, 1_000):
            numbers = range(start, start + 1_000)
            save.add([line(n, f"n{n // 10 % NPCS}") if n < 10 * NPCS else line(n, "(player)") for n in numbers])
        for label in ("first", *["after a turn"] * 3):
            started = time.process_time()
            pending = save.work.status().pending
            print(f"Looking for work, {label}: {1_000 * (time.process_time() - started):.0f} ms CPU, {pending} due")
            save.add([line(0, "n7"), line(1, "n7")])
        library.close()


if __name__ == "__main__":
    requests()
    looking()
