"""Obsidian's marks in a note's text: comments, links, embeds, tags and block ids."""

import re

EMBED = re.compile(r"!\[\[([^\[\]\n]*+)\]\]")
_LINK = re.compile(r"!?\[\[([^\[\]\n]*+)\]\]")
_WEB_LINK = re.compile(r"(!?)\[([^\[\]\n]*+)\]\((?:[^()\n]|\([^()\n]*+\))*+\)")
_COMMENT = re.compile(r"%%.*?(?:%%|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)
_CODE_OR_COMMENT = re.compile(rf"(```.*?```|`[^`\n]++`)|{_COMMENT.pattern}", re.DOTALL)
_TAG = re.compile(r"(?<!\S)#(?![\d/-]*+(?!\w))([\w/-]+)")
_BLOCK_ID = re.compile(r"(?:^| )\^([A-Za-z0-9-]++)[ \t]*+$", re.MULTILINE)
_HEADING = re.compile(r"^(#{1,6})[ \t]++(.*)", re.MULTILINE)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ufeff]")
# A backslash in the middle of a mark makes it plain text, in Obsidian too.
_MARKS = r"(?<=%){0}(?=\\*+%)|(?<=\[){0}(?=\\*+\[)|(?<=\]){0}(?=\\*+\()|(?<=<){0}(?=\\*+!--)"
_TO_ESCAPE, _ESCAPE = re.compile(_MARKS.format("")), re.compile(_MARKS.format(r"\\"))


def escaped(text: str) -> str:
    return _TO_ESCAPE.sub(r"\\", text)


def uncommented(text: str) -> str:
    """A comment that is never closed runs to the end."""

    def kept(found: re.Match[str]) -> str:
        # A lone mark in code opens nothing. Taking it for an opening would turn the later comments inside out.
        code = found[1] or ""
        return code if code.count("%%") % 2 else _COMMENT.sub("", code)

    return _CODE_OR_COMMENT.sub(kept, text)


def target(link: str) -> tuple[str, str, str]:
    """The note, the heading or block in it, and the words shown. In a table, the bar has a backslash before it."""
    where, _, shown = link.partition("|")
    note, _, section = where.removesuffix("\\").partition("#")
    return note.strip().removesuffix(".md"), section.rpartition("#")[2].strip(), shown.strip()


def linked(text: str) -> list[str]:
    """The names of the notes that it links to."""
    return [target(link)[0].rpartition("/")[2] for link in _LINK.findall(text)]


def tags(text: str) -> list[str]:
    return _TAG.findall(text)


def shown(text: str) -> str:
    """Text with no comments, as a reader sees it."""

    def words(found: re.Match[str]) -> str:
        note, section, given = target(found[1])
        return given or note.rpartition("/")[2] or section

    text = _WEB_LINK.sub(lambda found: "" if found[1] else found[2], _LINK.sub(words, text))
    return _ESCAPE.sub("", text)


def tidy(text: str) -> str:
    lines = _BLOCK_ID.sub("", _CONTROL.sub("", re.sub(r"\r\n?", "\n", text))).split("\n")
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in lines)).strip()


def sections(text: str) -> dict[str, slice]:
    """Where each heading's text and each `^block` lies, by its name in lower case."""
    found: dict[str, slice] = {}
    open_: list[tuple[int, str, int]] = []
    headings = [(len(h[1]), h[2].strip().casefold(), h.start(), h.end()) for h in _HEADING.finditer(text)]
    for level, name, start, end in [*headings, (0, "", len(text), 0)]:
        while open_ and open_[-1][0] >= level:
            _, closed, begun = open_.pop()
            found.setdefault(closed, slice(begun, start))
        open_.append((level, name, end))
    for paragraph in re.finditer(r"(?:[^\n]++\n?)++(?:\n\^[A-Za-z0-9-]++$)?", text, re.MULTILINE):
        start = paragraph.start()
        for line in re.finditer(r".+", paragraph[0]):
            if line[0].lstrip().startswith(("- ", "* ")):
                start = paragraph.start() + line.start()
            elif _HEADING.match(line[0]):
                start = paragraph.start() + line.end()
            if block := _BLOCK_ID.search(line[0]):
                found.setdefault(f"^{block[1].casefold()}", slice(start, paragraph.start() + line.end()))
    return found
