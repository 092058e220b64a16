import copy
import re
import subprocess
import sys
from pathlib import Path

from storyken.server.reference import markdown, page
from storyken.server.reference.openapi import spec
from storyken.server.routes import ROUTES
from storyken.server.routes.memories import MemoryChanges
from storyken.server.routes.parts import CharacterChanges, EntryChanges
from storyken.story.memory import Memory
from storyken.story.world import Character, Entry


def test_the_docs_match_the_routes():
    kept = (Path(__file__).parents[2] / "docs" / "http-routes.md").read_text(encoding="utf-8")
    assert kept == markdown.render(spec()), "Run: uv run python -m storyken.server.reference > docs/http-routes.md"


def test_the_spec_describes_every_route_and_its_need_of_a_token(call):
    served = call("GET", "/openapi.json")
    operations = [operation for methods in served["paths"].values() for operation in methods.values()]
    assert len({operation["operationId"] for operation in operations}) == len(ROUTES)
    assert all(operation["summary"] for operation in operations)
    assert [o["operationId"] for o in operations if o.get("security") != [{"bearer": []}]] == ["health"]
    assert served["components"]["securitySchemes"]["bearer"]["scheme"] == "bearer"


def test_the_spec_offers_no_default_that_would_make_a_secret_public():
    assert "default" not in spec()["components"]["schemas"]["Entry"]["properties"]["known_by"]


def test_every_field_of_a_character_an_entry_or_a_memory_can_be_changed():
    assert CharacterChanges.model_fields.keys() == Character.model_fields.keys()
    assert EntryChanges.model_fields.keys() == Entry.model_fields.keys()
    assert MemoryChanges.model_fields.keys() == Memory.model_fields.keys() - {"id", "character", "basis"}


def test_the_page_needs_nothing_from_outside_and_gives_nothing_away(stranger, token):
    reply = stranger.get("/", params={"token": token})
    assert reply.headers["content-security-policy"].startswith("default-src 'none'")
    assert (reply.headers["referrer-policy"], reply.headers["cache-control"]) == ("no-referrer", "no-store")
    assert not any(words in reply.text for words in (token, "//", "<script", "src="))
    anchors = re.findall(r' id="([^"]*)"', reply.text)
    assert len(anchors) == len(set(anchors))
    assert set(re.findall(r'href="([^"]*)"', reply.text)) <= {f"#{anchor}" for anchor in anchors}


def test_the_page_escapes_what_the_spec_says():
    odd = copy.deepcopy(spec())
    odd["info"]["title"] = odd["tags"][0]["name"] = odd["paths"]["/health"]["get"]["summary"] = '"><b>`<b>`'
    assert "<b>" not in page.render(odd)


def test_starting_the_server_does_not_wait_for_the_spec():
    check = "import sys, storyken.server; sys.exit('fastapi' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
