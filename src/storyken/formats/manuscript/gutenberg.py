"""Project Gutenberg's header, licence and credits, which are no part of the book."""

import re

from storyken.formats.manuscript.blocks import Block

_START = re.compile(r"(?i)\*{3} ?START OF (?:THE|THIS) PROJECT GUTENBERG|\*END\* ?THE SMALL PRINT")
_END = re.compile(r"(?i)(?:\*{3} ?)?END OF (?:THE |THIS )?PROJECT GUTENBERG")
_CREDIT = re.compile(r"(?i)(?:this )?(?:e-?text |e-?book )?(?:was )?(?:produced|prepared|transcribed) (?:by|from)")
_TITLE = re.compile(r"(?m)^Title: *(\S.*)")


def is_mark(line: str) -> bool:
    return bool(_START.match(line) or _END.match(line))


def title_in(text: str) -> str | None:
    start = _START.search(text, 0, 40_000)
    found = start and _TITLE.search(text, 0, start.start())
    return found[1] if found else None


def without_boilerplate(blocks: list[Block]) -> list[Block]:
    start = next((at + 1 for at, block in enumerate(blocks) if _START.match(block.text)), 0)
    stop = next((at for at in range(start, len(blocks)) if _END.match(blocks[at].text)), len(blocks))
    while 0 < start < stop and _CREDIT.match(blocks[start].text):
        start += 1
    return blocks[start:stop]
