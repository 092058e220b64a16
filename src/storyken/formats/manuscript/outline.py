"""Tells a book's chapters from its title page, its table of contents and its scene headings."""

import re
from collections import Counter
from dataclasses import replace
from itertools import groupby, pairwise, zip_longest

from storyken.formats.manuscript.blocks import LONGEST_HEADING, Block, is_prose
from storyken.story.layout import stated_number

_CONTENTS = re.compile(r"(?i)(?:table of )?contents\W?|(?:list of )?illustrations\W?")
_APPARATUS = re.compile(
    r"(?i)(?:acknowledge?ments?|dedication|copyright|colophon|imprint|title page|about the (?:author|publisher)"
    r"|also by .*|(?:foot|end)notes|(?:author|transcriber|translator)['’]s notes?)\W?"
)
_NOTICE = re.compile(r"(?i)copyright\b|©|all rights reserved|isbn\b|this (?:book |novel )?is a work of fiction|by ")
_PART = re.compile(r"(?i)(?:part|book|volume|act) (?:the )?(\w+)")
_ASIDE = re.compile(r"(?i)(?:prologue|epilogue|interlude)\b")
_THE_END = re.compile(r"(?i)(?:the end|finis)\W?")


def with_headings(blocks: list[Block]) -> list[Block]:
    """Headings that only the whole book shows to be such, and titles joined to their numbers."""
    if not any(block.kind == "heading" and not _is_part(block) for block in blocks[1:]):
        found = _counted(blocks) or _set_apart(blocks)
        blocks = [replace(block, kind="heading") if at in found else block for at, block in enumerate(blocks)]
    joined: list[Block] = []
    for block, following in zip_longest(blocks, blocks[1:]):
        above = joined[-1] if joined else None
        if above and following and is_prose(following) and _is_bare(above) and _is_subtitle(block, above):
            joined[-1] = replace(above, text=f"{above.text.rstrip('.:')}. {block.text}")
        else:
            joined.append(block)
    return joined


def _counted(blocks: list[Block]) -> set[int]:
    """Short paragraphs that count 1, 2, 3 through the book, with prose between."""
    found: list[int] = []
    last = 0
    for at, block in enumerate(blocks):
        if block.kind != "paragraph" or len(block.text) > LONGEST_HEADING or not block.text[0].isalnum():
            continue
        bare = len(block.text.split()) == 1 and (block.text[0].isdigit() or not block.text.endswith("."))
        if (bare or not is_prose(block)) and (number := stated_number(block.text)) in (1, last + 1):
            found.append(at)
            last = number or 0
    opening = sum(any(map(is_prose, blocks[a + 1 : b])) for a, b in pairwise([*found, len(blocks)]))
    return set(found) if opening > 1 else set()


def _set_apart(blocks: list[Block]) -> set[int]:
    found = {
        at
        for at, (block, following) in enumerate(pairwise(blocks))
        if block.kind == "paragraph" and (block.apart or block.text.isupper()) and block.text[0].isalpha()
        if len(block.text) < 60 and not is_prose(block) and is_prose(following) and not _NOTICE.match(block.text)
        if not (at and blocks[at - 1].text.endswith(":"))
    }
    return found if len(found) > 1 else set()


def _is_bare(block: Block) -> bool:
    words = block.text.split()
    numbered = block.kind == "heading" and stated_number(block.text) is not None
    return numbered and (len(words) == 1 or (len(words) == 2 and not words[0].endswith((".", ":"))))


def _is_subtitle(block: Block, above: Block) -> bool:
    if block.kind == "heading":
        return block.level >= above.level > 0 and stated_number(block.text) is None
    return block.kind == "paragraph" and len(block.text) <= LONGEST_HEADING and not is_prose(block)


def _is_part(block: Block) -> bool:
    found = _PART.match(block.text)
    return bool(found and stated_number(found[1]) is not None)


