"""The reference as one web page, with no script and nothing fetched from anywhere."""

import re
from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from html import escape

from storyken.server.reference.openapi import Json
from storyken.server.reference.outline import Block, Heading, Table, outline

_STYLE = """
:root { color-scheme: light dark; --line: #8884; }
body { font: 15px/1.55 system-ui, sans-serif; margin: 0 auto; padding: 0 1.5rem 4rem; max-width: 72rem; }
nav { padding-top: 2rem; }
nav a { display: block; padding: .15rem 0; text-decoration: none; }
main { min-width: 0; }
h2 { margin-top: 3rem; border-bottom: 2px solid var(--line); }
h3 { margin: 2rem 0 .4rem; font-size: 1rem; overflow-wrap: anywhere; }
p { margin: .4rem 0; }
code { font: .92em ui-monospace, monospace; background: #8882; padding: .1em .3em; border-radius: 4px; }
table { border-collapse: collapse; width: 100%; table-layout: fixed; margin: .6rem 0; }
th, td { text-align: left; vertical-align: top; padding: .3rem .8rem .3rem 0; border-bottom: 1px solid var(--line); }
th { font-size: .8rem; opacity: .7; }
th:nth-child(1) { width: 22%; }
th:nth-child(2) { width: 30%; }
@media (min-width: 50rem) {
  body { display: grid; grid-template-columns: 12rem 1fr; gap: 2rem; align-items: start; }
  nav { position: sticky; top: 0; }
}
"""
POLICY = (
    f"default-src 'none'; style-src 'sha256-{b64encode(sha256(_STYLE.encode()).digest()).decode()}'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


def render(spec: Json) -> str:
    blocks, title = list(outline(spec)), escape(f"{spec['info']['title']} {spec['info']['version']}")
    topics = [block for block in blocks if isinstance(block, Heading) and block.level == 2]
    links = "".join(f'<a href="#{topic.anchor}">{_text(topic.text)}</a>' for topic in topics)
    content = "\n".join(map(_block, blocks))
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>{_STYLE}</style></head>"
        f"<body><nav>{links}</nav><main><h1>{title}</h1>{content}</main></body></html>"
    )


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f'<h{block.level} id="{block.anchor}">{_text(block.text)}</h{block.level}>'
    if isinstance(block, Table):
        return f"<table>{_row('th', block.columns)}{''.join(_row('td', row) for row in block.rows)}</table>"
    return f"<p>{_text(block)}</p>"


def _row(tag: str, cells: Iterable[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{_text(cell)}</{tag}>' for cell in cells)}</tr>"


def _text(text: str) -> str:
    coded = re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))
    return re.sub(r"\[([\w-]+)\]\((#[\w-]+)\)", r'<a href="\2">\1</a>', coded)
