import re
import shlex
from pathlib import Path

import pytest

import storyken
from storyken.story.game import GameOptions

MANUAL = (Path(__file__).parents[2] / "docs" / "game-world.md").read_text(encoding="utf-8")


def test_the_manuals_examples_run(say, run, data):
    for line in "".join(re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL)).splitlines():
        say(*shlex.split(line)[1:])
    exec("".join(re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)), {})
    assert "otter" not in say("game", "fact", "list", "--as", "odile")
    assert run("game", "fact", "update", "password", "--npc", "").status
    assert run("game", "fact", "update", "password", "--npc", "a", "--global").status == 2
    assert data("game", "fact", "update", "password", "--global")["npc"] is None
    assert "--offset 1" in say("game", "bio", "list", "--limit", "1")


def test_the_options_state_their_cost(say, monkeypatch):
    monkeypatch.setenv("COLUMNS", "1000")
    assert GameOptions.model_fields["auto_notes"].description in say("game", "options", "--auto-notes")


@pytest.mark.parametrize("session", ["slot:1", "-x", "author", ".", ".."])
def test_checkpoints_work_by_any_session_id(say, run, session):
    with storyken.open() as library:
        library.game.turn(session, {"id": "a", "name": "Ann"}, "Wren", "Hello.")
        say("game", "checkpoint", "save", "--", session, "one")
        library.game.turn(session, {"id": "b", "name": "Bob"}, "Wren", "Hello.")
    assert run("game", "checkpoint", "restore", "SLOT:1", "one").status
    say("game", "checkpoint", "restore", "--", session, "one")
    assert "Bob" not in say("game", "npcs", "--", session)
    assert "one" in say("game", "checkpoint", "list", "--", session)