def without_contents(blocks: list[Block]) -> list[Block]:
    kept, at = [], 0
    while at < len(blocks):
        if _CONTENTS.fullmatch(blocks[at].text):
            at = _end_of_contents(blocks, at + 1)
            continue
        if blocks[at].kind != "contents":
            kept.append(blocks[at])
        at += 1
    # An unlabelled table is a run of headings with no prose between, each of which comes again.
    later, listed = Counter(_key(block) for block in kept if block.kind == "heading"), set()
    for prose, run in groupby(kept, is_prose):
        headings = [] if prose else [block for block in run if block.kind == "heading"]
        for block in headings:
            later[_key(block)] -= 1
            if len(headings) > 2 and later[_key(block)] and not _is_part(block) and block is not headings[-1]:
                listed.add(id(block))
    return [block for block in kept if id(block) not in listed]


def _end_of_contents(blocks: list[Block], start: int) -> int:
    """The table ends where one of its entries comes again, or else at the heading before the first prose."""
    seen, latest = set(), None
    for at in range(start, len(blocks)):
        block = blocks[at]
        if is_prose(block) and stated_number(block.text) is None:
            return at if latest is None else latest
        if block.kind == "heading" and (_key(block) in seen and not _is_part(blocks[at - 1])):
            return at
        if block.kind == "heading":
            latest = latest if at - 1 == latest and _is_bare(blocks[latest]) and block.level else at
        if block.text and at == start:
            seen.add(_key(block))
    return len(blocks)


def _key(block: Block) -> object:
    return stated_number(block.text) or block.text.casefold()


def without_apparatus(blocks: list[Block]) -> tuple[list[Block], list[str]]:
    """Less such sections as a dedication, whose headings are returned."""
    kept, names, inside = [], [], False
    for block in blocks:
        if block.kind == "heading":
            inside = bool(_APPARATUS.fullmatch(block.text))
            names += [block.text] * inside
        if not inside:
            kept.append(block)
    return kept[:-1] if kept and _THE_END.fullmatch(kept[-1].text) else kept, names


def without_title_page(blocks: list[Block]) -> tuple[list[Block], str | None]:
    """Less what stands before both the first chapter and the first prose. The title is returned."""
    levels = [block.level for block in blocks if block.kind == "heading"]
    title = None
    for at, block in enumerate(blocks):
        if block.kind == "heading":
            numbered = stated_number(block.text) is not None or _ASIDE.match(block.text) or _is_part(block)
            above_all = block.level > 0 and all(level > block.level or not level for level in levels[1:])
            if numbered or title or not above_all:
                return blocks[at:], title
        elif block.kind == "flashback" or (is_prose(block) and not _is_notice(block) and not _dedicates(blocks, at)):
            return blocks[at:], title
        if not title and (block.kind in ("title", "heading") or (not at and block.kind == "paragraph")):
            title = None if _is_notice(block) else block.text
    return blocks, None


def _dedicates(blocks: list[Block], at: int) -> bool:
    short = re.fullmatch(r"(?:For|To) [^.!?]{1,80}\.?", blocks[at].text)
    return bool(short) and any(block.kind == "heading" for block in blocks[at + 1 : at + 4])


def _is_notice(block: Block) -> bool:
    found = _NOTICE.match(block.text)
    return found is not None and (found[0].lower() != "by " or not is_prose(block))


def chapter_level(blocks: list[Block]) -> int | None:
    """The level of heading that opens chapters: the one that says so, or else the highest below the parts."""
    headings = [block for block in blocks if block.kind == "heading" and not _is_part(block)]
    named = Counter(block.level for block in headings if stated_number(block.text, bare=False) is not None)
    if named:
        return named.most_common(1)[0][0]
    return min((block.level for block in headings), key=lambda level: level or 9, default=None)


def opens_chapter(block: Block, level: int | None) -> bool:
    if block.kind != "heading" or _is_part(block):
        return block.kind == "heading" and level is None
    if stated_number(block.text, bare=False) is not None or _ASIDE.match(block.text):
        return True
    return block.level == level and not block.text.lower().startswith("scene")
