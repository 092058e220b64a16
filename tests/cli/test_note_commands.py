import pytest

pytestmark = pytest.mark.usefixtures("ledger")


def test_a_summary_and_a_diary_need_no_model(say, data):
    assert data("notes", "regenerate", "s", "Mira")["by"] == "extracts"
    assert "I row." in say("notes", "edit", "s", "Mira", "I row.")
    assert "none yet" in say("notes", "clear", "s", "Mira")
    entry = data("notes", "add-entry", "s", "Mira", "A long day.")["id"]
    say("notes", "edit-entry", "s", "Mira", entry, "A short day.")
    assert "A short day." in say("notes", "diary", "s", "Mira", "--search", "short")
    say("notes", "remove-entry", "s", "Mira", entry)
    assert data("notes", "diary", "s", "Mira")["total"] == data("notes", "proposals", "s", "Mira")["total"] == 0
