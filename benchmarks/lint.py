"""Plants errors in a copy of a book, and counts those that `lint` finds, and its alarms in the book as it is.

    uv run benchmarks/lint.py BOOK.txt PLANTS.toml

Each `[[plant]]` has a `kind`, a `line` of the book and a `text`, which goes in as a paragraph at the next blank line.
With `old`, it replaces those words in that line instead. A plant with no `kind` only sets up another.
"""

import argparse
import time
import tomllib
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from storyken.library.linting import lint_file

TYPES = {"attribute": "contradiction", "dead": "contradiction", "early": "leak"}


def planted(lines: list[str], plants: list[dict]) -> tuple[str, list[int]]:
    """The new text, and the line at which each plant's paragraph starts."""
    rows = [(line, []) for line in lines]
    for number, plant in sorted(enumerate(plants), key=lambda pair: (pair[1]["line"], pair[0]), reverse=True):
        at = plant["line"] - 1
        if "old" in plant:
            assert plant["old"] in rows[at][0], plant
            rows[at] = (rows[at][0].replace(plant["old"], plant["text"]), rows[at][1])
            while at and rows[at - 1][0].strip():
                at -= 1
            rows[at][1].append(number)
        else:
            while rows[at][0].strip():
                at += 1
            rows[at:at] = [("", []), (plant["text"], [number])]
    starts = {number: at for at, (_, numbers) in enumerate(rows, 1) for number in numbers}
    return "\n".join(line for line, _ in rows), [starts[number] for number in range(len(plants))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("book", type=Path)
    parser.add_argument("plants", type=Path)
    given = parser.parse_args()
    plants = tomllib.loads(given.plants.read_text(encoding="utf-8"))["plant"]

    began = time.process_time()
    clean = lint_file(given.book).findings
    print(f"As it is: {len(clean)} alarms, in {time.process_time() - began:.1f} s of CPU with the import")
    for finding in clean:
        print(f"  {finding.line} {finding.severity}: {finding.why} {finding.quote}")

    text, starts = planted(given.book.read_text(encoding="utf-8-sig").split("\n"), plants)
    with TemporaryDirectory() as folder:
        copy = Path(folder, given.book.name)
        copy.write_text(text, encoding="utf-8")
        old = {(finding.type, finding.quote) for finding in clean}
        new = [finding for finding in lint_file(copy).findings if (finding.type, finding.quote) not in old]
    found, explained = Counter(), set()
    for plant, line in zip(plants, starts, strict=True):
        if kind := plant.get("kind"):
            # Of two passages that disagree, either may be the one that is reported.
            places = ((f, [f.line, *(e.line for e in f.evidence if kind == "attribute")]) for f in new)
            hits = [f for f, lines in places if f.type == TYPES[kind] and line in lines]
            found[kind] += bool(hits)
            explained.update(map(id, hits))
            print(f"{hits[0].severity if hits else 'MISSED':8}{kind:10}{plant['text'][:100]}")
    for kind, count in Counter(plant["kind"] for plant in plants if "kind" in plant).items():
        print(f"{kind}: {found[kind]} of {count}")
    for finding in (finding for finding in new if id(finding) not in explained):
        print(f"New alarm at no plant: {finding.line} {finding.why} {finding.quote}")


if __name__ == "__main__":
    main()
