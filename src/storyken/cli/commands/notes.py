"""A character's summary, diary and proposed facts."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from storyken import limits
from storyken.cli.commands import work
from storyken.cli.parameters import Person, StoryKey, given
from storyken.cli.report import Report, Table
from storyken.cli.shell import Shell
from storyken.cli.streams import text_or_input
from storyken.cli.topic import Topic

if TYPE_CHECKING:
    from storyken import DiaryEntry, ProposedFact, SummaryInfo
    from storyken.library.listing import Listing

topic = Topic(work.PANEL, "notes", "A character's summary, diary and proposed facts. A save's id is its session_id.")

Words = Annotated[str, typer.Argument(metavar="TEXT", help="The words, or - to read them from standard input.")]
Entry = Annotated[str, typer.Argument(metavar="ENTRY", help="Its id, as `storyken notes diary` gives it.")]
Proposal = Annotated[str, typer.Argument(metavar="PROPOSAL", help="Its id, as `storyken notes proposals` gives it.")]
Search = Annotated[str | None, typer.Option(metavar="WORDS", help="Only those that hold all of these words.")]
Limit = Annotated[int | None, typer.Option(metavar="N", help="How many to list.")]
Offset = Annotated[int | None, typer.Option(metavar="N", help="How many to skip.")]
Stretches = Annotated[int, typer.Option(metavar="N", help="How many of the latest stretches to read: a request each.")]


def _summary(info: "SummaryInfo") -> Report:
    text = info.text or "There is none yet. Make one with `storyken notes regenerate`."
    return Report(
        info, Table.of({"Character": info.character, "Summary": text, "By": info.by, "Dormant": info.dormant})
    )


def _quotes(item: "DiaryEntry | ProposedFact") -> str:
    return item.evidence[0].quote if item.evidence else ""


def _entries(*entries: "DiaryEntry") -> Table:
    rows = [(e.id, e.by + ", edited" * e.edited + ", dormant" * e.dormant, e.text, _quotes(e)) for e in entries]
    return Table(("Id", "By", "Entry", "Quote"), rows, "No entries found. Write one with `storyken notes add-entry`.")


def _facts(*facts: "ProposedFact") -> Table:
    rows = [
        (f.id, f.status + ", promoted" * bool(f.promoted) + ", dormant" * f.dormant, f.text, _quotes(f)) for f in facts
    ]
    return Table(("Id", "Status", "Fact", "Quote"), rows, "No proposals found. `storyken notes propose` asks a model.")


def _paged(found: "Listing[Any]", table: Table) -> Report:
    return Report(
        found, [table, *([f"{found.total:,} in all. Go on with --offset {found.next}."] if found.next else [])]
    )


@topic.command("summary")
def summary(shell: Shell, story: StoryKey, character: Person) -> Report:
    """Show the summary that their contexts have."""
    return _summary(shell.library.story(story).notes(character).summary_info())


@topic.command("edit")
def edit(shell: Shell, story: StoryKey, character: Person, text: Words) -> Report:
    """Put your own words in place of the summary."""
    return _summary(shell.library.story(story).notes(character).edit_summary(text_or_input(text)))


@topic.command("regenerate")
def regenerate(
    shell: Shell,
    story: StoryKey,
    character: Person,
    extracts: Annotated[bool, typer.Option("--extracts", help="Make it of extracts even if there is a model.")] = False,
) -> Report:
    """Write the summary afresh, in place of any edit. With no model, it is made of extracts."""
    return _summary(shell.library.story(story).notes(character).regenerate_summary(extracts=extracts))


@topic.command("clear")
def clear(shell: Shell, story: StoryKey, character: Person) -> Report:
    """Drop the edited or regenerated summary."""
    notes = shell.library.story(story).notes(character)
    notes.clear_summary()
    return _summary(notes.summary_info())


@topic.command("diary")
def diary(
    shell: Shell, story: StoryKey, character: Person, search: Search = None, limit: Limit = None, offset: Offset = None
) -> Report:
    """List or search the diary, newest first."""
    found = shell.library.story(story).notes(character).diary.list(search, **given(limit=limit, offset=offset))
    return _paged(found, _entries(*found.items))


@topic.command("add-entry")
def add_entry(shell: Shell, story: StoryKey, character: Person, text: Words) -> Report:
    """Write a diary entry by hand."""
    entry = shell.library.story(story).notes(character).diary.add(text_or_input(text))
    return Report(entry, _entries(entry))


@topic.command("edit-entry")
def edit_entry(shell: Shell, story: StoryKey, character: Person, entry: Entry, text: Words) -> Report:
    """Reword a diary entry."""
    changed = shell.library.story(story).notes(character).diary.update(entry, text_or_input(text))
    return Report(changed, _entries(changed))


@topic.command("remove-entry")
def remove_entry(shell: Shell, story: StoryKey, character: Person, entry: Entry) -> Report:
    """Remove a diary entry. This can be undone."""
    shell.library.story(story).notes(character).diary.remove(entry)
    return Report({"deleted": entry}, f"Removed the diary entry {entry!r}.")


@topic.command("write-diary")
def write_diary(
    shell: Shell, story: StoryKey, character: Person, stretches: Stretches = limits.DEFAULT_STRETCHES
) -> Report:
    """Have the model bring the diary up to date."""
    found = shell.library.story(story).notes(character).diary.write(stretches)
    return _paged(found, _entries(*found.items))


@topic.command("proposals")
def proposals(
    shell: Shell,
    story: StoryKey,
    character: Person,
    status: Annotated[
        Literal["pending", "approved", "rejected"] | None,
        typer.Option("--status", metavar="STATUS", help="Only those that are pending, approved or rejected."),
    ] = None,
    search: Search = None,
    limit: Limit = None,
    offset: Offset = None,
) -> Report:
    """List or search the proposed facts."""
    listed = shell.library.story(story).notes(character).proposals
    found = listed.list(search, status=status, **given(limit=limit, offset=offset))
    return _paged(found, _facts(*found.items))


@topic.command("propose")
def propose(
    shell: Shell, story: StoryKey, character: Person, stretches: Stretches = limits.DEFAULT_STRETCHES
) -> Report:
    """Have the model propose facts, and list those that are pending."""
    found = shell.library.story(story).notes(character).proposals.propose(stretches)
    return _paged(found, _facts(*found.items))


@topic.command("approve")
def approve(
    shell: Shell,
    story: StoryKey,
    character: Person,
    proposal: Proposal,
    text: Annotated[str | None, typer.Option("--text", metavar="TEXT", help="Your own wording.")] = None,
) -> Report:
    """Approve a fact, for this story alone."""
    fact = shell.library.story(story).notes(character).proposals.approve(proposal, text)
    return Report(fact, _facts(fact))


@topic.command("reject")
def reject(shell: Shell, story: StoryKey, character: Person, proposal: Proposal) -> Report:
    """Reject a fact, so that it is not proposed again."""
    fact = shell.library.story(story).notes(character).proposals.reject(proposal)
    return Report(fact, _facts(fact))


@topic.command("promote")
def promote(shell: Shell, story: StoryKey, character: Person, proposal: Proposal) -> Report:
    """Give an NPC an approved fact in every save."""
    fact = shell.library.story(story).notes(character).proposals.promote(proposal)
    return Report(fact, _facts(fact))
