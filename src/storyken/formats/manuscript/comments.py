"""An author's notes to themselves in a text file. Taking them out leaves every line its number."""

import re

from storyken.errors import InvalidInputError

_FRONT_MATTER = re.compile(r"\s*+(---|\+\+\+)[ \t]*+\n(?=\s*+[\w-]++ ?[:=])(.*?)\n(?:\1|\.\.\.)[ \t]*+(?=\n|\Z)", re.S)
_TITLE = re.compile(r"""(?mi)^title ?[:=] *+["']?([^\n]*[^\s"'|>])""")
_CLOSERS = {"<!--": "-->", "%%": "%%", "{>>": "<<}"}
_OPENER = re.compile(r"<!--|%%|\{>>")


def without_front_matter(text: str) -> tuple[str, str | None]:
    """The text, and the title that its front matter gives."""
    found = _FRONT_MATTER.match(text)
    if not found:
        return text, None
    title = _TITLE.search(found[2])
    return "\n" * found[0].count("\n") + text[found.end() :], title[1] if title else None


def without_comments(text: str) -> tuple[str, list[tuple[int, str]]]:
    """The text, and each comment with its line."""
    pieces, comments, at, line = [], [], 0, 1
    while opener := _OPENER.search(text, at):
        line += text.count("\n", at, opener.start())
        stop = text.find(_CLOSERS[opener[0]], opener.end())
        if stop < 0:
            raise InvalidInputError(f"Line {line}: a comment opens with {opener[0]} and is never closed.")
        comment = text[opener.end() : stop]
        comments.append((line, comment))
        before, breaks = text[at : opener.start()], comment.count("\n")
        at, line = stop + len(_CLOSERS[opener[0]]), line + breaks
        pieces += [before, "\n" * breaks]
    return "".join([*pieces, text[at:]]), comments
