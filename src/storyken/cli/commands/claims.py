"""The ledger's claims."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from storyken.cli.parameters import AsOf, OwnId, StoryKey, changes, given, listed
from storyken.cli.report import Report, Table, glimpse
from storyken.cli.shell import Shell
from storyken.cli.streams import text_or_input
from storyken.cli.topic import Topic
from storyken.errors import InvalidInputError

if TYPE_CHECKING:
    from storyken.library.ledgering.results import LedgerClaim

PANEL = "The ledger"
topic = Topic(PANEL, "claim", "Write, propose, approve and release claims about the story.")

_TEXT = "What is so, or - to read it from standard input. A typed claim needs none."
_CLEARABLE = ("first_seen", "subject", "attribute", "value", "valid_from", "valid_until")

Key = Annotated[str, typer.Argument(metavar="CLAIM", help="Its id, as `storyken claim list` gives it.")]
Chosen = Annotated[list[str] | None, typer.Argument(metavar="CLAIM...", help="Their ids.")]
All = Annotated[bool, typer.Option("--all", help="Every claim that is proposed.")]
Kind = Annotated[
    Literal["fact", "event", "setup", "motif"] | None,
    typer.Option("--kind", metavar="KIND", help="fact, event, setup or motif."),
]
HeldBy = Annotated[
    list[str] | None,
    typer.Option(metavar="WHO", help="All who hold it: names, #Groups, reader or witnesses. Or else: author."),
]
FirstSeen = Annotated[str | None, typer.Option(metavar="EVENT", help="The event in which it first shows.")]
Quote = Annotated[str | None, typer.Option(metavar="WORDS", help="The words of that event that show it.")]
Status = Annotated[
    Literal["dormant", "paid_off", "contradicted"] | None,
    typer.Option("--status", metavar="STATUS", help="dormant, paid_off or contradicted."),
]
Keys = Annotated[list[str] | None, typer.Option("--key", metavar="WORDS", help="All the words that touch it.")]
Subject = Annotated[str | None, typer.Option(metavar="NAME", help="Who or what a typed claim is about.")]
Attribute = Annotated[str | None, typer.Option(metavar="TEXT", help='Such as "eye colour". For a death, status.')]
Value = Annotated[str | None, typer.Option(metavar="TEXT", help="Such as grey. For a death, dead.")]
From = Annotated[str | None, typer.Option("--from", metavar="EVENT", help="The event from which it is so.")]
Until = Annotated[str | None, typer.Option("--until", metavar="EVENT", help="The first event at which it is over.")]
Participants = Annotated[
    list[str] | None, typer.Option("--participant", metavar="NAMES", help="For an event: all who took part.")
]
Cause = Annotated[str | None, typer.Option(metavar="TEXT", help="For an event: why it happened.")]
Withheld = Annotated[
    bool | None,
    typer.Option("--withhold-cause/--tell-cause", help="Whether the cause is the author's alone, as it is at first."),
]


def _lists(held_by: list[str] | None, keys: list[str] | None, participants: list[str] | None) -> dict[str, Any]:
    holders = listed(held_by)
    return given(held_by=[] if holders == ["author"] else holders, keys=listed(keys), participants=listed(participants))


def _holders(claim: "LedgerClaim") -> str:
    if claim.review != "approved" or not (claim.anchored or claim.holders or claim.reader):
        return f"({claim.review if claim.anchored else 'rewound'})"
    return ", ".join([*claim.holders, *["reader"] * claim.reader]) or "author only"


def table(claims: Sequence["LedgerClaim"], none: str) -> Table:
    rows = [(c.id, c.kind, c.status, _holders(c), c.first_seen, c.text, glimpse(c.quote)) for c in claims]
    return Table(("Id", "Kind", "Status", "Held by", "First seen", "Claim", "Quote"), rows, none)


def _described(claim: "LedgerClaim") -> Report:
    fields = {
        "Id": claim.id,
        "Kind": claim.kind,
        "Claim": claim.text,
        "Typed": claim.attribute and f"{claim.subject}, {claim.attribute}: {claim.value}",
        "Held by": _holders(claim),
        "Given to": ", ".join(h.who + (f" since {h.since}" if h.since else "") for h in claim.held_by),
        "First seen": claim.first_seen,
        "Quote": claim.quote,
        "From": claim.valid_from,
        "Until": claim.valid_until,
        "Status": claim.status,
        "Keys": ", ".join(claim.keys),
        "Participants": ", ".join(claim.participants),
        "Cause, withheld" if claim.cause_withheld else "Cause": claim.cause,
    }
    return Report(claim, Table.of(fields))


@topic.command("add")
def add(
    shell: Shell,
    story: StoryKey,
    text: Annotated[str | None, typer.Argument(metavar="TEXT", help=_TEXT)] = None,
    kind: Kind = None,
    held_by: HeldBy = None,
    first_seen: FirstSeen = None,
    quote: Quote = None,
    status: Status = None,
    keys: Keys = None,
    subject: Subject = None,
    attribute: Attribute = None,
    value: Value = None,
    valid_from: From = None,
    valid_until: Until = None,
    participants: Participants = None,
    cause: Cause = None,
    withheld: Withheld = None,
    id: OwnId = None,
) -> Report:
    """Add a claim.

    Unless you say who holds it, the witnesses of `--first-seen` do, or with none only the author.
    """
    fields = given(id=id, text=text and text_or_input(text), kind=kind, first_seen=first_seen, quote=quote)
    fields |= given(status=status, subject=subject, attribute=attribute, value=value, valid_from=valid_from)
    fields |= given(valid_until=valid_until, cause=cause, cause_withheld=withheld) | _lists(held_by, keys, participants)
    return _described(shell.library.story(story).ledger.claims.add(fields))


@topic.command("list")
def list_claims(
    shell: Shell,
    story: StoryKey,
    holder: Annotated[
        str | None, typer.Option(metavar="WHO", help="Only a character's, the reader's, or the author's alone.")
    ] = None,
    kind: Kind = None,
    review: Annotated[
        Literal["approved", "proposed", "rejected", "all"],
        typer.Option("--review", metavar="WHICH", help="approved, proposed, rejected or all."),
    ] = "approved",
    as_of: AsOf = None,
) -> Report:
    """List claims, and who holds each."""
    claims = shell.library.story(story).ledger.claims.list(as_of=as_of, review=review, kind=kind, holder=holder)
    return Report({"claims": claims}, table(claims, "There are no such claims. Write one with `storyken claim add`."))


@topic.command("show")
def show(shell: Shell, story: StoryKey, claim: Key, as_of: AsOf = None) -> Report:
    """Show a claim in full."""
    return _described(shell.library.story(story).ledger.claims.get(claim, as_of=as_of))


@topic.command("update")
def update(
    shell: Shell,
    story: StoryKey,
    claim: Key,
    text: Annotated[str | None, typer.Option("--text", metavar="TEXT", help=_TEXT)] = None,
    kind: Kind = None,
    held_by: HeldBy = None,
    first_seen: FirstSeen = None,
    quote: Quote = None,
    status: Status = None,
    keys: Keys = None,
    subject: Subject = None,
    attribute: Attribute = None,
    value: Value = None,
    valid_from: From = None,
    valid_until: Until = None,
    participants: Participants = None,
    cause: Cause = None,
    withheld: Withheld = None,
) -> Report:
    """Change a claim.

    Only what is given changes, and "" clears a field.
    """
    fields = given(text=text and text_or_input(text), kind=kind, first_seen=first_seen, quote=quote)
    fields |= given(status=status, subject=subject, attribute=attribute, value=value, valid_from=valid_from)
    fields |= given(valid_until=valid_until, cause=cause, cause_withheld=withheld) | _lists(held_by, keys, participants)
    return _described(shell.library.story(story).ledger.claims.update(claim, **changes(_CLEARABLE, **fields)))


@topic.command("remove")
def remove(shell: Shell, story: StoryKey, claim: Key) -> Report:
    """Remove a claim. This can be undone."""
    shell.library.story(story).ledger.claims.remove(claim)
    return Report({"deleted": claim}, f"Removed the claim {claim!r}.")


@topic.command("release")
def release(
    shell: Shell,
    story: StoryKey,
    claim: Key,
    to: Annotated[list[str], typer.Argument(metavar="WHO...", help="Characters, #Groups, or reader.")],
    at: Annotated[str | None, typer.Option(metavar="EVENT", help="From when. If left out, the latest event.")] = None,
) -> Report:
    """Give a claim to someone from an event on.

    A rewind past that event takes it back.
    """
    return _described(shell.library.story(story).ledger.release(claim, listed(to) or [], at))


@topic.command("propose")
def propose(
    shell: Shell,
    story: StoryKey,
    first: Annotated[str | None, typer.Option(metavar="EVENT", help="The first event to read.")] = None,
    last: Annotated[str | None, typer.Option(metavar="EVENT", help="The last event to read.")] = None,
    organizer: Annotated[bool, typer.Option("--organizer", help="Have the model read them too.")] = False,
) -> Report:
    """Draw claims from the text, with quotes.

    Rules find simple attributes and deaths. Nothing counts until you approve it.
    """
    with shell.progress("Reading") as progress:
        made = shell.library.story(story).ledger.propose(first, last, organizer=organizer, progress=progress)
    return Report(made, table(made.claims, "There is nothing new to propose."), made.warnings, failed=not made.ok)


def _review(shell: Shell, story: str, keys: list[str] | None, every: bool, approve: bool) -> Report:
    if bool(keys) == every:
        raise InvalidInputError("Give either the claims' ids or --all.")
    ledger = shell.library.story(story).ledger
    chosen = keys or [claim.id for claim in ledger.claims.list(review="proposed")]
    claims = ledger.approve(chosen) if approve else ledger.reject(chosen)
    return Report({"claims": claims}, table(claims, "Nothing is proposed."))


@topic.command("approve")
def approve(shell: Shell, story: StoryKey, claims: Chosen = None, every: All = False) -> Report:
    """Have proposals count."""
    return _review(shell, story, claims, every, approve=True)


@topic.command("reject")
def reject(shell: Shell, story: StoryKey, claims: Chosen = None, every: All = False) -> Report:
    """Turn proposals down, so that they are not made again."""
    return _review(shell, story, claims, every, approve=False)
