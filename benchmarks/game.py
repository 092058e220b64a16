"""Times mock turns over HTTP, in the example world and in one of 500 NPCs, 20,000 facts and a 50,000-event save.

    uv run python benchmarks/game.py TEXT [--keep FOLDER] [--worlds example global own keyed]

Each turn is with another NPC, in another place, and every fifth has witnesses. Times are in milliseconds, with the
embedder. CPU time is that of the client and the server together. `--keep` saves the data folders for the next run.
"""

import argparse
import json
import multiprocessing
import resource
import shutil
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from pathlib import Path

from stories import Writer
from sync import post, serving

import storyken

NPCS, FACTS, EVENTS, UNMET = 500, 20_000, 50_000, 20
SAVE, PLAYER = "save", "Traveller"
# The share of facts that are one NPC's own, and the share that have keys.
WORLDS = {"global": (0.1, 0), "own": (0.9, 0), "keyed": (0.1, 0.9)}
SYLLABLES = ["bar", "dun", "el", "fen", "gor", "hal", "ith", "kor", "lum", "mir", "nor", "os", "pel", "ran", "sul"]


def made_up(number):
    return "".join(SYLLABLES[number // 15**place % 15] for place in range(3)).title()


def npc(number):
    return {"id": f"npc_{number}", "name": f"{made_up(number)} {made_up(1000 + number // 4)}"}


def build_save(folder, writer):
    """The last few NPCs are not in the world, and have yet to be met."""
    with storyken.open(folder) as library:
        game, met = library.game, NPCS - UNMET
        game.world.characters.extend([{**npc(n), "sheet": {"bio": writer.passage(45)}} for n in range(met)])
        game.turn(SAVE, npc(0), PLAYER, "Hello.")
        events = []
        while len(events) < EVENTS:
            people = [npc(n)["id"] for n in writer.random.sample(range(met), 3 if writer.random.random() < 0.2 else 1)]
            there = {"present": [*people, PLAYER], "hearing": [], "asleep": []}
            events.append({"kind": "scene", "place": made_up(writer.random.randrange(2000, 3000)), "date": "noon"})
            for speaker in (PLAYER, people[0]) * writer.random.randint(1, 4):
                events.append({"speaker": speaker, "text": writer.passage(16), **there})
        for start in range(0, EVENTS, 1000):
            game.save(SAVE).add(events[start : start + 1000])


def build_facts(folder, writer, own, keyed):
    def fact():
        fields = {"text": writer.passage(20)}
        if writer.random.random() < own:
            fields["owner"] = npc(writer.random.randrange(NPCS - UNMET))["id"]
        if writer.random.random() < keyed:
            fields["keys"] = [made_up(writer.random.randrange(3375)), " ".join(writer.sentence(4, 4, "").split()[1:])]
        return fields

    with storyken.open(folder) as library:
        for _ in range(FACTS // 1000):
            library.game.world.entries.extend([fact() for _ in range(1000)])


def build(kept, world, text):
    if (kept / world).exists():
        return
    with tempfile.TemporaryDirectory(dir=kept) as scratch:
        folder = Path(scratch, world)
        if world == "save":
            build_save(folder, Writer(text, 2))
        elif world == "example":
            with storyken.open(folder) as library:
                library.game.world.characters.extend([{**npc(n), "sheet": {"bio": "A trader."}} for n in range(2)])
                library.game.world.entries.extend([{"text": Writer(text, n).passage(20)} for n in range(5)])
        else:
            build(kept, "save", text)
            shutil.copytree(kept / "save", folder)
            build_facts(folder, Writer(text, 3), *WORLDS[world])
        folder.rename(kept / world)


def play(kept, world, text, turns, pause):
    writer, numbers, met = Writer(text, 4), count(), 2 if world == "example" else NPCS - UNMET
    with serving(kept / world) as (library, link):
        game = library.game

        def turn(who=None, rested=True):
            number = next(numbers)
            time.sleep(pause if rested else 0)
            fields = {
                "protocol": 1,
                "request_id": f"request-{number}",
                "session_id": SAVE,
                "npc": who or npc(number * 7 % met),
                "player": {"name": PLAYER},
                "text": writer.question(),
                "context": {"location": made_up(2000 + number % 1000), "time_of_day": "dusk"},
                "witnesses": [npc((number + n) % met)["id"] for n in range(2 * (number % 5 == 4))],
            }
            started = time.process_time()
            taken = post(link.netloc, "/game/turn.php", json.dumps(fields).encode(), link.query)[0]
            return taken, 1000 * (time.process_time() - started)

        def after(change):
            """The change and the turn after it, together."""
            time.sleep(pause)
            started, cpu = time.perf_counter(), time.process_time()
            change()
            turn(rested=False)
            return 1000 * (time.perf_counter() - started), 1000 * (time.process_time() - cpu)

        def report(label, times):
            wall, cpu = (sorted(column) for column in zip(*times, strict=True))
            figures = [f"median {statistics.median(c):.1f}, p95 {c[len(c) * 95 // 100]:.1f}" for c in (wall, cpu)]
            print(f"  {label} ({len(times)}): {figures[0]}; CPU {figures[1]}", flush=True)

        print(world)
        report("the first turn after a start", [turn()])
        save, entries = game.save(SAVE), game.world.entries
        save.checkpoints.save("start")
        report("a turn", [turn() for _ in range(turns)])
        report("a first meeting", [turn(npc(NPCS - 1 - n)) for n in range(10)])
        report("a rename", [turn({**npc(NPCS - 1 - n), "name": made_up(3000 + n)}) for n in range(10)])
        own = [{"text": writer.passage(20), "owner": npc(0)["id"]} for _ in range(10)]
        report("a fact for this save, and a turn", [after(lambda f=f: save.entries.add(f)) for f in own])
        fact = entries.list()[0].id
        edits = [after(lambda: entries.update(fact, text=writer.passage(20))) for _ in range(10)]
        report("an edit of a world fact, and a turn", edits)
        report("a restore, and a turn", [after(lambda: save.checkpoints.restore("start"))])
        print(f"  peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB", flush=True)


def alone(work, *arguments):
    """In a new process, so that it starts cold and its memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(work, *arguments).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--worlds", nargs="+", choices=["example", *WORLDS], default=["example", *WORLDS])
    parser.add_argument("--turns", type=int, default=300)
    parser.add_argument("--pause", type=float, default=0.35, help="seconds between turns, in which they are indexed")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        kept = arguments.keep or Path(scratch)
        kept.mkdir(parents=True, exist_ok=True)
        for world in arguments.worlds:
            alone(build, kept, world, arguments.text)
            alone(play, kept, world, arguments.text, arguments.turns, arguments.pause)


if __name__ == "__main__":
    main()
