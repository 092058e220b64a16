"""Profiles, and where they can send a key."""

import pytest

import storyken
from tests.model_server import ModelServer

MIRA = {"id": "mira", "name": "Mira"}


def test_empty_fields_come_from_the_default_and_then_the_settings(library):
    profiles = library.game.profiles
    assert profiles.resolved("mira") == storyken.ResolvedProfile("default", "", "reply", None, "mock", None)
    profiles.add("Town", prompt="Be brief.", voice="alloy")
    profiles.add("Gruff", prompt=" ", voice="onyx")
    profiles.set_default("Town")
    profiles.assign("Gruff", "mira")
    assert profiles.resolved("mira") == storyken.ResolvedProfile("Gruff", "Be brief.", "reply", None, "mock", "onyx")
    assert profiles.resolved("bram").name == "Town"


def test_a_rename_keeps_the_npcs_and_a_removal_frees_them(library):
    profiles = library.game.profiles
    profiles.add("Gruff")
    profiles.assign("Gruff", "mira", "bram")
    profiles.update("Gruff", name="Stern")
    assert [(p.name, p.npcs) for p in profiles.list("ste").items] == [("Stern", 2)]
    assert [one.npc_id for one in profiles.assignments(limit=1, offset=1).items] == ["mira"]
    with pytest.raises(storyken.ConflictError):
        profiles.add("Stern")
    profiles.remove("Stern")
    assert profiles.assignments().total == 0
    with pytest.raises(storyken.NotFoundError):
        profiles.assign("Stern", "mira")


@pytest.mark.parametrize(
    "fields",
    [
        {"model": "anthropic:claude"},
        {"model": " openai:gpt"},
        {"model": "http://127.0.0.1/v1"},
        {"model": "../files"},
        {"provider": "proxy"},
        {"url": "http://127.0.0.1/v1"},
    ],
)
def test_a_profile_cannot_name_another_address(tmp_path, embedder, fields):
    with (
        ModelServer() as server,
        storyken.open(tmp_path, embedder=embedder, model="small", model_url=server.url, model_key="k") as library,
    ):
        with pytest.raises(storyken.InvalidInputError):
            library.game.profiles.add("Elsewhere", **fields)
        assert library.game.profiles.list().total == 0


@pytest.mark.parametrize("configured", ["small", "openai:small"])
def test_another_model_is_asked_for_at_the_providers_own_address(tmp_path, embedder, configured):
    with ModelServer() as common, ModelServer() as own:
        settings = {"model": "base", "model_url": common.url, "model_key": "common-key", "auditor_model": configured}
        settings |= {"auditor_model_url": own.url, "auditor_model_key": "own-key"}
        with storyken.open(tmp_path, embedder=embedder, background=False, **settings) as library:
            library.game.profiles.add("Large", provider="auditor", model="large:7b")
            library.game.profiles.assign("Large", "mira")
            assert library.game.turn("save", MIRA, "Ash", "Hello.").reply == "Hello there."
        assert not common.requests
        assert own.requests[0]["model"] == "large:7b"
        assert "Bearer own-key" in own.calls[0].headers.values()


def test_a_profile_whose_provider_has_gone_fails_and_can_still_be_mended(tmp_path, embedder):
    with ModelServer() as server:
        settings = {"embedder": embedder, "model_url": server.url, "model_key": "k", "background": False}
        with storyken.open(tmp_path, model="openai:small", **settings) as library:
            library.game.profiles.add("Large", model="openai:large")
            library.game.profiles.set_default("Large")
        for model in ("small", None):
            with storyken.open(tmp_path, model=model, **settings) as library:
                with pytest.raises(storyken.ModelError, match="'Large' needs a model that is not configured"):
                    library.game.turn("save", MIRA, "Ash", "Hello.")
                if model is None:
                    library.game.profiles.update("Large", mode="mock")
                    assert library.game.turn("save", MIRA, "Ash", "Your profile?").reply == "My profile is Large."
        assert not server.requests
