import re
import shlex
from pathlib import Path
from typing import Literal, get_args

from storyken.cli.app import build
from storyken.cli.reference import commands, refreshed
from storyken.story.events import KINDS
from storyken.story.memory import MemoryKind, Strength
from storyken.story.world import Effort, Entry, Mode

MANUAL = (Path(__file__).parents[2] / "docs" / "cli.md").read_text(encoding="utf-8")


def test_the_reference_matches_the_commands():
    assert refreshed(MANUAL) == MANUAL, "Run: uv run python -m storyken.cli.reference docs/cli.md"


def test_the_manuals_examples_run(run):
    lines = "".join(re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL)).splitlines()
    assert lines
    for line in lines:
        outcome = run(*shlex.split(line)[1:])
        assert (outcome.status, outcome.err) == (0, ""), line


def test_every_kind_of_event_and_entry_can_be_chosen():
    """The command line lists them itself, since it cannot import the engine to print its help."""
    options = {(path, p.name): p for path, command in commands(build()) for p in command.params}
    named = {path.split()[-1].replace("-", "_") for path, _ in options}
    assert named.union(options["storyken add", "kind"].type_descriptor.choices).issuperset(KINDS)
    kinds = get_args(Entry.model_fields["kind"].annotation)
    assert options["storyken entry add", "kind"].type_descriptor.choices == kinds
    for path, name, choices in [
        ("new", "mode", Mode),
        ("new", "effort", Effort),
        ("set", "effort", Effort),
        ("memory add", "kind", Literal[*(kind for kind in get_args(MemoryKind) if kind != "summary")]),  # see `notes`
        ("memory add", "strength", Strength),
    ]:
        assert tuple(filter(None, options[f"storyken {path}", name].type_descriptor.choices)) == get_args(choices)
