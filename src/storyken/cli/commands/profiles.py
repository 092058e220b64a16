"""Profiles, and which NPCs have them."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from storyken.cli.parameters import changes, given
from storyken.cli.report import Report, Table, counted, glimpse
from storyken.cli.shell import Shell
from storyken.cli.topic import Topic

if TYPE_CHECKING:
    from storyken import Profile

topic = Topic("Games", "profile", "Choose how NPCs are prompted, and by which model and voice.")

Name = Annotated[str, typer.Argument(metavar="PROFILE", help="A profile's name.")]
Npcs = Annotated[list[str], typer.Argument(metavar="NPC...", help="NPC ids, as the game sends them.")]
Prompt = Annotated[str | None, typer.Option(metavar="TEXT", help="The system prompt.")]
Provider = Annotated[str | None, typer.Option(metavar="ROLE", help="Whose server to ask: reply, organizer or auditor.")]
Model = Annotated[str | None, typer.Option(metavar="NAME", help="Another model that the provider serves.")]
Mode = Annotated[str | None, typer.Option(metavar="mock|model", help="Who writes the replies.")]
Voice = Annotated[str | None, typer.Option(metavar="NAME", help="A voice of the speech server.")]
Search = Annotated[str, typer.Argument(metavar="[SEARCH]", help="Only those that hold this text.")]
Limit = Annotated[int | None, typer.Option(metavar="N", help="How many to list. 50 if left out.")]
Offset = Annotated[int | None, typer.Option(metavar="N", help="How many to skip.")]


def _table(fields: dict[str, object]) -> Table:
    return Table.of({name.capitalize(): value for name, value in {"name": None, **fields}.items()})


def _described(profile: "Profile") -> Report:
    return Report(profile, _table(profile.model_dump()))


def _more(shown: int, total: int) -> list[str]:
    return [f"Showing {shown:,} of {total:,}. Use --offset or --limit for the rest."] if shown < total else []


@topic.command("add")
def add(
    shell: Shell,
    name: Name,
    prompt: Prompt = None,
    provider: Provider = None,
    model: Model = None,
    mode: Mode = None,
    voice: Voice = None,
) -> Report:
    """Make a profile. What is left out is inherited."""
    profiles = shell.library.game.profiles
    return _described(profiles.add(name, prompt=prompt, provider=provider, model=model, mode=mode, voice=voice))


@topic.command("list")
def list_profiles(shell: Shell, search: Search = "", limit: Limit = None, offset: Offset = None) -> Report:
    """List or search the profiles."""
    found = shell.library.game.profiles.list(search, **given(limit=limit, offset=offset))
    rows = [(p.name, "yes" * p.default, p.npcs, glimpse(p.prompt or "")) for p in found.items]
    table = Table(
        ("Name", "Default", "NPCs", "Prompt"), rows, "No profiles found. Make one with `storyken profile add`."
    )
    return Report(found, [table, *_more(len(rows), found.total)])


@topic.command("show")
def show(shell: Shell, profile: Name) -> Report:
    """Show a profile's own fields."""
    return _described(shell.library.game.profiles.get(profile))


@topic.command("edit")
def edit(
    shell: Shell,
    profile: Name,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="A new name.")] = None,
    prompt: Prompt = None,
    provider: Provider = None,
    model: Model = None,
    mode: Mode = None,
    voice: Voice = None,
) -> Report:
    """Change a profile. An empty value is inherited."""
    changed = changes(name=name, prompt=prompt, provider=provider, model=model, mode=mode, voice=voice)
    return _described(shell.library.game.profiles.update(profile, **changed))


@topic.command("remove")
def remove(shell: Shell, profile: Name) -> Report:
    """Remove a profile. Its NPCs go back to the default."""
    shell.library.game.profiles.remove(profile)
    return Report({"removed": profile}, f"Removed the profile {profile!r}.")


@topic.command("assign")
def assign(shell: Shell, profile: Name, npcs: Npcs) -> Report:
    """Give NPCs a profile."""
    shell.library.game.profiles.assign(profile, *npcs)
    return Report({"profile": profile, "npcs": npcs}, f"Gave {counted(len(npcs), 'NPC')} the profile {profile!r}.")


@topic.command("unassign")
def unassign(shell: Shell, npcs: Npcs) -> Report:
    """Put NPCs back on the default profile."""
    shell.library.game.profiles.assign(None, *npcs)
    return Report({"profile": None, "npcs": npcs}, f"Put {counted(len(npcs), 'NPC')} back on the default profile.")


@topic.command("default")
def default(
    shell: Shell,
    profile: Annotated[str | None, typer.Argument(metavar="[PROFILE]", help="Its name, or '' for none.")] = None,
) -> Report:
    """Show or choose the default profile."""
    profiles = shell.library.game.profiles
    if profile is not None:
        profiles.set_default(profile or None)
    resolved = profiles.resolved(None)
    return Report(resolved, _table(asdict(resolved)))


@topic.command("of")
def of(shell: Shell, npc: Annotated[str, typer.Argument(metavar="NPC", help="An NPC's id.")]) -> Report:
    """Show an NPC's profile, with what it inherits."""
    resolved = shell.library.game.profiles.resolved(npc)
    return Report(resolved, _table(asdict(resolved)))


@topic.command("npcs")
def npcs(
    shell: Shell,
    search: Search = "",
    profile: Annotated[str | None, typer.Option(metavar="NAME", help="Only those with this profile.")] = None,
    limit: Limit = None,
    offset: Offset = None,
) -> Report:
    """List the NPCs who have a profile of their own."""
    found = shell.library.game.profiles.assignments(search, profile=profile, **given(limit=limit, offset=offset))
    rows = [(one.npc_id, one.profile) for one in found.items]
    return Report(found, [Table(("NPC", "Profile"), rows, "No NPCs found."), *_more(len(rows), found.total)])
