import json
import zlib

import pytest

import storyken
from tests.formats.tavern import book, card, chunk, encoded, imported, known, png, zipped

CARD = card(nickname="Red", scenario="A debt is due.", mes_example="<START> Hi", creator_notes="Enjoy")
SECRET = {"key": ["ledger"], "content": "The ledger is forged."}
EMBEDDED = {"name": "Town", "entries": [{"id": 0, "keys": ["ledger"], "content": "The ledger is forged."}]}


@pytest.fixture
def story(library):
    return library.story(library.import_data(b"Mira: Hello.\nOren: Hello.\nPell: Hello.").story)


def knowers(story, words="forged", message="The ledger?"):
    return [name for name in ("Mira", "Oren", "Pell") if words in known(story, name, message)]


@pytest.mark.parametrize(
    "data",
    [
        json.dumps(CARD).encode(),
        json.dumps(CARD["data"]).encode("utf-16"),
        png(chunk(b"tEXt", b"ccv3\0" + encoded(CARD)), chunk(b"tEXt", b"chara\0" + encoded(card("Old")))),
        png(chunk(b"zTXt", b"chara\0\0" + zlib.compress(encoded(CARD)))),
        png(chunk(b"iTXt", b"chara\0\0\0\0\0" + encoded(CARD))),
        zipped("card.json", json.dumps(CARD)),
        b"\xff\xd8\xff\xe0" + zipped("card.json", json.dumps(CARD)),
    ],
    ids=["v2", "v1", "png", "zTXt", "iTXt", "charx", "charx-jpeg"],
)
def test_a_card_in_any_wrapping_makes_the_same_world(library, data):
    result = library.import_data(data, player="Wren")
    world = library.world(result.world)
    [mira], [scenario] = world.characters, world.entries
    assert (result.format, mira.name, mira.aliases) == ("card", "Mira", ("Red",))
    assert {(p.text, p.known_by) for p in mira.sheet.values()} == {("Mira owes Wren a horse.", "owner")}
    assert (scenario.owner, scenario.known_by) == (mira.id, "owner")
    assert result.ignored == ["Mira: mes_example, creator_notes"]


def test_importing_again_updates_a_world_and_duplicates_nothing(library, tmp_path):
    imported(library, tmp_path, {"Mira.json": CARD, "Town.json": book(SECRET, {"key": ["x"], "content": "Old."})})
    [result] = imported(library, tmp_path, {"Town.json": book({**SECRET, "content": "It is honest."})})
    assert len(library.worlds()) == 1
    assert [e.text for e in library.world(result.world).entries] == ["A debt is due.", "It is honest."]


def test_an_embedded_book_is_its_owners(library, story, tmp_path):
    imported(library, tmp_path, {"Mira.json": card(character_book=EMBEDDED)}, into=story)
    assert knowers(story) == ["Mira"]
    assert len(story.characters) == 3


@pytest.mark.parametrize("batches", [["cb"], ["c", "b"], ["b", "c"], ["cb", "b", "c"]])
def test_the_standalone_book_decides_over_the_embedded_one(library, story, tmp_path, batches):
    files = {"c": card(character_book=EMBEDDED), "b": book({**SECRET, "characterFilter": {"names": ["Oren"]}})}
    for batch in batches:
        imported(library, tmp_path, {f"{key}.json": files[key] for key in batch}, into=story)
    assert (knowers(story), len(story.entries)) == (["Oren"], 1)


@pytest.mark.parametrize(
    ("only", "expected"),
    [
        ({"names": []}, ["Mira", "Oren", "Pell"]),
        ({"names": ["Oren"], "isExclude": True}, ["Mira", "Pell"]),
        ({"names": ["Stranger"]}, []),
        ({"tags": ["7"]}, []),
        ({"tags": ["7"], "isExclude": True}, []),
    ],
)
def test_character_filters_fail_closed(library, story, tmp_path, only, expected):
    imported(library, tmp_path, {"Town.json": book({**SECRET, "characterFilter": only})}, into=story)
    assert knowers(story) == expected


