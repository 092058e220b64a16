"""The relations that join claims and events."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from storyken.cli.commands.claims import PANEL
from storyken.cli.parameters import OwnId, StoryKey, changes, given
from storyken.cli.report import Report, Table
from storyken.cli.shell import Shell
from storyken.cli.topic import Topic

if TYPE_CHECKING:
    from storyken.library.ledgering.results import LedgerRelation

topic = Topic(PANEL, "relation", "Join claims and events, and hold a contradiction open.")

Key = Annotated[str, typer.Argument(metavar="RELATION", help="Its id, as `storyken relation list` gives it.")]
HeldOpen = Annotated[
    bool | None, typer.Option("--held-open/--not-held-open", help="Whether a contradiction is on purpose.")
]
Note = Annotated[str | None, typer.Option(metavar="TEXT", help="For the author alone.")]


def _table(relations: Sequence["LedgerRelation"]) -> Table:
    rows = [
        (r.id, r.source, r.kind + ", held open" * r.held_open + ", dangling" * (not r.anchored), r.target, r.note)
        for r in relations
    ]
    none = "There are no relations yet. Write one with `storyken relation add`."
    return Table(("Id", "Source", "Kind", "Target", "Note"), rows, none)


@topic.command("add")
def add(
    shell: Shell,
    story: StoryKey,
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A claim, an event, or a character who remembers.")],
    kind: Annotated[
        Literal["remembers", "contradicts", "marks", "caused_by", "true_cause"],
        typer.Argument(metavar="KIND", help="remembers, contradicts, marks, caused_by or true_cause."),
    ],
    target: Annotated[str, typer.Argument(metavar="TARGET", help="A claim or an event.")],
    held_open: HeldOpen = None,
    note: Note = None,
    id: OwnId = None,
) -> Report:
    """Add a relation."""
    fields = given(id=id, source=source, kind=kind, target=target, held_open=held_open, note=note)
    relation = shell.library.story(story).ledger.relations.add(fields)
    return Report(relation, _table([relation]))


@topic.command("list")
def list_relations(
    shell: Shell,
    story: StoryKey,
    of: Annotated[str | None, typer.Argument(metavar="END", help="Only a claim's, event's or character's.")] = None,
) -> Report:
    """List relations."""
    relations = shell.library.story(story).ledger.relations.list(of)
    return Report({"relations": relations}, _table(relations))


@topic.command("update")
def update(shell: Shell, story: StoryKey, relation: Key, held_open: HeldOpen = None, note: Note = None) -> Report:
    """Change a relation's note, or whether it is held open."""
    updated = shell.library.story(story).ledger.relations.update(relation, **changes(held_open=held_open, note=note))
    return Report(updated, _table([updated]))


@topic.command("remove")
def remove(shell: Shell, story: StoryKey, relation: Key) -> Report:
    """Remove a relation. This can be undone."""
    shell.library.story(story).ledger.relations.remove(relation)
    return Report({"deleted": relation}, f"Removed the relation {relation!r}.")
