"""The characters of a story or a world."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from storyken.cli.commands import parts
from storyken.cli.commands.parts import HolderKey, InWorld, Names, audience, holder
from storyken.cli.parameters import AsOf, OwnId, Yes, changes, given, listed
from storyken.cli.report import Report, Table
from storyken.cli.shell import Shell
from storyken.cli.topic import Topic
from storyken.errors import InvalidInputError

if TYPE_CHECKING:
    from storyken import Character, Story, World

topic = Topic(parts.PANEL, "character", "Add, list, show, update and remove characters.")

Key = Annotated[str, typer.Argument(metavar="CHARACTER", help="Their id or name.")]
Aliases = Annotated[list[str] | None, typer.Option("--alias", metavar="NAMES", help="All their other names.")]
Groups = Annotated[
    list[str] | None, typer.Option("--group", metavar="NAMES", help="All the groups that they start in.")
]
Pronouns = Annotated[str | None, typer.Option(metavar="TEXT", help="Such as she/her.")]
Sheet = Annotated[
    list[str] | None,
    typer.Option(metavar="PART=TEXT", help='A part of their sheet, such as "past=Grew up at sea". Repeat for more.'),
]
KnownBy = Annotated[
    list[str] | None,
    typer.Option(
        metavar="PART=WHO",
        help="Who knows a part: everyone, owner, author, or names. Unless set, only appearance is public.",
    ),
]


def _pairs(values: Iterable[str] | None, form: str) -> Iterator[tuple[str, str]]:
    for value in values or ():
        title, equals, rest = value.partition("=")
        if not equals or not title.strip():
            raise InvalidInputError(f"{value[:40]!r} does not say which part of the sheet it is for. Write {form}.")
        yield title.strip(), rest


def _sheet(texts: list[str] | None, known_by: list[str] | None, drop: list[str] | None = None) -> object:
    titles: dict[str, str] = {}
    sheet: dict[str, dict[str, object]] = {}
    audiences: dict[str, list[str]] = {}
    for title, text in _pairs(texts, "--sheet PART=TEXT"):
        sheet[titles.setdefault(title.casefold(), title)] = {"text": text}
    for title, who in _pairs(known_by, "--known-by PART=WHO"):
        audiences.setdefault(titles.setdefault(title.casefold(), title), []).append(who)
    for title, people in audiences.items():
        sheet.setdefault(title, {})["known_by"] = audience(people)
    return {**sheet, **dict.fromkeys(drop or ())} or None


def _described(held: "Story | World", character: "Character") -> Report:
    names = Names(held)
    fields = {
        "Id": character.id,
        "Name": character.name,
        "Aliases": ", ".join(character.aliases),
        "Pronouns": character.pronouns,
        "Groups": ", ".join(character.groups),
    }
    view: list[str | Table] = [Table.of(fields)]
    if rows := [(title, names.audience(part.known_by), part.text) for title, part in character.sheet.items()]:
        view += ["", Table(("Sheet", "Known by", "Text"), rows)]
    return Report(character, view)


@topic.command("add")
def add(
    shell: Shell,
    key: HolderKey,
    name: Annotated[str, typer.Argument(metavar="NAME", help="Their main name.")],
    world: InWorld = False,
    aliases: Aliases = None,
    pronouns: Pronouns = None,
    groups: Groups = None,
    sheet: Sheet = None,
    known_by: KnownBy = None,
    id: OwnId = None,
) -> Report:
    """Add a character."""
    held = holder(shell, key, world)
    fields = given(
        id=id, groups=listed(groups), aliases=listed(aliases), pronouns=pronouns, sheet=_sheet(sheet, known_by)
    )
    return _described(held, held.characters.add(name, **fields))


@topic.command("list")
def list_characters(shell: Shell, key: HolderKey, world: InWorld = False, as_of: AsOf = None) -> Report:
    """List the characters."""
    cast = holder(shell, key, world).characters.list(as_of=as_of)
    rows = [(c.id, c.name, ", ".join(c.aliases), c.pronouns, ", ".join(c.sheet)) for c in cast]
    none = "There are no characters yet. Make one with `storyken character add`."
    return Report({"characters": cast}, Table(("Id", "Name", "Aliases", "Pronouns", "Sheet"), rows, none))


@topic.command("show")
def show(shell: Shell, key: HolderKey, character: Key, world: InWorld = False) -> Report:
    """Show a character's sheet, and who knows each part."""
    held = holder(shell, key, world)
    return _described(held, held.characters.get(character))


@topic.command("update")
def update(
    shell: Shell,
    key: HolderKey,
    character: Key,
    world: InWorld = False,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="A new main name.")] = None,
    aliases: Aliases = None,
    pronouns: Pronouns = None,
    groups: Groups = None,
    sheet: Sheet = None,
    known_by: KnownBy = None,
    drop: Annotated[list[str] | None, typer.Option(metavar="PART", help="Take a part off the sheet.")] = None,
) -> Report:
    """Change a character.

    Only what is given changes. New wording for a part does not change who knows it.
    """
    wanted = changes(
        ["pronouns"],
        name=name,
        groups=listed(groups),
        aliases=listed(aliases),
        pronouns=pronouns,
        sheet=_sheet(sheet, known_by, drop),
    )
    held = holder(shell, key, world)
    return _described(held, held.characters.update(character, **wanted))


@topic.command("remove")
def remove(shell: Shell, key: HolderKey, character: Key, world: InWorld = False, yes: Yes = False) -> Report:
    """Remove a character.

    In a story this can be undone. From a world it is for good, so it asks first.
    """
    return parts.remove(shell, holder(shell, key, world), "character", character, yes)