@pytest.mark.parametrize(
    ("settings", "hit", "miss"),
    [
        ({}, "The LEDGER!", "ledgers"),
        ({"matchWholeWords": False}, "ledgers", "ledge"),
        ({"caseSensitive": True}, "ledger", "Ledger"),
        ({"key": ["帳簿"]}, "その帳簿は", "帳"),
        ({"key": [r"/led+gers?\b/i"]}, "LEDDGERS", "ledgery"),
        ({"keysecondary": ["red", "old"]}, "old ledger", "ledger"),
        ({"keysecondary": ["red", "old"], "selectiveLogic": 1}, "old ledger", "old red ledger"),
        ({"keysecondary": ["red", "old"], "selectiveLogic": 2}, "ledger", "old ledger"),
        ({"keysecondary": ["red", "old"], "selectiveLogic": 3}, "old red ledger", "old ledger"),
        ({"keysecondary": ["red"], "selective": False}, "ledger", "red"),
    ],
)
def test_keys_match_as_the_lorebook_says(library, story, tmp_path, settings, hit, miss):
    imported(library, tmp_path, {"Town.json": book(SECRET | settings)}, into=story)
    assert ("forged" in known(story, "Mira", hit), "forged" in known(story, "Mira", miss)) == (True, False)


def test_entries_come_by_order_and_what_is_left_out_is_reported(library, story, tmp_path):
    first = {"key": ["ledger"], "content": "It is red.", "order": 200, "sticky": 3}
    entries = SECRET, first, {**SECRET, "disable": True}, {"content": "A divider."}, {"content": "Fog.", "constant": 1}
    [result] = imported(library, tmp_path, {"Town.json": book(*entries)}, into=story)
    text = known(story, "Mira", "ledger")
    assert text.index("Fog.") < text.index("It is red.") < text.index("forged")
    assert result.ignored == ["Town: sticky, disabled entries, entries that nothing calls up"]


def test_a_plain_entrys_key_is_never_a_pattern(story):
    story.entries.add("The ledger is forged.", keys=["/a.c/"])
    assert knowers(story, message="abc") == []


def test_hostile_patterns_neither_hang_nor_stop_other_keys(library, story, tmp_path):
    costly = ["/((a{999}){999}){999}/", "/" + "(" * 50 + "a" + ")+" * 50 + "/", "/(?R)/", "/[/"]
    slow = [f"/(a|aa)+b{{0,{n}}}$/" for n in range(100)]
    [result] = imported(
        library, tmp_path, {"T.json": book({"key": costly + slow, "content": "No."}, SECRET)}, into=story
    )
    assert result.ignored[0].count("invalid or costly") == len(costly)
    assert "forged" in known(story, "Mira", "a" * 200 + " ledger!")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: png(), "no character card"),
        (lambda: png(chunk(b"tEXt", b"chara\0" + encoded(CARD)))[:-40], "cut short"),
        (lambda: png(chunk(b"zTXt", b"chara\0\0" + zlib.compress(b"A" * 2**26, 1))), "past the limit"),
        (lambda: png(chunk(b"tEXt", b"") * 100_001), "chunks"),
        (lambda: png(chunk(b"tEXt", b"chara\0" + encoded([1]))), "neither a character card"),
        (lambda: zipped("card.json", b" " * (2**25 + 1)), "unpacks to more"),
        (lambda: zipped("card.json", b"[" + b"[]," * 2**21), "values"),
        (lambda: zipped("card.json", b"[" * 200_000), "nested too deeply"),
        (lambda: json.dumps(card(name=None)).encode(), "name"),
        (lambda: json.dumps(book({**SECRET, "characterFilter": "Mira"})).encode(), "characterFilter"),
    ],
)
def test_hostile_and_damaged_files_are_refused(library, make, cause):
    with pytest.raises(storyken.StorykenError, match=cause):
        library.import_data(make())
    assert not library.worlds()
