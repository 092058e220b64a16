"""The entries of a story or a world."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from storyken.cli.commands import parts
from storyken.cli.commands.parts import HolderKey, InWorld, Names, audience, holder
from storyken.cli.paging import Limit, Offset, Sought, paged
from storyken.cli.parameters import OwnId, Yes, changes, given, listed
from storyken.cli.report import Report, Table, glimpse
from storyken.cli.shell import Shell
from storyken.cli.streams import text_or_input
from storyken.cli.topic import Topic

if TYPE_CHECKING:
    from storyken import Entry, Story, World

topic = Topic(parts.PANEL, "entry", "Add, list, show, update and remove lore and other entries.")

_TEXT = "What it says, or - to read that from standard input."

Key = Annotated[str, typer.Argument(metavar="ENTRY", help="Its id or title.")]
Title = Annotated[str | None, typer.Option(metavar="TEXT", help="What to call it.")]
Kind = Annotated[
    Literal["lore", "place", "backstory", "scenario", "intention"] | None,
    typer.Option("--kind", metavar="KIND", help="lore, place, backstory, scenario or intention."),
]
Owner = Annotated[str | None, typer.Option(metavar="NAME", help="The character whose entry it is.")]
KnownBy = Annotated[list[str] | None, typer.Option(metavar="WHO", help="everyone, owner, author, or names.")]
Pinned = Annotated[bool | None, typer.Option("--pin/--no-pin", help="Put it in every context of those who know it.")]
Keys = Annotated[
    list[str] | None,
    typer.Option("--key", metavar="WORDS", help="All the words that call it up. With none, it is found by meaning."),
]
SecondaryKeys = Annotated[
    list[str] | None, typer.Option("--secondary-key", metavar="WORDS", help="Words that must fit --logic too.")
]
Logic = Annotated[
    Literal["any", "all", "not_all", "none"] | None,
    typer.Option("--logic", metavar="RULE", help="any, all, not_all or none of the secondary keys."),
]
Matching = Annotated[
    Literal["forms", "words", "anywhere"] | None,
    typer.Option("--matching", metavar="HOW", help="forms, words or anywhere. The last two take /patterns/."),
]
Case = Annotated[bool | None, typer.Option("--match-case/--any-case", help="Whether letter case counts in keys.")]
Order = Annotated[int | None, typer.Option(metavar="N", help="Where not all entries fit, the higher go in first.")]


def _called_up(entry: "Entry") -> str:
    if entry.pinned or not entry.keys:
        return "always" if entry.pinned else "by meaning"
    also = f", with {entry.logic.replace('_', ' ')} of {', '.join(entry.secondary_keys)}"
    return f"by {', '.join(entry.keys)}{also * bool(entry.secondary_keys)}"


def _described(held: "Story | World", entry: "Entry") -> Report:
    names = Names(held)
    fields = {
        "Id": entry.id,
        "Title": entry.title,
        "Kind": entry.kind,
        "Owner": entry.owner and names.one(entry.owner),
        "Known by": names.audience(entry.known_by),
        "Called up": _called_up(entry),
        "Text": entry.text,
    }
    return Report(entry, Table.of(fields))


@topic.command("add")
def add(
    shell: Shell,
    key: HolderKey,
    text: Annotated[str, typer.Argument(metavar="TEXT", help=_TEXT)],
    world: InWorld = False,
    title: Title = None,
    kind: Kind = None,
    owner: Owner = None,
    known_by: KnownBy = None,
    pinned: Pinned = None,
    keys: Keys = None,
    secondary_keys: SecondaryKeys = None,
    logic: Logic = None,
    matching: Matching = None,
    case_sensitive: Case = None,
    order: Order = None,
    id: OwnId = None,
) -> Report:
    """Add an entry.

    Without `--known-by`, it is known by its owner if it has one, by the author alone if it is backstory or an
    intention, and otherwise by everyone. A scenario or an intention is pinned unless you say `--no-pin`.
    """
    held = holder(shell, key, world)
    fields = given(
        id=id, title=title, kind=kind, owner=owner, known_by=audience(known_by), pinned=pinned, keys=listed(keys)
    ) | given(
        secondary_keys=listed(secondary_keys),
        logic=logic,
        matching=matching,
        case_sensitive=case_sensitive,
        order=order,
    )
    return _described(held, held.entries.add(text_or_input(text), **fields))


@topic.command("list")
def list_entries(shell: Shell, key: HolderKey, world: InWorld = False) -> Report:
    """List the entries, and who knows each."""
    held = holder(shell, key, world)
    entries, names = held.entries.list(), Names(held)
    rows = [(e.id, e.kind, names.audience(e.known_by), _called_up(e), glimpse(e.wording)) for e in entries]
    none = "There are no entries yet. Make one with `storyken entry add`."
    return Report({"entries": entries}, Table(("Id", "Kind", "Known by", "Called up", "Entry"), rows, none))


@topic.command("search")
def search(
    shell: Shell,
    key: HolderKey,
    words: Sought,
    world: InWorld = False,
    known_to: parts.KnownTo = None,
    limit: Limit = None,
    offset: Offset = None,
) -> Report:
    """Find entries, best first."""
    found = holder(shell, key, world).entries.search(words, **given(known_to=known_to, limit=limit, offset=offset))
    return paged(found, ("Id", "Entry"), [(e.id, glimpse(e.wording)) for e in found.items], "No entry fits.")


@topic.command("show")
def show(shell: Shell, key: HolderKey, entry: Key, world: InWorld = False) -> Report:
    """Show an entry in full."""
    held = holder(shell, key, world)
    return _described(held, held.entries.get(entry))


@topic.command("update")
def update(
    shell: Shell,
    key: HolderKey,
    entry: Key,
    text: Annotated[str | None, typer.Argument(metavar="TEXT", help=_TEXT)] = None,
    world: InWorld = False,
    title: Title = None,
    kind: Kind = None,
    owner: Owner = None,
    known_by: KnownBy = None,
    pinned: Pinned = None,
    keys: Keys = None,
    secondary_keys: SecondaryKeys = None,
    logic: Logic = None,
    matching: Matching = None,
    case_sensitive: Case = None,
    order: Order = None,
) -> Report:
    """Change an entry.

    Only what is given changes.
    """
    wanted = changes(
        ["title", "owner"],
        text=text and text_or_input(text),
        title=title,
        kind=kind,
        owner=owner,
        known_by=audience(known_by),
        pinned=pinned,
        keys=listed(keys),
        secondary_keys=listed(secondary_keys),
        logic=logic,
        matching=matching,
        case_sensitive=case_sensitive,
        order=order,
    )
    held = holder(shell, key, world)
    return _described(held, held.entries.update(entry, **wanted))


@topic.command("remove")
def remove(shell: Shell, key: HolderKey, entry: Key, world: InWorld = False, yes: Yes = False) -> Report:
    """Remove an entry.

    In a story this can be undone. From a world it is for good, so it asks first.
    """
    return parts.remove(shell, holder(shell, key, world), "entry", entry, yes)
