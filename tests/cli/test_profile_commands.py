"""Profiles on the command line."""


def test_a_profile_is_made_assigned_changed_and_removed(say, data):
    say("profile", "add", "Gruff", "--prompt", "Be gruff.", "--voice", "onyx")
    say("profile", "assign", "Gruff", "mira", "bram")
    say("profile", "unassign", "bram")
    say("profile", "edit", "Gruff", "--voice", "", "--name", "Stern")
    assert "Stern" in say("profile", "default", "Stern")
    assert "Be gruff." in say("profile", "list")
    assert data("profile", "npcs")["items"] == [{"npc_id": "mira", "profile": "Stern"}]
    assert data("profile", "of", "mira")["voice"] is None
    say("profile", "remove", "Stern")
    assert data("profile", "list")["total"] == 0
