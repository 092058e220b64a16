"""A game's bios and facts."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from storyken.cli.paging import Limit, Offset, Sought, paged
from storyken.cli.parameters import OwnId, Yes, changes, given, listed
from storyken.cli.report import Report, Table, counted, glimpse
from storyken.cli.shell import Shell
from storyken.cli.streams import text_or_input
from storyken.cli.topic import Topic

if TYPE_CHECKING:
    from storyken import Bio, Fact, Listing

bios = Topic("Games", "bio", "Say who each NPC is, in every save.")
facts = Topic("Games", "fact", "Say what one NPC knows, or all of them, in every save.")

_TEXT = "What it says, or - to read that from standard input."

Text = Annotated[str, typer.Argument(metavar="TEXT", help=_TEXT)]
NewText = Annotated[str | None, typer.Argument(metavar="TEXT", help=_TEXT)]
NpcId = Annotated[str, typer.Argument(metavar="NPC", help="The NPC's id, as the game sends it.")]
FactId = Annotated[str, typer.Argument(metavar="FACT", help="The fact's id.")]
File = Annotated[Path, typer.Argument(metavar="FILE", help="A JSON list of them, or one JSON object on each line.")]
Skip = Annotated[bool, typer.Option("--skip-existing", help="Pass over ids that are taken, and do not refuse them.")]
Npc = Annotated[str | None, typer.Option(metavar="ID", help="The only NPC who knows it.")]
Title = Annotated[str | None, typer.Option(metavar="TEXT", help="What to call it.")]
Keys = Annotated[
    list[str] | None,
    typer.Option("--key", metavar="WORDS", help="All the words that call it up. With none, it is found by meaning."),
]
Whose = Annotated[str | None, typer.Option(metavar="ID", help="Only this NPC's own facts.")]
KnownTo = Annotated[str | None, typer.Option("--as", metavar="ID", help="Only what this NPC knows.")]
OnlyGlobal = Annotated[bool, typer.Option("--global", help="Only what every NPC knows.")]


def _bio(bio: "Bio") -> Report:
    return Report(bio, Table.of({"Id": bio.id, "Name": bio.name, "Bio": bio.text}))


def _bios(listing: "Listing[Bio]", empty: str) -> Report:
    return paged(listing, ("Id", "Name", "Bio"), [(b.id, b.name, glimpse(b.text)) for b in listing.items], empty)


def _knower(fact: "Fact") -> str:
    known_by = fact.npc or "" if fact.known_by == "owner" else fact.known_by
    return known_by if isinstance(known_by, str) else ", ".join(known_by)


def _fact(fact: "Fact") -> Report:
    fields = {"Id": fact.id, "Known by": _knower(fact), "Title": fact.title, "Keys": ", ".join(fact.keys)}
    return Report(fact, Table.of({**fields, "Text": fact.text}))


def _facts(listing: "Listing[Fact]", empty: str) -> Report:
    return paged(
        listing, ("Id", "Known by", "Fact"), [(f.id, _knower(f), glimpse(f.text)) for f in listing.items], empty
    )


@bios.command("add")
def add_bio(
    shell: Shell, npc: NpcId, name: Annotated[str, typer.Argument(metavar="NAME", help="Their name.")], text: Text
) -> Report:
    """Give an NPC a bio, which only they know."""
    return _bio(shell.library.game.bios.add(npc, name, text_or_input(text)))


@bios.command("load")
def load_bios(shell: Shell, file: File, skip_existing: Skip = False) -> Report:
    """Add all the bios in a file, or none.

    Each has `id`, `name` and `text`.
    """
    added = shell.library.game.bios.load(file, skip_existing=skip_existing)
    return Report({"bios": added}, f"Added {counted(len(added), 'bio')}.")


@bios.command("list")
def list_bios(shell: Shell, limit: Limit = None, offset: Offset = None) -> Report:
    """List the bios."""
    listing = shell.library.game.bios.list(**given(limit=limit, offset=offset))
    return _bios(listing, "There are no bios yet. Make one with `storyken game bio add`.")


@bios.command("search")
def search_bios(shell: Shell, words: Sought, limit: Limit = None, offset: Offset = None) -> Report:
    """Find bios, best first."""
    return _bios(shell.library.game.bios.search(words, **given(limit=limit, offset=offset)), "No bio fits.")


@bios.command("show")
def show_bio(shell: Shell, npc: NpcId) -> Report:
    """Show a bio in full."""
    return _bio(shell.library.game.bios.get(npc))


@bios.command("update")
def update_bio(
    shell: Shell,
    npc: NpcId,
    text: NewText = None,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="Their new name.")] = None,
) -> Report:
    """Change an NPC's bio or name."""
    return _bio(shell.library.game.bios.update(npc, **changes(text=text and text_or_input(text), name=name)))


