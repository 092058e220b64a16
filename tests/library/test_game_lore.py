import pytest

import storyken


def ids(listing):
    return [item.id for item in listing.items]


def meet(game, npc, save="s", name="Guard"):
    game.turn(save, {"id": npc, "name": name}, "Wren", "Good day.")


def known(game, npc, text, save="s"):
    return game.save(save).context(npc, text).text


def test_reading_and_failed_writes_add_nothing(library):
    game = library.game
    assert game.bios.list().total == game.facts.search("gate", known_to="a").total == game.saves().total == 0
    assert not game.facts.extend([])
    with pytest.raises(storyken.NotFoundError):
        game.facts.update("none", text="Hm.")
    with pytest.raises(storyken.InvalidInputError, match="twice"):
        game.facts.extend([{"id": "a", "text": "One."}, {"id": "a", "text": "Two."}])
    with pytest.raises(storyken.InvalidInputError, match="npc_id"):
        game.facts.extend([{"text": "A secret.", "npc_id": "a"}])
    assert library.worlds() == []


@pytest.mark.parametrize("npc", ["guard_7", "author", "."])
def test_a_fact_needs_no_bio_and_is_its_npcs_alone(library, npc):
    facts = library.game.facts
    facts.add("The password is heron.", npc=npc, id="own")
    facts.add("The password changes weekly.", id="all")
    facts.add("The password is really otter.", npc="other", id="theirs")
    assert sorted(ids(facts.search("password", known_to=npc))) == ["all", "own"]
    assert ids(facts.search("password", known_to="narrator")) == ids(facts.list(only_global=True)) == ["all"]
    assert ids(facts.list(npc=npc)) == ["own"]
    assert facts.update("own", text="It is wren.").npc == npc
    assert ids(facts.list(known_to="nobody")) == ["all"]
    facts.update("own", npc=None)
    assert ids(facts.list(known_to="nobody")) == ["own", "all"]


def test_edits_reach_every_save_at_once(library):
    game = library.game
    for save in "st":
        meet(game, "g1", save)
        meet(game, "g2", save)
    game.bios.add("g1", "Guard", "I collect spoons.")
    game.facts.add("The password is heron.", npc="g1", id="word")
    game.facts.update("word", text="The password is otter.")
    for save in "st":
        assert all(word in known(game, "g1", "The password?", save) for word in ("spoons", "otter"))
        assert not any(word in known(game, "g2", "The password?", save) for word in ("spoons", "otter"))
    game.facts.remove("word")
    game.bios.remove("g1")
    assert not any(word in known(game, "g1", "The password?") for word in ("spoons", "otter"))


def test_npcs_may_share_a_name_even_through_an_export(library, tmp_path, embedder):
    bios = library.game.bios
    bios.extend([{"id": id, "name": "Guard", "text": "I stand here."} for id in ("g1", "Guard")])
    bios.add("g3", "Hob", "I sit.")
    assert bios.update("g3", name="Guard").text == "I sit."
    assert bios.search("guard").total == 3
    library.game.facts.add("I am new.", npc="stranger")
    with storyken.open(tmp_path / "other", embedder=embedder) as other:
        other.import_data(library.game.world.export())
        assert (other.game.bios.list(), other.game.facts.list()) == (bios.list(), library.game.facts.list())


def test_a_batch_is_all_or_none_and_is_listed_in_pages(library, tmp_path):
    facts, file = library.game.facts, tmp_path / "facts.jsonl"
    facts.add("Mine.", id="f1")
    file.write_text("\n".join(f'{{"id": "f{n}", "text": "Fact {n}."}}' for n in range(3)))
    with pytest.raises(storyken.ConflictError):
        facts.load(file)
    assert len(facts.load(file, skip_existing=True)) == 2
    first = facts.list(limit=2)
    last = facts.list(limit=2, offset=first.next)
    assert (ids(first), ids(last), last.total, last.next) == (["f1", "f0"], ["f2"], 3, None)


def test_the_example_never_overwrites_an_edit(library):
    game = library.game
    assert len(game.add_example().bios) == 2
    game.bios.update("odile", text="Retired.")
    game.facts.update("example-market", text="Closed.")
    assert game.add_example() == storyken.ExampleAdded([], [])
    assert (game.bios.get("odile").text, game.facts.get("example-market").text) == ("Retired.", "Closed.")


def test_bazaar_finds_the_market(real_library):
    game = real_library.game
    game.add_example()
    assert ids(game.facts.search("bazaar", known_to="odile")) == ["example-market"]
    for save, text in enumerate(["bazaar", "Where is the bazaar?"]):
        assert "market" in game.turn(str(save), {"id": "odile", "name": "Odile"}, "Wren", text).reply
    game.facts.update("example-market", title=None, text="The market is by the east gate.")
    assert ids(game.facts.search("bazaar")) == ["example-market"]


def test_a_save_lists_who_has_appeared_in_it(library):
    game = library.game
    game.add_example()
    meet(game, "reader")
    game.event("s", "combat_started", "Wolves!", witnesses=["odile"])
    assert sorted(ids(game.npcs("s"))) == ["odile", "reader"]
    assert ids(game.npcs("s", "fenw")) == ["odile"]
    assert [(save.session_id, save.npcs) for save in game.saves().items] == [("s", ["reader"])]


@pytest.mark.parametrize("kind", ["world", "story"])
def test_any_setting_is_searched_as_one_character_knows_it(library, kind):
    holder = library.create_world("W") if kind == "world" else library.create_story("S")
    holder.characters.extend([{"id": "m", "name": "Mira", "aliases": ["Fox"], "sheet": "A smuggler."}, "Oren"])
    holder.entries.add("The ledger is under the chapel.", owner="Mira", id="e", keys=["accounts"])
    assert ids(holder.entries.search("ledger", known_to="Mira")) == ids(holder.entries.search("accounts")) == ["e"]
    assert holder.entries.search("ledger", known_to="Oren").total == 0
    assert ids(holder.characters.search("smuggler"))[0] == "m"
    assert not any(word in str(holder.characters.search(known_to="Oren")) for word in ("smuggler", "Fox"))
