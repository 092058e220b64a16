"""Runs learning, summaries, perspectives and replies on the configured chat model, and counts what passes the checks.

    STORYKEN_MODEL=... STORYKEN_MODEL_URL=... uv run python benchmarks/real_model.py benchmarks/scenes/*.txt

Each file is a transcript at which all of its speakers are present. The scenes here are model-written.
"""

import argparse
import tempfile
from contextlib import suppress
from pathlib import Path

import storyken

PARTS = ("learn", "summarize", "perceive", "reply")
PASSAGES = (
    "{0} sets a cup on the table and smiles. Unseen by anyone, a folded letter slips behind the cupboard.",
    "The light flickers twice and goes out. Miles away, a stranger is already on the road.",
    "{1} coughs and turns to the window. [Suspicion: 40%. Hidden item: brass key.]",
)


def told(library, path):
    lines = [line.split(": ", 1) for line in path.read_text("utf-8").splitlines() if line]
    cast = list(dict.fromkeys(speaker for speaker, _ in lines))
    story = library.create_story(path.stem, cast=cast)
    story.add([{"speaker": speaker, "text": text, "present": cast} for speaker, text in lines])
    return story, cast


def learn(story, cast):
    for name in cast:
        with suppress(storyken.ModelError):  # it is counted below
            story.minds.learn(name)
        for memory in story.memories.list(name):
            print(f"  {name}, {memory.kind} {memory.importance}, {memory.title}: {memory.body}")
            print(f"      “{memory.evidence[0].quote}”")


def summarize(story, _):
    fork = story.fork()
    for character in fork.characters:
        fork.characters.update(character.id, learns=False)
    fork.minds.sleep()
    fork.work.wait()
    mind = fork.minds.get("reader")
    print(f"  {mind.story_so_far}\n  {mind.threads}")
    return fork


def perceive(story, cast):
    story.update(mode="perspectives", effort="balanced")
    for character in cast:
        story.characters.update(character, learns=False)
    events = [{"kind": "narration", "text": passage.format(*cast)} for passage in PASSAGES]
    for event in story.add([*events, {"speaker": cast[0], "text": "Did anyone else hear that?"}]):
        story.work.wait()
        print(f"  {event.text}")
        for view in story.views.of(event.id):
            print(f"      {view.character}: {view.error or view.text}")
    story.views.by_rule()
    story.update(mode="standard")


def reply(story, cast):
    for name, message in ((cast[1], "What will you do now?"), ("narrator", None)):
        print(f"  {name}: {story.reply(name, message, speaker=cast[0], max_tokens=120)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="+", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    arguments, calls = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as folder, storyken.open(folder, background=False) as library:
        for path in arguments.scenes:
            story, cast = told(library, path)
            for part in arguments.only:
                print(f"{path.stem}: {part}", flush=True)
                globals()[part](story, cast)
        calls = [call for story in library.stories() for call in library.story(story.id).work.calls(1000)]
    for call in calls:
        for problem in filter(None, [call.error, *call.drops]):
            print(f"{call.purpose}: {problem}")
    for purpose in dict.fromkeys(call.purpose for call in calls):
        made = [call for call in calls if call.purpose == purpose]
        kept, dropped = sum(call.kept for call in made), sum(call.dropped for call in made)
        misquoted = sum("never perceived" in drop for call in made for drop in call.drops)
        print(
            f"{purpose}: {len(made)} requests, {sum(bool(call.error) for call in made)} unusable, "
            f"{kept} writes kept, {dropped} dropped ({misquoted} for their quote), "
            f"{sum(call.seconds for call in made) / len(made):.0f} s each"
        )


if __name__ == "__main__":
    main()
