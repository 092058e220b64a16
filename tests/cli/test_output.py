import json

import pytest

from storyken.cli.app import build
from storyken.cli.reference import commands

HOSTILE = "[red]a[/blue] :smile: \x1b]0;title\x07 \x9b2J \u202e"


def test_an_error_is_one_line_on_standard_error(run):
    assert run("show", "nothing") == (1, "", "error: There is no story 'nothing'. List them to see their ids.\n")


@pytest.mark.parametrize(
    ("words", "status", "kind"),
    [
        (["show", "nothing", "--json"], 1, "not_found"),
        (["--json", "world", "show", "nothing"], 1, "not_found"),
        (["new", "--follow", "--json"], 1, "invalid_input"),
        (["import", "missing.txt", "--json"], 1, "not_found"),
        (["serve", "--port", "70000", "--json"], 1, "invalid_input"),
        (["show", "--json"], 2, "usage"),
        (["restore", "s", "latest", "--json"], 2, "usage"),
        (["lsit", "--json"], 2, "usage"),
        (["--json"], 2, "usage"),
    ],
)
def test_errors_come_as_json_too(run, words, status, kind):
    outcome = run(*words)
    assert (outcome.status, json.loads(outcome.out)["error"]["type"]) == (status, kind)
    assert outcome.err.count("\n") == 1


def test_a_usage_error_points_to_the_commands_help(run):
    assert "`storyken checkpoint save --help`" in run("checkpoint", "save").err


@pytest.mark.parametrize("words", [[], ["world"], ["-h"]])
def test_a_bare_group_prints_its_help(say, words):
    assert "Usage" in say(*words)


def test_every_command_has_help_json_and_home(say):
    for path, _ in commands(build()):
        assert all(word in say(*path.split()[1:], "--help") for word in ("json", "home"))


def test_the_version_is_printed(say, data):
    assert say("--version") == f"storyken {data('--version')['version']}\n"


@pytest.mark.usefixtures("ledger", "broken_embedder")
def test_the_embedders_failure_is_shown_once(run):
    outcome = run("recall", "s", "Mira", "chapel", "--json")
    assert outcome.err.count("keywords alone") == 1
    assert json.loads(outcome.out)["hits"]


@pytest.mark.usefixtures("ledger")
def test_a_name_that_places_nobody_is_a_warning(run, say):
    say("character", "add", "s", "Ana Moreau")
    say("character", "add", "s", "Luc Moreau")
    outcome = run("add", "s", "A knock.", "--present", "Moreau")
    assert (outcome.status, outcome.err.startswith("warning: ")) == (0, True)


@pytest.mark.usefixtures("ledger")
@pytest.mark.parametrize(
    "words", [["context", "s", "Mira"], ["recall", "s", "Mira", "smile"], ["events", "s"], ["list"], ["show", "s"]]
)
def test_a_storys_text_cannot_drive_a_terminal_or_be_read_as_markup(say, words, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    say("add", "s", HOSTILE)
    say("set", "s", "--title", HOSTILE)
    shown = say(*words, terminals=["stdout"])
    assert r"[red]a[/blue] :smile: \x1b]0;title\x07 \x9b2J \u202e" in shown
    assert not any(control in shown for control in ("\x1b]", "\x07", "\x9b", "\u202e"))


@pytest.mark.usefixtures("ledger")
def test_json_keeps_text_exactly_even_on_a_terminal(data):
    assert data("add", "s", HOSTILE, terminals=["stdout"])["events"][0]["text"] == HOSTILE


def test_a_piped_table_is_not_wrapped(say):
    title = "word " * 30 + "end"
    say("new", title)
    assert title in say("list")


@pytest.mark.usefixtures("ledger")
@pytest.mark.parametrize("stdin", [b"caf\xe9", b"a" * 500_000], ids=["not UTF-8", "too long"])
def test_unusable_input_is_refused(run, stdin):
    assert run("add", "s", "-", stdin=stdin).status == 1


@pytest.mark.usefixtures("ledger")
@pytest.mark.parametrize("words", [["add", "s"], ["show"], ["import"], ["recall", "s", "Mira"], ["new", "--cast"]])
def test_an_argument_in_the_wrong_encoding_is_refused(run, words):
    outcome = run(*words, "caf\udce9", "--json")
    assert outcome.status
    assert json.loads(outcome.out)["error"]