@bios.command("remove")
def remove_bio(shell: Shell, npc: NpcId, yes: Yes = False) -> Report:
    """Remove a bio for good.

    The NPC's facts stay, as does what they have lived in each save.
    """
    shell.confirm(f"the bio of {shell.library.game.bios.get(npc).name!r}", yes)
    shell.library.game.bios.remove(npc)
    return Report({"deleted": npc}, f"Removed the bio of {npc!r}.")


@facts.command("add")
def add_fact(
    shell: Shell, text: Text, npc: Npc = None, title: Title = None, keys: Keys = None, id: OwnId = None
) -> Report:
    """Add a fact.

    Without `--npc`, every NPC knows it.
    """
    fields = given(npc=npc, title=title, keys=listed(keys), id=id)
    return _fact(shell.library.game.facts.add(text_or_input(text), **fields))


@facts.command("load")
def load_facts(shell: Shell, file: File, skip_existing: Skip = False) -> Report:
    """Add all the facts in a file, or none.

    Each has `text`, and may have `npc`, `title`, `keys` and `id`.
    """
    added = shell.library.game.facts.load(file, skip_existing=skip_existing)
    return Report({"facts": added}, f"Added {counted(len(added), 'fact')}.")


@facts.command("list")
def list_facts(
    shell: Shell,
    npc: Whose = None,
    known_to: KnownTo = None,
    only_global: OnlyGlobal = False,
    limit: Limit = None,
    offset: Offset = None,
) -> Report:
    """List the facts."""
    options = given(npc=npc, known_to=known_to, only_global=only_global, limit=limit, offset=offset)
    return _facts(shell.library.game.facts.list(**options), "There are none. Make one with `storyken game fact add`.")


@facts.command("search")
def search_facts(
    shell: Shell,
    words: Sought,
    npc: Whose = None,
    known_to: KnownTo = None,
    only_global: OnlyGlobal = False,
    limit: Limit = None,
    offset: Offset = None,
) -> Report:
    """Find facts, best first."""
    options = given(npc=npc, known_to=known_to, only_global=only_global, limit=limit, offset=offset)
    return _facts(shell.library.game.facts.search(words, **options), "No fact fits.")


@facts.command("show")
def show_fact(shell: Shell, fact: FactId) -> Report:
    """Show a fact in full."""
    return _fact(shell.library.game.facts.get(fact))


@facts.command("update")
def update_fact(
    shell: Shell,
    fact: FactId,
    text: NewText = None,
    npc: Npc = None,
    everyone: Annotated[bool, typer.Option("--global", help="Let every NPC know it.")] = False,
    title: Title = None,
    keys: Keys = None,
) -> Report:
    """Change a fact.

    Only what is given changes.
    """
    if everyone and npc is not None:
        raise typer.BadParameter("Give --npc or --global, not both.")
    fields = {"text": text and text_or_input(text), "npc": "" if everyone else npc, "title": title}
    wanted = changes(["title", "npc"] if everyone else ["title"], **fields, keys=listed(keys))
    return _fact(shell.library.game.facts.update(fact, **wanted))


@facts.command("remove")
def remove_fact(shell: Shell, fact: FactId, yes: Yes = False) -> Report:
    """Remove a fact for good."""
    shell.confirm(f"the fact {glimpse(shell.library.game.facts.get(fact).text)!r}", yes)
    shell.library.game.facts.remove(fact)
    return Report({"deleted": fact}, f"Removed the fact {fact!r}.")
