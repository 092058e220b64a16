import json
from pathlib import Path


def test_a_receipt_is_a_file_to_edit_approve_and_send(ledger, served, say, run, data):
    served.answers["perceive"] = "Any news today?"  # the stand-in takes any request with a <passage> for that
    assert "[user]" in say("rewrite", "prepare", "s", "news", "Keener.", "-o", "r.json")
    assert "not approved" in run("rewrite", "generate", "s", "r.json", "-o", "new.json").err
    receipt = json.loads(Path("r.json").read_text(encoding="utf-8"))
    Path("r.json").write_text(json.dumps(receipt | {"hidden": ["rain"]}), encoding="utf-8")
    assert "counting house" not in data("rewrite", "edit", "s", "r.json")["prompt"]["system"]
    say("rewrite", "approve", "s", "r.json")
    assert "already exists" in run("rewrite", "generate", "s", "r.json", "-o", "r.json").err
    assert "Any news{+ today+}?" in say("rewrite", "generate", "s", "r.json", "-o", "new.json")
    assert data("rewrite", "accept", "s", "new.json")["event"]["text"] == "Any news today?"


def test_a_file_that_is_no_receipt_is_refused(ledger, run):
    Path("r.json").write_text("{", encoding="utf-8")
    assert "not valid JSON" in run("rewrite", "approve", "s", "r.json").err
    assert "Cannot read" in run("rewrite", "approve", "s", "missing.json").err


def test_voices_are_listed_and_shown(ledger, say, data):
    assert "Mira" in say("voices", "s")
    assert "In all" in say("voices", "s", "Oren")
    assert data("voices", "s", "Oren")["fingerprint"]["questions"] == 1
