"""Starting, listing, changing and deleting stories."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from storyken.cli.commands.history import moved
from storyken.cli.parameters import AsOf, OwnId, StoryKey, Yes, changes, given, listed
from storyken.cli.report import Report, Table, counted, local_time
from storyken.cli.shell import Shell
from storyken.cli.topic import Topic

if TYPE_CHECKING:
    from storyken import StoryInfo

topic = Topic("Stories")

_FOLLOW = "Follow the world as it changes, and keep no copy of it."
_SHARED = "Everyone sees every passage. Entries stay known only to some."
_EFFORT = "How much the chat model is asked to do: off, minimal, balanced or thorough."
_FADING = "Let unimportant memories fade as the story goes on."

Mode = Annotated[
    Literal["standard", "perspectives"] | None,
    typer.Option("--mode", metavar="MODE", help="standard, or perspectives to have a model write everyone's views."),
]


def _described(info: "StoryInfo") -> Report:
    fields = {
        "Id": info.id,
        "Title": info.title,
        "Events": f"{info.events:,}",
        "Revision": info.revision,
        "Cast": ", ".join(info.cast),
        "Player": info.player,
        "Places": ", ".join(info.places),
        "World": info.world and f"{info.world} ({'followed' if info.follow else 'copied'})",
        "History": info.shared_history and "shared by everyone",
        "Mode": info.mode,
        "Effort": info.effort,
        "Fading": "on" if info.fading else "off",
        "Forked from": info.forked_from,
        "Created": local_time(info.created),
    }
    return Report(info, Table.of(fields))


@topic.command("list")
def list_stories(shell: Shell) -> Report:
    """List the stories."""
    stories = shell.library.stories()
    rows = [(story.id, story.title, local_time(story.created), story.forked_from) for story in stories]
    none = "There are no stories yet. Make one with `storyken new` or `storyken import`."
    return Report({"stories": stories}, Table(("Id", "Title", "Created", "Forked from"), rows, none))


@topic.command("new")
def new(
    shell: Shell,
    title: Annotated[str | None, typer.Argument(metavar="TITLE", help="What to call it.")] = None,
    cast: Annotated[
        list[str] | None, typer.Option(metavar="NAMES", help="The characters. In a world: who the story is about.")
    ] = None,
    player: Annotated[str | None, typer.Option(metavar="NAME", help="The player's character.")] = None,
    world: Annotated[str | None, typer.Option("--world", metavar="WORLD", help="The world to set it in.")] = None,
    follow: Annotated[bool, typer.Option("--follow", help=_FOLLOW)] = False,
    shared_history: Annotated[bool, typer.Option("--shared-history", help=_SHARED)] = False,
    mode: Mode = None,
    effort: Annotated[
        Literal["off", "minimal", "balanced", "thorough"] | None,
        typer.Option("--effort", metavar="EFFORT", help=_EFFORT),
    ] = None,
    fading: Annotated[bool | None, typer.Option("--fading/--no-fading", help=_FADING)] = None,
    id: OwnId = None,
) -> Report:
    """Start a story."""
    options = given(follow=follow, shared_history=shared_history, mode=mode, effort=effort, fading=fading)
    story = shell.library.create_story(title, cast=listed(cast), player=player, world=world, id=id, **options)
    return _described(story.info())


@topic.command("show")
def show(shell: Shell, story: StoryKey, as_of: AsOf = None) -> Report:
    """Show a story's size, cast, places and options."""
    return _described(shell.library.story(story).info(as_of=as_of))


@topic.command("set")
def set_options(
    shell: Shell,
    story: StoryKey,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="A new title.")] = None,
    player: Annotated[str | None, typer.Option(metavar="NAME", help='The player\'s character, or "" for none.')] = None,
    follow: Annotated[bool | None, typer.Option("--follow/--no-follow", help=_FOLLOW)] = None,
    shared_history: Annotated[bool | None, typer.Option("--shared-history/--no-shared-history", help=_SHARED)] = None,
    mode: Mode = None,
    effort: Annotated[
        Literal["off", "minimal", "balanced", "thorough", ""] | None,
        typer.Option("--effort", metavar="EFFORT", help=f'{_EFFORT} With "", as STORYKEN_EFFORT says.'),
    ] = None,
    fading: Annotated[bool | None, typer.Option("--fading/--no-fading", help=_FADING)] = None,
    year: Annotated[
        int | None, typer.Option("--year", metavar="YEAR", help="When it is set, to find anachronisms.")
    ] = None,
) -> Report:
    """Change a story's title, player or options."""
    options = given(follow=follow, shared_history=shared_history, mode=mode, effort=effort, fading=fading)
    wanted = changes(["player", "effort"], title=title, player=player, year=year, **options)
    return _described(shell.library.story(story).update(**wanted))


@topic.command("sync")
def sync(shell: Shell, story: StoryKey) -> Report:
    """Bring a story's copy of its world up to date.

    What the story added, changed or removed stays so.
    """
    return moved("Synced", shell.library.story(story).sync())


@topic.command("fork")
def fork(
    shell: Shell,
    story: StoryKey,
    at: Annotated[str | None, typer.Option(metavar="EVENT", help="The last event that the fork shares.")] = None,
    checkpoint: Annotated[str | None, typer.Option(metavar="NAME", help="Fork as at this checkpoint.")] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="A title of its own.")] = None,
    id: OwnId = None,
) -> Report:
    """Start a story that shares another's past."""
    return _described(shell.library.story(story).fork(at, checkpoint=checkpoint, title=title, id=id).info())


@topic.command("delete")
def delete(shell: Shell, story: StoryKey, yes: Yes = False) -> Report:
    """Erase a story for good.

    Its forks keep what they share with it.
    """
    found = shell.library.story(story)
    info = found.info()
    shell.confirm(f"the story {info.title!r} and its {counted(info.events, 'event')}", yes)
    found.delete()
    return Report({"deleted": info.id}, f"Erased the story {info.title!r}.")
