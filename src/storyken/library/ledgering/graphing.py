"""Claims, the events that they rest on and their relations, as a graph with a layer for the author alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from storyken.knowledge import claims
from storyken.library.ledgering.showing import Moment
from storyken.library.live import LiveStory
from storyken.library.manuscript import chapter_starts
from storyken.library.paging import Paging
from storyken.story.ledger import READER, Claim, RelationKind


@dataclass(slots=True)
class GraphNode:
    """`id` is the kind, a colon and the `key`, which is what a relation names it by. A cause has its claim's key.

    `event` is where it is in the story, if anywhere. A character is placed by something that they remember.
    """

    id: str
    kind: Literal["event", "claim", "cause", "character"]
    key: str
    text: str
    author_only: bool = False
    speaker: str | None = None
    event: str | None = None
    chapter: int | None = None


@dataclass(slots=True)
class GraphEdge:
    """`relation` is null for an edge that a claim makes: from the event that `tells` it, or to its own cause."""

    kind: RelationKind | Literal["tells"]
    source: str
    target: str
    author_only: bool
    relation: str | None = None
    held_open: bool = False
    note: str = ""


@dataclass(slots=True)
class LedgerGraph:
    """Nodes are in the order of telling, and then come those that have no place in it."""

    nodes: list[GraphNode]
    edges: list[GraphEdge]


def graph(live: LiveStory, author_only: bool) -> LedgerGraph:
    now = Moment(live)
    nodes = {node.id: node for claim in now.claims for node in _of_claim(now, claim)}
    relations = [now.relation(relation) for relation in now.setting.relations.values()]
    named = [end for relation in relations for end in (relation.source, relation.target)]
    places = [node.event for node in nodes.values() if node.event]
    events = {each.id: each for each in Paging(live, chapter_starts(live)).excerpts([*named, *places])}
    for key, each in events.items():
        nodes[f"event:{key}"] = GraphNode(f"event:{key}", "event", key, each.text, False, each.speaker, key)

    def end(key: str) -> str:
        return f"{'claim' if key in now.setting.claims else 'event' if key in events else 'character'}:{key}"

    edges = [edge for claim in now.claims for edge in _made_by(claim)]
    for relation in (relation for relation in relations if relation.anchored):
        source, target = end(relation.source), end(relation.target)
        if source.startswith("character:"):
            nodes[source] = GraphNode(source, "character", relation.source, relation.source)
        note = relation.note if author_only else ""  # free words, which may say anything
        edges.append(
            GraphEdge(
                relation.kind, source, target, relation.kind == "true_cause", relation.id, relation.held_open, note
            )
        )
    edges = [edge for edge in edges if edge.source in nodes and edge.target in nodes]
    for edge in edges:
        edge.author_only |= nodes[edge.source].author_only or nodes[edge.target].author_only
    edges = [edge for edge in edges if author_only or not edge.author_only]

    for edge in edges:
        if nodes[edge.source].kind == "character":
            nodes[edge.source].event = nodes[edge.source].event or nodes[edge.target].event

    # An event that only a hidden edge reaches would show that something is there.
    joined = {node for edge in edges for node in (edge.source, edge.target)}
    shown = [n for n in nodes.values() if n.id in joined or (n.kind == "claim" and (author_only or not n.author_only))]
    for node in shown:
        node.chapter = events[node.event].chapter if node.event in events else None
    shown.sort(key=lambda n: (events[n.event].position if n.event in events else len(live.timeline), n.kind != "event"))
    return LedgerGraph(shown, edges)


def _of_claim(now: Moment, claim: Claim) -> Iterator[GraphNode]:
    held = claim.held_by and (
        claims.holds(now.gate(READER), claim) or any(claims.holds(g, claim) for g in now.characters)
    )
    event = claim.first_seen or claim.valid_from
    yield GraphNode(f"claim:{claim.id}", "claim", claim.id, claim.text, not held, event=event)
    if claim.cause:
        yield GraphNode(
            f"cause:{claim.id}", "cause", claim.id, claim.cause, claim.cause_withheld or not held, event=event
        )


def _made_by(claim: Claim) -> Iterator[GraphEdge]:
    if claim.first_seen:
        yield GraphEdge("tells", f"event:{claim.first_seen}", f"claim:{claim.id}", False)
    if claim.cause:
        yield GraphEdge("caused_by", f"claim:{claim.id}", f"cause:{claim.id}", False)
