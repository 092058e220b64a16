"""Lays the demo out for a reader. Marks say as much as colours do, since the output may have none."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from rich import box
from rich.console import RenderableType
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from storyken import Context, Recall
from storyken.cli import drawing
from storyken.cli.demo.playing import Played
from storyken.cli.drawing import plain
from storyken.cli.report import counted

_WIDEST, _SIDE_BY_SIDE = 132, 72
_SECRET, _GAP = ("*", "bold yellow"), (">", "bold cyan")
_ORDINARY, _FAINT = (" ", ""), (" ", "dim")

Look = tuple[str, str]  # a mark for the margin, and a style
Blocks = Mapping[str, RenderableType]


def show(played: Played) -> None:
    width = min(drawing.console().width, _WIDEST)
    parts = [*_story(played), *_contexts(played, width), *_check(played), *_rewind(played, width), *_closing(played)]
    drawing.draw(drawing.console(width), *(block for part in parts for block in ("", part)))


def _story(played: Played) -> Iterator[RenderableType]:
    yield _heading(f"1. A story: {played.title}")
    script = Table.grid(padding=(0, 1))
    for event in played.events:
        mark, style = _SECRET if event.id in played.secret else _ORDINARY
        text = event.text or ", ".join(filter(None, (event.place, event.date)))
        words = plain(text, style if event.speaker else f"{style} italic")
        script.add_row(Text(mark, style), plain(event.speaker, style or "bold"), words)
    yield script
    yield _lines([(f"{played.absentee.context.character} is out of the room for these.", _SECRET)])


def _contexts(played: Played, width: int) -> Iterator[RenderableType]:
    contexts = (played.witness.context, played.absentee.context)
    yield _heading("2. One question, two contexts")
    yield Text.assemble(
        "Someone asks ",
        plain(f'"{played.question}"', "bold"),
        " Here is what each character's model would be given, cut down to a few turns and memories.",
    )
    yield _compared({f"{c.character}'s context": _sections(c, played.secret) for c in contexts}, width)
    yield _lines([(_holding(contexts[0], played), _SECRET), (_holding(contexts[1], played), _GAP)])


def _check(played: Played) -> Iterator[RenderableType]:
    name, audit = played.absentee.context.character, played.audit
    yield _heading("3. A draft that knows too much")
    yield plain(f'Suppose that a model writes this for {name}: "{played.draft}"')
    found = [
        line
        for finding in audit.findings
        for line in (
            (f'{finding.type.capitalize()}: "{finding.quote}" {finding.why}', _SECRET),
            *((f'From: "{proof.text}"', _FAINT) for proof in finding.evidence[:1]),
        )
    ]
    yield _lines([*found, (f'Fixed: "{audit.fixed}"', _GAP)] if found else [("Nothing was found.", _ORDINARY)])


def _rewind(played: Played, width: int) -> Iterator[RenderableType]:
    name, taken = played.witness.context.character, len(played.events) - played.rewind.events
    yield _heading("4. Rewind")
    yield plain(f'Take back {counted(taken, "event")}, to "{played.rewound_to.text}" Then ask {name} again.')
    answers = {f"{name} recalled": played.witness, f"{name} now recalls": played.witness_after}
    yield _compared({title: {"hits": _hits(a.recall, played.secret)} for title, a in answers.items()}, width)
    yield _lines([(_holding(played.witness_after.context, played, "now holds"), _ORDINARY)])


def _closing(played: Played) -> Iterator[RenderableType]:
    method = played.witness.recall.method
    how = "keywords alone, with no embedding model" if method == "keywords" else f"keywords and {method}"
    yield Rule(style="dim")
    yield Text(f"Recall was by {how}. No chat model was involved.")
    yield Text.assemble("Next, try a story of your own: ", ("storyken import FILE", "bold"))


def _heading(title: str) -> Rule:
    return Rule(plain(title, "bold"), align="left", style="dim")


def _lines(lines: Iterable[tuple[str, Look]]) -> Table:
    grid = Table.grid(padding=(0, 1))
    for text, (mark, style) in lines:
        grid.add_row(Text(mark, style), plain(text, style))
    return grid


def _sections(context: Context, secret: Sequence[str]) -> Blocks:
    """The context's own text, section by section."""
    blocks = {}
    for section, text in zip(context.sections, context.text.split("\n\n"), strict=True):
        usual = _ORDINARY if section.name in ("memories", "recent") else _FAINT
        looks = {i.text: _SECRET if i.id in secret else _GAP if i.kind == "gap" else usual for i in section.items}
        blocks[str(section.name)] = _lines((line, looks.get(line, _FAINT)) for line in text.splitlines())
    return blocks


def _hits(recall: Recall, secret: Sequence[str]) -> Table:
    return _lines(
        (f"{hit.speaker}: {hit.text}" if hit.speaker else hit.text, _SECRET if hit.events[0] in secret else _ORDINARY)
        for hit in recall
    )


def _holding(context: Context, played: Played, verb: str = "holds") -> str:
    items = [item for section in context.sections for item in section.items]
    held, gaps = sum(item.id in played.secret for item in items), sum(item.kind == "gap" for item in items)
    passages = f"{counted(held, 'passage') if held else 'nothing'} from the secret scene"
    return f"{context.character}'s context {verb} {passages}{', and ' + counted(gaps, 'gap line') if gaps else ''}."


def _compared(columns: Mapping[str, Blocks], width: int) -> RenderableType:
    """Side by side with like blocks level, or on a narrow terminal one above the other."""
    if width < _SIDE_BY_SIDE and len(columns) > 1:
        stack = Table.grid(expand=True)
        for title, blocks in columns.items():
            stack.add_row(_compared({title: blocks}, width))
        return stack
    table = Table(box=box.ROUNDED, expand=True, border_style="dim", padding=(0, 1, 0, 0))
    for title in columns:
        table.add_column(plain(f"  {title}"), ratio=1)
    for name in dict.fromkeys(name for blocks in columns.values() for name in blocks):
        table.add_row(*(blocks.get(name, "") for blocks in columns.values()))
    return table
