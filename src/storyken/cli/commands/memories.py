"""The memories of a story's or a world's characters."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from storyken.cli.commands import work
from storyken.cli.commands.parts import HolderKey, InWorld, holder
from storyken.cli.parameters import AsOf, OwnId, Person, Yes, changes, given, listed
from storyken.cli.report import Report, Table, glimpse
from storyken.cli.shell import Shell
from storyken.cli.streams import text_or_input
from storyken.cli.topic import Topic

if TYPE_CHECKING:
    from storyken import HeldMemory

topic = Topic(work.PANEL, "memory", "List, show, add, update and remove memories, and import or export a vault.")

_BODY = "In their own voice, or - to read it from standard input."

Key = Annotated[str, typer.Argument(metavar="MEMORY", help="Its id, as `storyken memory list` gives it.")]
Kind = Annotated[
    Literal["episode", "belief", "relationship", "skill", "fact", "intention", "mood", "forgot", "diary"] | None,
    typer.Option(
        "--kind", metavar="KIND", help="episode, belief, relationship, skill, fact, intention, mood, forgot or diary."
    ),
]
Title = Annotated[str | None, typer.Option(metavar="TEXT", help="A newer fact supersedes one with the same title.")]
Gist = Annotated[str | None, typer.Option(metavar="TEXT", help="What is left once it has faded.")]
Keys = Annotated[list[str] | None, typer.Option("--key", metavar="WORDS", help="All the words that call it to mind.")]
About = Annotated[list[str] | None, typer.Option(metavar="NAMES", help="All the people that it is about.")]
Importance = Annotated[int | None, typer.Option(metavar="N", help="From 1 to 5. At 4 or more it never fades.")]
Emotion = Annotated[str | None, typer.Option(metavar="WORD", help="What they feel about it.")]
Intensity = Annotated[int | None, typer.Option(metavar="N", help="Of the emotion, from 0 to 3. At 3 it never fades.")]
Strength = Annotated[
    Literal["clear", "fading", "faded", ""] | None,
    typer.Option("--strength", metavar="STRENGTH", help='Hold it at clear, fading or faded. With "", let it fade.'),
]
ToldBy = Annotated[str | None, typer.Option(metavar="NAME", help="Who told them, if they did not see it.")]
Trust = Annotated[int | None, typer.Option(metavar="N", help="For a relationship: how it moved trust, from -2 to 2.")]
Events = Annotated[
    list[str] | None,
    typer.Option("--event", metavar="EVENTS", help="All the events that it rests on. With none, it is a core memory."),
]


def _lists(keys: list[str] | None, about: list[str] | None, events: list[str] | None) -> dict[str, object]:
    ids = listed(events)
    return given(keys=listed(keys), about=listed(about), evidence=ids and [{"event": event} for event in ids])


def _described(memory: "HeldMemory") -> Report:
    fields = {
        "Id": memory.id,
        "Character": memory.character,
        "Kind": memory.kind,
        "Title": memory.title,
        "Body": memory.body,
        "Gist": memory.gist,
        "Keys": ", ".join(memory.keys),
        "About": ", ".join(memory.about),
        "Importance": f"{memory.importance} of 5",
        "Emotion": memory.emotion and f"{memory.emotion} ({memory.intensity} of 3)",
        "Trust": memory.trust and f"{memory.trust:+}",
        "Strength": memory.strength + ", and only the gist is left" * memory.pressed,
        "Told by": memory.told_by,
        "Evidence": "\n".join(f"{item.event}  {item.quote}" for item in memory.evidence),
        "Origin": memory.origin,
        "Status": memory.status + (f", replaced by {memory.replaced_by}" if memory.replaced_by else ""),
    }
    return Report(memory, Table.of(fields))


@topic.command("list")
def list_memories(
    shell: Shell,
    key: HolderKey,
    character: Annotated[
        str | None, typer.Argument(metavar="CHARACTER", help="Whose. If left out, everyone's.")
    ] = None,
    world: InWorld = False,
    as_of: AsOf = None,
    removed: Annotated[bool, typer.Option("--removed", help="Add those that were removed.")] = False,
) -> Report:
    """List memories, oldest first."""
    memories = holder(shell, key, world).memories.list(character, as_of=as_of, removed=removed)
    rows = [
        (m.id, m.character, m.kind, m.strength if m.status == "active" else m.status, glimpse(m.body)) for m in memories
    ]
    none = "There are no memories yet. Write one with `storyken memory add`."
    return Report({"memories": memories}, Table(("Id", "Character", "Kind", "State", "Memory"), rows, none))


@topic.command("show")
def show(shell: Shell, key: HolderKey, memory: Key, world: InWorld = False) -> Report:
    """Show a memory in full, with its evidence."""
    return _described(holder(shell, key, world).memories.get(memory))


@topic.command("add")
def add(
    shell: Shell,
    key: HolderKey,
    character: Person,
    body: Annotated[str, typer.Argument(metavar="BODY", help=_BODY)],
    world: InWorld = False,
    kind: Kind = None,
    title: Title = None,
    gist: Gist = None,
    keys: Keys = None,
    about: About = None,
    importance: Importance = None,
    emotion: Emotion = None,
    intensity: Intensity = None,
    strength: Strength = None,
    told_by: ToldBy = None,
    trust: Trust = None,
    events: Events = None,
    id: OwnId = None,
) -> Report:
    """Write a memory by hand."""
    words = given(id=id, character=character, body=text_or_input(body), kind=kind, title=title, gist=gist)
    weight = given(importance=importance, emotion=emotion, intensity=intensity, strength=strength or None, trust=trust)
    fields = words | weight | given(told_by=told_by) | _lists(keys, about, events)
    return _described(holder(shell, key, world).memories.add(fields))


@topic.command("update")
def update(
    shell: Shell,
    key: HolderKey,
    memory: Key,
    body: Annotated[str | None, typer.Argument(metavar="BODY", help=_BODY)] = None,
    world: InWorld = False,
    kind: Kind = None,
    title: Title = None,
    gist: Gist = None,
    keys: Keys = None,
    about: About = None,
    importance: Importance = None,
    emotion: Emotion = None,
    intensity: Intensity = None,
    strength: Strength = None,
    told_by: ToldBy = None,
    trust: Trust = None,
    events: Events = None,
    status: Annotated[
        Literal["active", "done", "dropped", "superseded"] | None,
        typer.Option("--status", metavar="STATUS", help="active, done or dropped (intentions), or superseded (facts)."),
    ] = None,
) -> Report:
    """Change a memory.

    Only what is given changes. An edited memory is kept through a rebuild.
    """
    words = given(body=body and text_or_input(body), kind=kind, title=title, gist=gist, status=status)
    weight = given(importance=importance, emotion=emotion, intensity=intensity, strength=strength, trust=trust)
    clearable = ["title", "emotion", "strength", "told_by"]
    wanted = changes(clearable, told_by=told_by, **words, **weight, **_lists(keys, about, events))
    return _described(holder(shell, key, world).memories.update(memory, **wanted))


@topic.command("remove")
def remove(shell: Shell, key: HolderKey, memory: Key, world: InWorld = False, yes: Yes = False) -> Report:
    """Remove a memory.

    In a story this can be undone. From a world it is for good, so it asks first.
    """
    memories = holder(shell, key, world).memories
    found = memories.get(memory)
    named = f"{found.character}'s memory {found.id!r}"
    if world:
        shell.confirm(named, yes)
    memories.remove(found.id)
    return Report({"deleted": found.id}, f"Removed {named}.")


@topic.command("import")
def import_vault(
    shell: Shell,
    key: HolderKey,
    vault: Annotated[Path, typer.Argument(metavar="VAULT", help="A folder of notes, or a zip.", readable=False)],
    world: InWorld = False,
    character: Annotated[str | None, typer.Option(metavar="NAME", help="Who gets the notes that name nobody.")] = None,
) -> Report:
    """Read a vault of Markdown notes, all or none."""
    read = holder(shell, key, world).memories.import_vault(vault, character)
    return Report(read, f"{read.added:,} added, {read.updated:,} updated, {read.unchanged:,} unchanged.", read.warnings)


@topic.command("export")
def export_vault(
    shell: Shell,
    key: HolderKey,
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where to write them.", readable=False)],
    world: InWorld = False,
    character: Annotated[str | None, typer.Option(metavar="NAME", help="Only this character's.")] = None,
) -> Report:
    """Write each memory as a Markdown note."""
    holder(shell, key, world).memories.export_vault(folder, character)
    return Report({"folder": str(folder)}, f"Wrote the vault to {folder}.")
