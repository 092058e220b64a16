import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/python.md",
        "docs/presence.md",
        "docs/sync.md",
        "docs/minds.md",
        "docs/notes.md",
        "docs/audit.md",
        "docs/ledger.md",
        "docs/mcp.md",
        "docs/voices.md",
        "docs/game.md",
    ],
)
def test_the_python_examples_run(page, monkeypatch, tmp_path):
    monkeypatch.setenv("STORYKEN_EMBEDDER", "none")
    monkeypatch.chdir(tmp_path)
    program = "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL))
    assert "assert" in program
    exec(compile(program, page, "exec"), {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
