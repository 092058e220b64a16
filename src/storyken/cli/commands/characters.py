"""The characters of a story or a world."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from storyken.cli.commands import parts
from storyken.cli.commands.parts import HolderKey, InWorld, Names, audience, holder
from storyken.cli.paging import Limit, Offset, Sought, paged
from storyken.cli.parameters import AsOf, OwnId, Person, Yes, changes, given, listed
from storyken.cli.report import Report, Table
from storyken.cli.shell import Shell
from storyken.cli.streams import text_or_input
from storyken.cli.topic import Topic
from storyken.errors import InvalidInputError

if TYPE_CHECKING:
    from storyken import Character, Story, World

topic = Topic(parts.PANEL, "character", "Add, create, list, show, update and remove characters.")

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
Traits = Annotated[
    list[str] | None,
    typer.Option(
        "--trait",
        metavar="TRAIT=N",
        help="How far they are from average, from -3 to 3, such as courage=-2. 0 removes it.",
    ),
]
Spine = Annotated[
    list[str] | None,
    typer.Option(metavar="PART=TEXT", help="Their goal, hidden desire, fear, lie or voice, such as fear=Deep water."),
]
Learns = Annotated[
    Literal["yes", "no", "auto"] | None,
    typer.Option(metavar="WHEN", help="Whether they form memories: yes, no, or auto for once they have a real part."),
]


def _mind(traits: list[str] | None, learns: str | None) -> dict[str, object]:
    distances = {}
    for trait in listed(traits) or ():
        name, _, distance = trait.partition("=")
        try:
            distances[name] = float(distance)
        except ValueError:
            raise InvalidInputError(
                f"--trait takes a name and a number, as in courage=-2, not {trait[:40]!r}."
            ) from None
    return given(traits=distances or None, learns=learns and {"yes": True, "no": False, "auto": ""}[learns])


def _pairs(values: Iterable[str] | None, form: str) -> Iterator[tuple[str, str]]:
    for value in values or ():
        title, equals, rest = value.partition("=")
        if not equals or not title.strip():
            raise InvalidInputError(f"{value[:40]!r} does not say which part it is for. Write {form}.")
        yield title.strip(), rest


def _spine(parts: list[str] | None) -> dict[str, str] | None:
    return {name.casefold(): text for name, text in _pairs(parts, "--spine PART=TEXT")} or None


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
    return Report(character, _sheet_view(held, character))


def _sheet_view(held: "Story | World", character: "Character") -> list[str | Table]:
    names = Names(held)
    fields = {
        "Id": character.id,
        "Name": character.name,
        "Aliases": ", ".join(character.aliases),
        "Pronouns": character.pronouns,
        "Groups": ", ".join(character.groups),
        "Traits": ", ".join(f"{trait} {distance:+g}" for trait, distance in character.traits.items()),
        **{name.title(): text for name, text in character.spine or ()},
        "Learns": {True: "yes", False: "no", None: ""}[character.learns],
    }
    view: list[str | Table] = [Table.of(fields)]
    if rows := [(title, names.audience(part.known_by), part.text) for title, part in character.sheet.items()]:
        view += ["", Table(("Sheet", "Known by", "Text"), rows)]
    return view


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
    traits: Traits = None,
    spine: Spine = None,
    learns: Learns = None,
    id: OwnId = None,
) -> Report:
    """Add a character."""
    held = holder(shell, key, world)
    fields = given(
        id=id, groups=listed(groups), aliases=listed(aliases), pronouns=pronouns, sheet=_sheet(sheet, known_by)
    )
    mind = _mind(traits, None if learns == "auto" else learns)
    return _described(held, held.characters.add(name, **fields, **mind, **given(spine=_spine(spine))))


@topic.command("create")
def create(
    shell: Shell,
    key: HolderKey,
    name: Annotated[str, typer.Argument(metavar="NAME", help="Their main name.")],
    description: Annotated[
        str, typer.Argument(metavar="DESCRIPTION", help="Who they are, or - to read that from standard input.")
    ],
    world: InWorld = False,
    pronouns: Pronouns = None,
    groups: Groups = None,
) -> Report:
    """Have the model build a character from a description.

    They get a sheet, traits and core memories. Someone who exists already gets only what they lack.
    """
    held = holder(shell, key, world)
    options = given(pronouns=pronouns, groups=listed(groups), **{"world" if world else "story": held})
    made = shell.library.create_character(name, text_or_input(description), **options)
    view = _sheet_view(held, made.character)
    if made.memories:
        view += ["", Table(("Memory", "Kind", "Text"), [(m.id, m.kind, m.body) for m in made.memories])]
    return Report(made, view, made.warnings)


@topic.command("list")
def list_characters(shell: Shell, key: HolderKey, world: InWorld = False, as_of: AsOf = None) -> Report:
    """List the characters."""
    cast = holder(shell, key, world).characters.list(as_of=as_of)
    rows = [(c.id, c.name, ", ".join(c.aliases), c.pronouns, ", ".join(c.sheet)) for c in cast]
    none = "There are no characters yet. Make one with `storyken character add`."
    return Report({"characters": cast}, Table(("Id", "Name", "Aliases", "Pronouns", "Sheet"), rows, none))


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
    """Find characters by their names and sheets, best first."""
    found = holder(shell, key, world).characters.search(words, **given(known_to=known_to, limit=limit, offset=offset))
    return paged(found, ("Id", "Name"), [(c.id, c.name) for c in found.items], "No character fits.")


@topic.command("show")
def show(shell: Shell, key: HolderKey, character: Person, world: InWorld = False) -> Report:
    """Show a character's sheet, and who knows each part."""
    held = holder(shell, key, world)
    return _described(held, held.characters.get(character))


@topic.command("update")
def update(
    shell: Shell,
    key: HolderKey,
    character: Person,
    world: InWorld = False,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="A new main name.")] = None,
    aliases: Aliases = None,
    pronouns: Pronouns = None,
    groups: Groups = None,
    sheet: Sheet = None,
    known_by: KnownBy = None,
    traits: Traits = None,
    spine: Spine = None,
    learns: Learns = None,
    drop: Annotated[list[str] | None, typer.Option(metavar="PART", help="Take a part off the sheet.")] = None,
) -> Report:
    """Change a character.

    Only what is given changes. New wording for a part does not change who knows it.
    """
    wanted = changes(
        ["pronouns", "learns"],
        name=name,
        groups=listed(groups),
        aliases=listed(aliases),
        pronouns=pronouns,
        sheet=_sheet(sheet, known_by, drop),
        spine=_spine(spine),
        **_mind(traits, learns),
    )
    held = holder(shell, key, world)
    return _described(held, held.characters.update(character, **wanted))


@topic.command("traits")
def list_traits(shell: Shell) -> Report:
    """List the traits that `--trait` takes."""
    from storyken.story.traits import dimensions

    traits = list(dimensions().values())
    rows = [(trait.id, trait.low, trait.high, trait.meaning) for trait in traits]
    return Report({"traits": [t._asdict() for t in traits]}, Table(("Trait", "Below 0", "Above 0", "Meaning"), rows))


@topic.command("remove")
def remove(shell: Shell, key: HolderKey, character: Person, world: InWorld = False, yes: Yes = False) -> Report:
    """Remove a character.

    In a story this can be undone. From a world it is for good, so it asks first.
    """
    return parts.remove(shell, holder(shell, key, world), "character", character, yes)
