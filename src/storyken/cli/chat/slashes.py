"""The commands that start with a slash."""

from collections.abc import Callable
from typing import NamedTuple

from storyken.cli.chat.turns import Turns
from storyken.cli.commands import minds, work
from storyken.cli.report import Report, Table, glimpse
from storyken.cli.script import company, wording
from storyken.errors import InvalidInputError


class Slash(NamedTuple):
    """An `argument` in brackets may be left out."""

    argument: str
    help: str
    run: Callable[[Turns, str], Report | None]


def _edit(turns: Turns, text: str) -> Report:
    event = turns.edit(text)
    return Report({"event": event}, wording(event))


def _undo(turns: Turns, _: str) -> Report:
    moved, last = turns.undo(), turns.recent()[-1:]
    return Report(moved, f"Undone. The story ends at: {glimpse(wording(last[0]))}" if last else "Undone. It is empty.")


def _who(turns: Turns, _: str) -> Report:
    last = next((event for event in reversed(turns.recent()) if company(event)), None)
    if last and last.kind == "leave":  # those who leave still perceive that event
        last.present = [name for name in last.present if name not in (last.who or ())]
    people = {field: getattr(last, field, []) for field in ("present", "hearing", "asleep")}
    return Report(people, (last and company(last)) or "Nobody has been placed yet.")


def _help(turns: Turns, _: str) -> Report:
    rows = {"@Name [TEXT]": "Choose who answers. It may be @narrator, or several."}
    rows |= {f"/{name} {slash.argument}".strip(): slash.help for name, slash in SLASHES.items()}
    rows |= {"//TEXT": "Say something that starts with a slash.", "Ctrl-C": "Cancel a reply."}
    return Report({"commands": rows}, Table.of(rows))


SLASHES = {
    "regenerate": Slash("", "Write the last reply again.", lambda turns, _: turns.regenerate()),
    "retry": Slash("", "Ask again for a reply that failed or was cancelled.", lambda turns, _: turns.retry()),
    "edit": Slash("TEXT", "Put this in place of the last reply.", _edit),
    "undo": Slash("", "Take back the last turn or command.", _undo),
    "narrate": Slash("[TEXT]", "Have the narrator go on, or add your own narration.", Turns.narrate),
    "who": Slash("", "Say who is there, as of the latest event.", _who),
    "mind": Slash("NAME", "Show a character's mind.", lambda turns, name: minds.described(turns.story.minds.get(name))),
    "cost": Slash("", "Add up the story's model calls.", lambda turns, _: work.priced(turns.story.work.cost())),
    "help": Slash("", "List these.", _help),
    "quit": Slash("", "Leave, as Ctrl-D does. Everything is saved already.", lambda *_: None),
}


def parse(line: str) -> tuple[str, str]:
    """A command's name, which may be cut short, and its argument."""
    typed, *rest = line.split(maxsplit=1)
    typed, argument = typed[1:].casefold(), "".join(rest)
    names = ["quit"] if typed == "exit" else [name for name in SLASHES if name.startswith(typed)]
    if len(names) != 1:
        raise InvalidInputError(f"There is no command /{typed[:40]}. Type /help to list them.")
    wanted = SLASHES[names[0]].argument
    if bool(argument) != bool(wanted) and not wanted.startswith("["):
        raise InvalidInputError(f"Write /{names[0]} {wanted or 'with nothing after it'}.")
    return names[0], argument
