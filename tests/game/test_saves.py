import pytest

import storyken

MIRA, OREN = {"id": "mira", "name": "Mira"}, {"id": "oren", "name": "Oren"}


def known(library, npc, save="s"):
    return str(library.game.save(save).context(npc, "Well?"))


def headings(library):
    return [(event.place, event.date) for event in library.game.save("s").events() if event.kind == "scene"]


def test_a_rename_keeps_the_memory_and_the_bio(library):
    library.game.bios.add("mira", "Mira", "Keeps the ferry.")
    library.game.turn("s", MIRA, "Ash", "The key is under the mill.")
    queen = MIRA | {"name": "The Queen"}
    assert "mill" in library.game.turn("s", queen, "Bo", "Where is the key?").reply
    assert library.game.turn("s", queen, "Bo", "Who are you?").reply == "Keeps the ferry."
    assert library.game.bios.get("mira").name == "Mira"


def test_namesakes_and_awkward_ids_keep_their_own_memories(library):
    ids = ["guard", "Guard", "GUARD.", "reader", "Author", "narrator", ".", "..", "-", "Ash", "0123456789ab", "game"]
    library.game.bios.add("guard", "Guard", "Stands about.")
    for number, npc in enumerate(ids):
        library.game.turn("s", {"id": npc, "name": "Guard"}, "Guard", f"The password is swordfish{number}x.")
    for number, npc in enumerate(ids):
        turn = library.game.turn("s", {"id": npc, "name": "Guard"}, "Guard", "What is the password?")
        assert (turn.npc_id, turn.reply.count("swordfish"), f"swordfish{number}x" in turn.reply) == (npc, 1, True)
    assert library.game.turn("s", {"id": "guard", "name": "Guard"}, "Guard", "Who are you?").reply == "Stands about."


@pytest.mark.parametrize("save", ["..", "reader", "game", "a:b"])
def test_any_session_id_is_a_save(library, save):
    library.game.turn(save, MIRA, "Ash", "Hello.")
    assert len(library.game.save(save).events()) == 2


def test_a_story_that_is_no_save_is_left_alone(library):
    novel = library.create_story(id="novel", cast=["Mira"])
    with pytest.raises(storyken.InvalidInputError, match="not a save game"):
        library.game.turn("novel", MIRA, "Ash", "Hello.")
    assert not novel.events()


def test_a_witness_known_only_by_id_remembers_and_takes_a_later_bio(library):
    library.game.turn("s", MIRA, "Ash", "The key is under the mill.", witnesses=["oren", "oren", "mira"])
    library.game.bios.add("oren", "Oren", "Rows the ferry.")
    assert all(words in known(library, "oren") for words in ("You are Oren", "Rows the ferry.", "mill"))
    assert "mill" in library.game.turn("s", OREN | {"name": "Old Oren"}, "Ash", "Where is the key?").reply


def test_nobody_learns_where_another_talk_took_place(library):
    library.game.turn("s", MIRA, "Ash", "Hello.", context={"location": "Crypt", "time_of_day": "midnight"})
    library.game.turn("s", OREN, "Ash", "Hello.")
    library.game.event("s", "location_entered", "Ash goes in.", context={"location": "Brothel"})
    library.game.turn("s", OREN, "Ash", "Hello again.")
    assert "Crypt, midnight" in known(library, "mira")
    assert not any(word in known(library, "oren") for word in ("Crypt", "midnight", "Brothel"))


def test_a_scene_starts_when_the_place_the_time_or_the_company_is_new(library):
    inn = {"location": "Inn", "time_of_day": "noon"}
    for npc, context in [
        (MIRA, inn),
        (MIRA, inn),
        (MIRA, {"location": "Inn"}),
        (OREN, inn),
        (OREN, {"location": "Mill"}),
    ]:
        library.game.turn("s", npc, "Ash", "Hello.", context=context)
    assert headings(library) == [("Inn", "noon"), ("Inn", "noon"), ("Mill", None)]
    assert "<when>Mill</when>" in known(library, "oren")


def test_a_removed_bio_is_gone_from_a_save_that_renamed_its_npc(library):
    library.game.bios.add("mira", "Mira", "Keeps the ferry.")
    for name in ("The Queen", "The Exile"):
        library.game.turn("s", MIRA | {"name": name}, "Ash", "Hello.")
    library.game.bios.remove("mira")
    assert library.game.turn("s", MIRA | {"name": "The Exile"}, "Ash", "Who are you?").reply == "I am The Exile."
    assert b"ferry" not in library.game.save("s").export()


def test_a_removed_bio_or_fact_leaves_no_bytes(tmp_path):
    with storyken.open(tmp_path / "game", embedder=None) as library:
        game = library.game
        game.bios.add("mira", "Mira", "Grows quillwort.")
        game.facts.add("The password is zarzuela.", id="password", keys=["hello"])
        game.turn("s", MIRA | {"name": "The Queen"}, "Ash", "Hello, follow me.")
        assert "zarzuela" in repr(game.save("s").traces.get(game.save("s").traces.list().traces[0].id))
        game.turn("s", MIRA, "Ash", "Hello, follow me.")  # its trace is still to be written
        for remove, key, word in (
            (game.facts.remove, "password", b"zarzuela"),
            (game.bios.remove, "mira", b"quillwort"),
        ):
            remove(key)
            game.save("s").traces.list()
            assert not any(word in file.read_bytes() for file in (tmp_path / "game").iterdir() if file.is_file())
