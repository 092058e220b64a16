"""The states that characters, places and institutions go through."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from storyken.cli.commands.claims import PANEL, From, Until
from storyken.cli.parameters import AsOf, OwnId, StoryKey, changes, given
from storyken.cli.report import Report, Table, glimpse
from storyken.cli.shell import Shell
from storyken.cli.topic import Topic

if TYPE_CHECKING:
    from storyken.library.ledgering.results import LedgerState

topic = Topic(PANEL, "state", "Write the states of characters, places and institutions, and see how they stand.")

_LISTS = {
    "knows": "Knows",
    "must_not_know": "Must not know",
    "reader_knows": "Reader knows",
    "author_knows": "Only the author knows",
    "motifs": "Motifs",
    "warnings": "Warnings",
    "voice_rules": "Voice rules",
}

Key = Annotated[str, typer.Argument(metavar="STATE", help="Its id, as `storyken state list` gives it.")]
Subject = Annotated[str, typer.Argument(metavar="SUBJECT", help="A character, a place or an institution.")]
Title = Annotated[str | None, typer.Option(metavar="TEXT", help="A name for it.")]
Disposition = Annotated[str | None, typer.Option(metavar="TEXT", help="How they are. A character's context has it.")]
Known = Annotated[list[str] | None, typer.Option(metavar="CLAIM", help="A claim's id or a sentence. Repeat for more.")]
Motifs = Annotated[list[str] | None, typer.Option("--motif", metavar="CLAIM", help="An active motif. Repeat for more.")]
Warnings = Annotated[list[str] | None, typer.Option("--warning", metavar="TEXT", help="A note for the author alone.")]
Rules = Annotated[list[str] | None, typer.Option("--voice-rule", metavar="TEXT", help="How they speak for now.")]


def _lists(*values: list[str] | None) -> dict[str, list[str]]:
    """Sentences hold commas, so they are not split at them."""
    return {name: list(filter(None, lines)) for name, lines in zip(_LISTS, values, strict=True) if lines is not None}


def _described(state: "LedgerState") -> Report:
    fields = {
        "Id": state.id,
        state.of.title(): state.subject,
        "Title": state.title,
        "From": state.valid_from,
        "Until": state.valid_until,
        "Disposition": state.disposition,
    }
    return Report(state, Table.of(fields | {label: "\n".join(getattr(state, name)) for name, label in _LISTS.items()}))


@topic.command("add")
def add(
    shell: Shell,
    story: StoryKey,
    subject: Subject,
    of: Annotated[
        Literal["character", "place", "institution"],
        typer.Option("--of", metavar="WHAT", help="character, place or institution."),
    ] = "character",
    title: Title = None,
    valid_from: From = None,
    valid_until: Until = None,
    disposition: Disposition = None,
    knows: Known = None,
    must_not_know: Known = None,
    reader_knows: Known = None,
    author_knows: Known = None,
    motifs: Motifs = None,
    warnings: Warnings = None,
    rules: Rules = None,
    id: OwnId = None,
) -> Report:
    """Add a state."""
    fields = given(id=id, of=of, title=title, valid_from=valid_from, valid_until=valid_until, disposition=disposition)
    fields |= _lists(knows, must_not_know, reader_knows, author_knows, motifs, warnings, rules)
    return _described(shell.library.story(story).ledger.states.add(subject, **fields))


@topic.command("list")
def list_states(
    shell: Shell,
    story: StoryKey,
    subject: Annotated[str | None, typer.Argument(metavar="SUBJECT", help="Whose. If left out, everyone's.")] = None,
    as_of: AsOf = None,
) -> Report:
    """List states, in story time."""
    states = shell.library.story(story).ledger.states.list(subject, as_of=as_of)
    rows = [
        (
            s.id,
            s.subject,
            s.title,
            s.valid_from,
            s.valid_until,
            "in force" * s.in_force + "rewound" * (not s.anchored),
            glimpse(s.disposition),
        )
        for s in states
    ]
    none = "There are no states yet. Write one with `storyken state add`."
    return Report(
        {"states": states}, Table(("Id", "Subject", "Title", "From", "Until", "Now", "Disposition"), rows, none)
    )


@topic.command("show")
def show(shell: Shell, story: StoryKey, state: Key) -> Report:
    """Show a state as it was written."""
    return _described(shell.library.story(story).ledger.states.get(state))


@topic.command("of")
def standing(shell: Shell, story: StoryKey, subject: Subject, as_of: AsOf = None) -> Report:
    """Show how a subject stands, and who knows what."""
    now = shell.library.story(story).ledger.state(subject, as_of=as_of)
    spine = {name.title(): text for name, text in now.spine or ()}
    fields = {now.of.title(): now.subject, **spine, "State": now.title or now.state, "Disposition": now.disposition}
    lists = {label: "\n".join(getattr(k, "text", k) for k in getattr(now, name)) for name, label in _LISTS.items()}
    return Report(now, Table.of(fields | lists))


@topic.command("drift")
def drift(shell: Shell, story: StoryKey, subject: Subject) -> Report:
    """Show how a subject changes from state to state."""
    steps, rows = shell.library.story(story).ledger.drift(subject), []
    for step in steps:
        changed = {
            "learns": step.learned,
            "loses": step.lost,
            "gains the motif": step.motifs_gained,
            "drops the motif": step.motifs_dropped,
            "gains the voice rule": step.voice_rules_gained,
            "drops the voice rule": step.voice_rules_dropped,
        }
        lines = "\n".join(f"{how}: {line}" for how, several in changed.items() for line in several)
        rows.append((step.title or step.state, step.valid_from, step.disposition, lines))
    return Report({"steps": steps}, Table(("State", "From", "Disposition", "Changes"), rows, "They have no states."))


@topic.command("update")
def update(
    shell: Shell,
    story: StoryKey,
    state: Key,
    title: Title = None,
    valid_from: From = None,
    valid_until: Until = None,
    disposition: Disposition = None,
    knows: Known = None,
    must_not_know: Known = None,
    reader_knows: Known = None,
    author_knows: Known = None,
    motifs: Motifs = None,
    warnings: Warnings = None,
    rules: Rules = None,
) -> Report:
    """Change a state.

    Only what is given changes. A list is replaced whole, and "" clears a field.
    """
    fields = given(title=title, valid_from=valid_from, valid_until=valid_until, disposition=disposition)
    fields |= _lists(knows, must_not_know, reader_knows, author_knows, motifs, warnings, rules)
    wanted = changes(["title", "valid_from", "valid_until"], **fields)
    return _described(shell.library.story(story).ledger.states.update(state, **wanted))


@topic.command("remove")
def remove(shell: Shell, story: StoryKey, state: Key) -> Report:
    """Remove a state. This can be undone."""
    shell.library.story(story).ledger.states.remove(state)
    return Report({"deleted": state}, f"Removed the state {state!r}.")
