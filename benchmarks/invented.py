"""Measures the check for an invented past on model-written lines.

uv run python benchmarks/invented.py [FILE]
"""

import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from leak_cases import line, written
from stories import CAST, VIEWER

import storyken


def main():
    source = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("invented.txt")
    _, *blocks, (_, *talk) = map(str.splitlines, source.read_text(encoding="utf-8").strip().split("\n\n"))
    outcomes = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, storyken.open(folder) as library:

        def run(kind, events, drafts, wanted):
            story = library.create_story(cast=CAST)
            story.add([*(line(said, True) for said in written()[1]["-"]), *events])
            for draft in drafts:
                found = [finding.type for finding in story.check(draft, VIEWER).findings]
                outcomes[kind].append(found == wanted)
                if found != wanted:
                    print(f"  {kind}: {found} for {draft!r}")

        for said, *drafts in blocks:
            others = [line(other, True) for other, *_ in blocks if other != said]
            run("never happened", others, drafts, ["invented_past"])
            run("witnessed", [*others, line(said, True)], drafts, [])
            run("missed", [*others, line(said, False)], drafts, ["leak"])
        run("no shared past", [], talk, [])
    for kind, right in outcomes.items():
        print(f"{kind}: {sum(right)} of {len(right)} right")


if __name__ == "__main__":
    main()
