"""Importing, exporting and reindexing."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from storyken.cli.parameters import StoryKey
from storyken.cli.report import Report, counted
from storyken.cli.saving import Force, Output, deliver
from storyken.cli.shell import Shell
from storyken.cli.topic import Topic

if TYPE_CHECKING:
    from storyken import Imported

topic = Topic("Files")


@topic.command("import")
def import_files(
    shell: Shell,
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE", help="Exports, transcripts or JSON Lines of events.", readable=False),
    ],
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="A title, in place of the file's.")] = None,
    player: Annotated[str | None, typer.Option(metavar="NAME", help="The player's character.")] = None,
    into: Annotated[str | None, typer.Option(metavar="STORY", help="Append the events to this story.")] = None,
) -> Report:
    """Read stories or worlds from files, all or none.

    A transcript has lines of `Name: words`, with narration between. Each file becomes a story of its own, unless you
    give `--into`.
    """
    with shell.progress("Indexing") as progress:
        results = shell.library.import_files(files, title=title, player=player, into=into, progress=progress)
    first = next((result for result in results if result.story), results[0])
    each = list(zip(files, results, strict=True))
    return Report(
        {**asdict(first), "files": [{"file": str(file), **asdict(result)} for file, result in each]},
        [f"{file}: {_outcome(result)}" for file, result in each],
        [warning for result in results for warning in result.warnings],
    )


def _outcome(result: "Imported") -> str:
    cast = counted(len(result.cast), "character")
    if result.story is None:
        return f"the world {result.title!r} ({result.world}), with {cast}."
    return f"{counted(result.events, 'event')} into the story {result.title!r} ({result.story}), with {cast}."


@topic.command("export")
def export(shell: Shell, story: StoryKey, output: Output = None, force: Force = False) -> Report | None:
    """Write a whole story as JSON that `import` reads.

    It holds the story's history and checkpoints too.
    """
    return deliver(shell.library.story(story).export(), output, force)


@topic.command("reindex")
def reindex(shell: Shell) -> Report:
    """Encode every story with the current embedder.

    It also drops other models' vectors. Without it, each story is encoded at its first read after a change of model.
    """
    with shell.progress("Indexing") as progress:
        shell.library.reindex(progress)
    stories, worlds = len(shell.library.stories()), len(shell.library.worlds())
    return Report({"stories": stories, "worlds": worlds}, "Every story and world is indexed.")
