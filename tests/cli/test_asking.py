import pytest

import storyken

pytestmark = pytest.mark.usefixtures("ledger")


def test_context_prints_exactly_the_text(say):
    say("add", "s", "[bold]:smile:[/bold] \x1b[31m\r\n" + "long " * 60)
    with storyken.open() as library:
        text = library.story("s").context("Oren", "Where is it?").text
    assert say("context", "ledger", "oren", "Where is it?") == text + "\n"
    assert "\x1b[31m" in text
    assert "chapel" not in text


def test_every_option_of_context_reaches_the_engine(data):
    with storyken.open() as library:
        wanted = library.story("s").context("Mira", "Rain?", 900, speaker="Oren", turns=0, moments=1, as_of="secret")
    options = ["--budget", 900, "--speaker", "Oren", "--turns", 0, "--moments", 1, "--as-of", "secret"]
    got = data("context", "s", "Mira", "-", *options, stdin=b"Rain?\n")
    assert (got["text"], got["messages"], got["budget"]) == (wanted.text, wanted.messages, 900)


def test_a_receipt_says_what_was_kept_out(say):
    included, kept_out = say("context", "s", "Oren", "--receipt").split("Kept out")
    assert "rain" in included
    assert "secret" in kept_out
    assert "<rules>" not in included


def test_recall_searches_only_what_was_witnessed(say, data):
    assert "Mira: The ledger is under the chapel." in say("recall", "s", "Mira", "the chapel")
    assert "chapel" not in say("recall", "s", "Oren", "the chapel")
    assert "chapel" not in say("recall", "s", "Mira", "the chapel", "--as-of", "rain")
    assert len(data("recall", "s", "Mira", "chapel rain", "--limit", 1)["hits"]) == 1


def test_recall_lists_the_entries_that_come_to_mind(say):
    say("entry", "add", "s", "Its roof leaks.", "--key", "chapel")
    assert "Its roof leaks." in say("recall", "s", "Oren", "the chapel")


def test_who_knows_names_the_knowers_and_the_rest(say, data):
    assert "Oren" in data("who-knows", "s", "It is under the chapel.")["does_not_know"]
    assert "Mira" in say("who-knows", "s", "It is under the chapel.").partition("Does not know")[0]
