import pytest

import storyken

SECRET = "deaf"


def check(played):
    assert SECRET in played["witness"]["context"]["text"]
    assert SECRET in played["witness"]["recall"]["hits"][0]["text"]
    assert "<gap>" in played["absentee"]["context"]["text"]
    assert SECRET not in str([played["absentee"], played["witness_after"]])


def test_only_the_witness_holds_the_secret_and_only_until_the_rewind(data):
    check(data("demo"))


@pytest.mark.usefixtures("real_embedder")
def test_the_same_holds_with_the_default_model(data, monkeypatch):
    monkeypatch.delenv("STORYKEN_EMBEDDER")
    played = data("demo")
    check(played)
    assert played["witness"]["recall"]["method"] != "keywords"


@pytest.mark.usefixtures("broken_embedder")
def test_with_no_model_it_says_that_recall_is_by_keywords(run):
    outcome = run("demo")
    assert (outcome.status, outcome.err.count("warning")) == (0, 1)
    assert "Recall was by keywords alone" in outcome.out


def test_the_users_data_is_never_touched(say, tmp_path, monkeypatch):
    monkeypatch.setenv("STORYKEN_DATABASE_URL", f"sqlite:///{tmp_path}/mine.db")
    say("demo")
    assert list(tmp_path.iterdir()) == []
    with storyken.open() as library:
        assert library.stories() == []


@pytest.mark.parametrize(("width", "side_by_side"), [(50, False), (80, True), (120, True)])
def test_the_contexts_fit_the_terminal(say, monkeypatch, width, side_by_side):
    monkeypatch.setenv("COLUMNS", str(width))
    lines = say("demo").splitlines()
    assert max(map(len, lines)) <= width
    assert not any("…" in line for line in lines)
    assert any("Nilu's context" in line and "Osgood's context" in line for line in lines) == side_by_side


def test_the_columns_hold_the_real_contexts_word_for_word(say, data):
    played = data("demo")
    panel = say("demo").partition("├")[2].partition("╰")[0]
    rows = [line.split("│") for line in panel.splitlines()[1:]]
    for column, who in enumerate(["witness", "absentee"], 1):
        assert " ".join(row[column][1:] for row in rows).split() == played[who]["context"]["text"].split()
