import pytest


@pytest.fixture(
    params=[
        ["delete", "s"],
        ["purge", "s", "secret"],
        ["world", "delete", "Harbour"],
        ["character", "remove", "--world", "Harbour", "Tull"],
        ["entry", "remove", "--world", "Harbour", "gate"],
    ],
    ids=" ".join,
)
def erasing(request, say, ledger):
    say("world", "new", "Harbour", "--cast", "Tull")
    say("entry", "add", "--world", "Harbour", "Rusted shut.", "--id", "gate")
    return request.param


@pytest.fixture
def stored(run):
    return lambda: (run("events", "s"), run("world", "show", "Harbour"))


def test_nothing_is_erased_without_a_yes(run, erasing, stored):
    before = stored()
    piped = run(*erasing, stdin=b"y\n")
    assert (piped.status, "--yes" in piped.err) == (1, True)
    for answer in (b"n\n", b"\n", b""):
        declined = run(*erasing, stdin=answer, terminals=["stdin"])
        assert (declined.status, declined.out, "[y/N]" in declined.err) == (1, "", True)
    assert stored() == before


def test_a_yes_at_the_terminal_erases(data, erasing, stored):
    before = stored()
    data(*erasing, stdin=b"Y\n", terminals=["stdin"])
    assert stored() != before


def test_a_script_says_yes_beforehand(say, erasing, stored):
    before = stored()
    say(*erasing, "--yes")
    assert stored() != before


@pytest.mark.usefixtures("ledger")
def test_removing_from_a_story_does_not_ask_since_it_can_be_undone(say):
    say("entry", "add", "s", "Rusted shut.", "--id", "gate")
    say("entry", "remove", "s", "gate")
    say("undo", "s")
    assert "Rusted shut." in say("entry", "list", "s")
