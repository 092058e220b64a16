import gzip
import subprocess
import sys

import pytest

from storyken import ConflictError, InvalidInputError, NotFoundError, TooLargeError, limits

FRENCH = "Zoé: Où est le café ? J’ai déjà cherché près de l’église.\nRené: À côté, derrière la forêt.\n"
RUSSIAN = "Мира: Книга спрятана под часовней, никому не говори.\nОрен: Хорошо, я буду молчать до утра.\n"
JAPANESE = "ミラ：帳簿は礼拝堂の下に隠してあります。\nオレン：わかりました。誰にも言いません。\n"


def told(library, result):
    return [(event.speaker, event.text) for event in library.story(result.story).events()]


@pytest.fixture
def file(tmp_path):
    def file(name, content):
        path = tmp_path / name
        path.write_bytes(content)
        return path

    return file


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((FRENCH, encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252")),
        (RUSSIAN, "cp1251"),
        (JAPANESE, "shift_jis"),
    ],
    ids=lambda value: value if value.isascii() else "",
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encoding_and_line_endings_change_nothing(library, text, encoding, ending):
    clean = told(library, library.import_data(text.encode()))
    assert len({speaker for speaker, _ in clean} - {None}) == 2
    assert told(library, library.import_data(text.replace("\n", ending).encode(encoding))) == clean


@pytest.mark.parametrize("words", ["é", "2+AGE-3 ~{<:Ky~}", '<meta charset="koi8-r"> é', "\x1b$B é"])
def test_utf8_is_never_misread(library, words):
    assert told(library, library.import_data(f"Mira: {words}".encode())) == [("Mira", words)]


def test_an_accent_is_read_however_late_it_comes(library):
    data = b"Mira: Wait." + b" " * 3_000_000 + "\nOren: Café.".encode()
    assert told(library, library.import_data(data))[-1] == ("Oren", "Café.")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (gzip.compress(b"Mira: Hello.", mtime=0), "not a text file"),
        (bytes(range(256)) * 4, "not a text file"),
        (FRENCH.encode() + b"\xc3", "cut short"),
        ("Mira: Hello.", "bytes"),
    ],
    ids=["nothing", "blank", "gzip", "noise", "cut", "str"],
)
def test_what_is_not_text_is_refused(library, data, cause):
    with pytest.raises(InvalidInputError, match=cause):
        library.import_data(data)


def test_a_path_that_cannot_be_read_says_why(library, tmp_path, file, monkeypatch):
    with pytest.raises(NotFoundError, match="no file"):
        library.import_file(tmp_path / "missing.txt")
    with pytest.raises(InvalidInputError, match="holds no chapters"):
        library.import_file(tmp_path)
    with pytest.raises(InvalidInputError, match="Cannot read"):
        library.import_file(file("a.txt", b"") / "b.txt")
    monkeypatch.setattr(limits, "FILE_BYTES", 5)
    with pytest.raises(TooLargeError, match="past the limit"):
        library.import_file(file("long.txt", b"Mira: Hello."))


def test_each_file_has_its_result_in_the_order_given(library, file):
    world = library.create_world("Vale", characters=["Mira"])
    paths = [file("inn.txt", b"Mira: Hello."), file("vale.json", world.export())]
    assert [(result.title, bool(result.story)) for result in library.import_files(paths)] == [
        ("inn", True),
        ("Vale", False),
    ]


@pytest.mark.parametrize("bad", [b'{"txet": "Hello."}', b'{"speaker": "@author", "text": "Hello."}'])
def test_one_bad_file_stops_them_all(library, file, bad):
    with pytest.raises(InvalidInputError, match=r"bad\.jsonl"):
        library.import_files([file("good.txt", b"Mira: Hello."), file("bad.jsonl", bad)])
    assert library.stories() == []


def test_files_are_appended_to_a_story_all_or_none(library, file):
    story = library.create_story("Inn", cast=["Luc Moreau", "Mira"])
    story.add({"id": "a", "text": "Rain."})
    good = file("one.txt", b"LUC: Hello.\nBram: Evening.")
    with pytest.raises(ConflictError):
        library.import_files([good, file("two.jsonl", b'{"id": "a", "text": "Snow."}')], into=story)
    assert len(story.events()) == 1

    result = library.import_file(good, into="Inn", player="Bram")
    assert (result.story, result.events, story.info().player) == (story.id, 2, "Bram")
    assert [event.speaker for event in story.events()] == [None, "Luc Moreau", "Bram"]


def test_an_export_cannot_be_appended(library):
    story = library.create_story()
    with pytest.raises(InvalidInputError, match="history of its own"):
        library.import_data(story.export(), into=story)


def test_title_and_player_are_set_and_progress_is_reported(library):
    steps = []
    result = library.import_data(
        b"Mira: Hello.\nOren: Evening.", title="Inn", player="oren", progress=lambda *step: steps.append(step)
    )
    info = library.story(result.story).info()
    assert (info.title, info.player, result.warnings, steps[-1]) == ("Inn", "Oren", [], (2, 2))
    assert "not named in the file" in library.import_data(b"Mira: Hello.", player="Orn").warnings[0]


def test_opening_a_library_does_not_load_the_readers(tmp_path):
    program = "import sys, storyken; storyken.open(sys.argv[1]).close(); sys.exit('chardet' in sys.modules)"
    subprocess.run([sys.executable, "-c", program, tmp_path / "cold"], check=True)
