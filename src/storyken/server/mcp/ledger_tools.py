"""The author's questions to a story's ledger."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from storyken import limits
from storyken.library import arguments
from storyken.library.story import Story
from storyken.server.mcp.parameters import DEFAULT_LISTED, AsOf, Listed
from storyken.server.mcp.toolbox import Toolbox
from storyken.story.fields import Name
from storyken.story.ledger import ClaimKind

Subject = Annotated[Name, Field(description="A character, place or institution.")]
Bound = Annotated[arguments.ChapterOrEvent, Field(description="A chapter's number or an event's id.")]

tools = Toolbox()


def _latest(name: str, items: Sequence[object], limit: int) -> dict[str, object]:
    return {name: items[-limit:], "total": len(items)}


@tools.tool("Ledger: claims")
def ledger_claims(
    story: Story,
    holder: Annotated[Name | None, Field(description="A character, `reader`, or `author` for secrets.")] = None,
    kind: ClaimKind | None = None,
    as_of: AsOf = None,
    limit: Listed = DEFAULT_LISTED,
) -> object:
    """The latest facts, events, setups and motifs that the author has recorded as so, with who holds each."""
    return _latest("claims", story.ledger.claims.list(as_of=as_of, kind=kind, holder=holder), limit)


@tools.tool("Ledger: state")
def ledger_state(story: Story, subject: Subject, as_of: AsOf = None) -> object:
    """How a character, place or institution stands: disposition, voice, what they know and what they must not."""
    return {"state": story.ledger.state(subject, as_of=as_of)}


@tools.tool("Ledger: relations")
def ledger_relations(
    story: Story,
    of: Annotated[Name | None, Field(description="A claim's or event's id, or a character, at either end.")] = None,
    limit: Listed = DEFAULT_LISTED,
) -> object:
    """The latest links between claims and events: what caused, contradicts, marks or remembers what."""
    return _latest("relations", story.ledger.relations.list(of), limit)


@tools.tool("Ledger: shared scenes")
def ledger_scenes(
    story: Story, people: arguments.People, before: Bound = None, after: Bound = None, limit: Listed = DEFAULT_LISTED
) -> object:
    """The latest scenes in which these characters are all present at once. Use it to ask whether they have met."""
    return _latest("scenes", story.ledger.scenes(people, before=before, after=after), limit)


@tools.tool("Ledger: dramatic irony")
def ledger_irony(story: Story, character: Name, as_of: AsOf = None, limit: Listed = DEFAULT_LISTED) -> object:
    """What the reader knows and this character does not: claims, and the latest passages that they missed."""
    return story.ledger.irony(character, as_of=as_of, limit=limit)


@tools.tool("Ledger: quiet threads")
def ledger_quiet(
    story: Story,
    passages: Annotated[arguments.Count, Field(description="How long a silence counts.")] = limits.DEFAULT_QUIET,
    as_of: AsOf = None,
) -> object:
    """The setups and motifs that are not paid off, and that none of the latest passages touches."""
    return {"quiet": story.ledger.quiet(passages, as_of=as_of)}


@tools.tool("Ledger: drift")
def ledger_drift(story: Story, subject: Subject) -> object:
    """How a character, place or institution changes from state to state: disposition, knowledge, motifs and voice."""
    return {"steps": story.ledger.drift(subject)}


@tools.tool("Ledger: validate")
def ledger_validate(story: Story, limit: Listed = DEFAULT_LISTED) -> object:
    """Find leaked secrets, knowledge that comes too early, claims that contradict, and references to what is gone."""
    found = story.ledger.validate()
    problems = sorted(found.problems, key=lambda problem: problem.severity != "error")
    return {"ok": found.ok, "problems": problems[:limit], "total": len(problems), "warnings": found.warnings}
