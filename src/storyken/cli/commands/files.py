"""Importing, exporting and reindexing."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from storyken.cli.parameters import StoryKey, given
from storyken.cli.report import Report, counted
from storyken.cli.saving import Force, Output, deliver
from storyken.cli.shell import Shell
from storyken.cli.topic import Topic

if TYPE_CHECKING:
    from storyken import Imported

topic = Topic("Files")

_BELONGINGS = ("card", "lorebook", "group")


@topic.command("import")
def import_files(
    shell: Shell,
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE",
            help="Manuscripts or their folders, transcripts, JSON Lines, exports, or SillyTavern or Talemate files.",
            readable=False,
        ),
    ],
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="A title, in place of the file's.")] = None,
    player: Annotated[str | None, typer.Option(metavar="NAME", help="The player's character.")] = None,
    into: Annotated[str | None, typer.Option(metavar="STORY", help="Append to this story, or revise it.")] = None,
    new: Annotated[bool, typer.Option("--new", help="Make a new story, even of a manuscript imported before.")] = False,
    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="NAME",
            help="manuscript, text, markdown, docx, epub, transcript, jsonl, storyken, card, lorebook, chat, group "
            "or talemate.",
        ),
    ] = None,
    cast: Annotated[
        list[str] | None,
        typer.Option(metavar="NAMES", help="A manuscript's cast, as in 'Mira Vale=Mira=the Captain,Oren'."),
    ] = None,
    narrator: Annotated[str | None, typer.Option(metavar="NAME", help='Who says "I" in a manuscript.')] = None,
) -> Report:
    """Read stories or worlds from files, all or none.

    A transcript has lines of `Name: words`, with narration between. Each file becomes a story of its own, unless you
    give `--into`. A manuscript is plain text, Markdown, DOCX or EPUB, or a folder of them. Importing it again revises
    its story.

    A SillyTavern chat makes one story with the cards, lorebooks and group file that you name with it. Cards and
    lorebooks alone make a world. Importing any of these again brings it up to date.
    """
    options = given(
        title=title, player=player, into=into, format=format, narrator=narrator, cast=cast and ",".join(cast)
    )
    with shell.progress("Indexing") as progress:
        results = shell.library.import_files(files, update=not new, progress=progress, **options)
    first = min(results, key=lambda result: (not result.story, result.format in _BELONGINGS))
    each = list(zip(files, results, strict=True))
    return Report(
        {**asdict(first), "files": [{"file": str(file), **asdict(result)} for file, result in each]},
        [line for file, result in each for line in (f"{file}: {_outcome(result)}", *_details(result))],
        [warning for result in results for warning in result.warnings],
    )


def _outcome(result: "Imported") -> str:
    cast = counted(len(result.cast), "character")
    if result.story and result.format in _BELONGINGS:
        return f"a {result.format} for the story {result.title!r} ({result.story})."
    if result.story is None:
        return f"the world {result.title!r} ({result.world}), with {cast}."
    if changes := result.manuscript and result.manuscript.changes:
        counts = {name: len(getattr(changes, name)) for name in ("added", "edited", "moved", "removed")}
        told = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count) or "no paragraph changed"
        return f"revised the story {result.title!r} ({result.story}): {told}."
    return f"{counted(result.events, 'event')} into the story {result.title!r} ({result.story}), with {cast}."


def _details(result: "Imported") -> Iterator[str]:
    yield from (f"  Ignored: {line}" for line in result.ignored)
    if not (book := result.manuscript):
        return
    if not book.changes:
        yield counted(book.chapters, "chapter") + (f", told by {book.narrator}." if book.narrator else ".")
    for person in book.characters:
        pronouns, aliases = f" ({person.pronouns})" * bool(person.pronouns), ", ".join(person.aliases)
        yield f"  + {person.name}{pronouns}{': ' * bool(aliases)}{aliases}"
    if book.characters:
        yield "To correct the cast, use `storyken character`, and then `storyken manuscript reread`."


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
