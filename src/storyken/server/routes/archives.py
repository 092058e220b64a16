"""Export and import."""

from dataclasses import dataclass
from typing import Any

from pydantic import Field

from storyken.library.library import Format, Library
from storyken.library.results import Imported
from storyken.library.story import Story
from storyken.library.uploading import RunningImport
from storyken.library.world import World
from storyken.server.routing import STORY, WORLD, Fields, Topic
from storyken.server.uploads import Uploads
from storyken.story.fields import Id, Name, Text

topic = Topic("Export and import")


class _Options(Fields):
    title: Name | None = None
    player: Name | None = Field(default=None, description="Which speaker is the player.")
    into: Id | None = Field(default=None, description="The id of a story to append the events to, or to revise.")
    format: Format | None = Field(default=None, description="If left out, the content tells.")
    cast: Text | None = Field(default=None, description="A manuscript's cast, as in `Mira Vale=Mira=the Captain,Oren`.")
    narrator: Name | None = Field(default=None, description="Who tells a manuscript in the first person.")
    update: bool = Field(default=False, description="Revise the story that holds an earlier draft of this name.")


class ImportOptions(_Options):
    name: Name | None = Field(default=None, description="The file's name, which hints at its format and title.")


class FormOptions(_Options):
    chapters: bool = Field(default=False, description="The files are one book's chapters, in the order of their names.")


@dataclass(frozen=True, slots=True)
class ImportedFiles:
    """One for each file, in order, or one for a book's chapters."""

    results: list[Imported]


@dataclass(frozen=True, slots=True)
class RunningImports:
    imports: list[RunningImport]


@topic.route("GET", f"{STORY}/export")
def export_story(story: Story) -> bytes:
    """Export a story with its history and checkpoints"""
    return story.export()


@topic.route("GET", f"{WORLD}/export")
def export_world(world: World) -> bytes:
    """Export a world"""
    return world.export()


@topic.route("POST", "/v1/import")
def import_file(library: Library, query: ImportOptions, body: bytes) -> Imported:
    """Import an export, a transcript, JSON Lines of events, a manuscript or a role-play file

    The body is the file itself, not a form. To give a SillyTavern chat its cards and lorebooks, send them together
    to `/v1/imports`.
    """
    into = library.story_by_id(query.into) if query.into else None
    options: dict[str, Any] = query.sent() | {"into": into}
    return library.import_data(body, **options)


@topic.route("POST", "/v1/imports")
def import_files(library: Library, query: FormOptions, body: Uploads) -> ImportedFiles:
    """Import several files, all or none

    The body is a `multipart/form-data` form of files, as from `curl -F files=@chat.jsonl -F files=@card.png`.
    A chat takes its cards and lorebooks.
    """
    into = library.story_by_id(query.into) if query.into else None
    options: dict[str, Any] = query.sent() | {"into": into}
    return ImportedFiles(library.import_together(body, **options))


@topic.route("GET", "/v1/imports")
def list_running_imports(library: Library) -> RunningImports:
    """See how far the imports of several files have come"""
    return RunningImports(library.running_imports())
