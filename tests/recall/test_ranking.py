import pytest

import storyken

CHATTER = [
    "The rain has not let up since noon.",
    "Someone should mend that shutter.",
    "I could eat a whole loaf.",
    "The mule threw a shoe on the bridge.",
    "Pass the salt, would you?",
    "My boots are soaked through.",
    "They say the harvest will be late.",
    "That candle is nearly out.",
]


def told(library, *events, cast=("Mira", "Oren")):
    """A story with these events set among small talk, all in front of everyone."""
    story = library.create_story(cast=cast, shared_history=True)
    talk = [{"speaker": cast[n % 2], "text": text} for n, text in enumerate(CHATTER)]
    story.add([*talk[:4], *({"text": e} if isinstance(e, str) else e for e in events), *talk[4:]])
    return story


@pytest.fixture(params=["default model", "keywords"])
def any_library(request, tmp_path):
    embedder = request.getfixturevalue("real_embedder") if request.param == "default model" else "none"
    with storyken.open(tmp_path, embedder=embedder) as library:
        yield library


@pytest.mark.parametrize("query", ["ledger", "Where is the ledger?", "who was hiding ledgers", "LEDGER chapel"])
def test_the_line_with_a_rare_word_comes_before_its_neighbours(any_library, query):
    story = told(any_library, "She hid the ledger under the chapel.")
    assert story.recall("Oren", query)[0].text == "She hid the ledger under the chapel."


def test_a_paraphrase_is_found_by_meaning(real_library):
    story = told(real_library, "The physician says her fever has broken.")
    found = story.recall("Oren", "Did the doctor bring news about the illness?")
    assert (found[0].text, found.method) == ("The physician says her fever has broken.", "word vectors")


def test_a_bare_answer_is_found_through_its_question(any_library):
    story = told(
        any_library,
        {"speaker": "Oren", "text": "What is the password for the north gate?"},
        {"speaker": "Mira", "text": "Juniper."},
    )
    assert "Juniper." in [hit.text for hit in story.recall("Oren", "password for the north gate", limit=2)]


@pytest.mark.parametrize("speaker", ["Mira", "Oren"])
def test_naming_a_speaker_prefers_their_lines(any_library, speaker):
    story = told(
        any_library,
        {"speaker": "Mira", "text": "I was born in Harrow."},
        *CHATTER[:4],
        {"speaker": "Oren", "text": "I was born in Skell."},
    )
    assert story.recall("Mira", f"Where was {speaker} born?")[0].speaker == speaker


def test_narration_about_someone_beats_their_own_unrelated_lines(any_library):
    story = told(any_library, "Mira leans on the bell with a spoon in her mouth.")
    assert "spoon" in story.recall("Oren", "Why does Mira keep that spoon between her teeth?")[0].text


@pytest.mark.parametrize(("asked", "dish"), [("in March", "eels"), ("at the lighthouse", "plums")])
def test_a_scenes_date_or_place_picks_among_like_lines(any_library, asked, dish):
    story = told(
        any_library,
        {"kind": "scene", "date": "3 March", "place": "The mill"},
        "For supper they had eels.",
        {"kind": "scene", "date": "9 June", "place": "The lighthouse"},
        "For supper they had plums.",
        {"kind": "scene", "date": "2 July", "place": "The inn"},
    )
    assert dish in story.recall("Mira", f"What was supper {asked}?")[0].text


def test_of_two_equal_lines_the_later_comes_first(any_library):
    story = any_library.create_story(cast=["Mira"])
    code = [{"kind": "scene"}, {"text": "The code is 4417."}, {"kind": "scene"}, {"text": "The code is 9021."}]
    story.add(code)
    found = story.recall("Mira", "code")
    assert {hit.text for hit in found} == {"The code is 4417.", "The code is 9021."}
    if found.method == "keywords":
        assert found[0].text == "The code is 9021."


def test_repeats_do_not_crowd_out_other_hits(any_library):
    forms = ["The bell rings at the abbey.", "The bell rings at the abbey!", "Oh, the bell rings at the abbey again."]
    story = told(any_library, "A cracked bell lay in the nettles.", *forms * 100, "The bell never rings at the abbey.")
    texts = [hit.text for hit in story.recall("Mira", "the bell rings at the abbey")]
    assert sum(text in forms for text in texts) == 1
    assert {"A cracked bell lay in the nettles.", "The bell never rings at the abbey."} <= set(texts)


def test_the_same_confession_from_two_people_is_two_hits(any_library):
    story = told(any_library, *({"speaker": name, "text": "I poisoned the well."} for name in ("Mira", "Oren")))
    assert {hit.speaker for hit in story.recall("Mira", "who poisoned the well", limit=2)} == {"Mira", "Oren"}


def test_a_whole_passage_can_be_the_query(any_library):
    story = told(any_library, "The astrolabe was pawned to a man in Tarn.")
    passage = (
        "She paced the length of the hall and back, counting flagstones, while the clerk went on about tariffs and "
        "tolls and the price of tallow. Outside a cart went by. She thought of her father's study, of the maps, "
        "and of the empty hook where the astrolabe used to hang before it was pawned, and she stopped listening."
    )
    assert "astrolabe" in story.recall("Mira", passage)[0].text


def test_the_end_of_a_very_long_message_is_found(real_library):
    long = " ".join(CHATTER * 12) + " At last she confessed that the physician had poisoned the duke."
    assert told(real_library, long).recall("Oren", "Did the doctor murder the nobleman?")[0].text == long


@pytest.mark.parametrize(
    ("lines", "query"),
    [
        (["账本藏在教堂的地板下面。", "今天的天气很好。", "我们明天去市场买东西。", "他在学堂教书。"], "账本在哪里？"),
        (["帳簿は礼拝堂の床下に隠してある。", "今日はいい天気ですね。", "明日は市場へ行きます。"], "帳簿はどこですか"),
        (["Я спрятала книгу под часовней.", "Сегодня хорошая погода.", "Завтра мы идём на рынок."], "Где книга?"),
        (["장부는 예배당 밑에 있다.", "오늘 날씨가 좋다.", "내일 시장에 간다."], "장부가 어디 있어?"),
        (["We met at the Café Zoë.", "It rained all day.", "The mule is lame."], "cafe zoe"),
    ],
)
def test_keywords_work_in_other_scripts(any_library, lines, query):
    story = told(any_library, *lines[1:], lines[0], *lines[1:])
    assert story.recall("Mira", query)[0].text == lines[0]


def test_an_english_model_says_when_it_cannot_read_the_query(real_library):
    found = told(real_library, "Я спрятала книгу под часовней.").recall("Mira", "Где книга?")
    assert found.method == "keywords"
    assert "multilingual" in found.warnings[0]


def test_keywords_find_nothing_when_no_word_is_shared(tmp_path):
    with storyken.open(tmp_path, embedder="none") as library:
        assert told(library).recall("Mira", "zeppelin").hits == []


@pytest.mark.parametrize("query", ["?", "the", "🙂", "[CLS] [SEP]", "x" * 5000, "\u200b", "' OR 1=1 --"])
def test_odd_queries_are_answered(any_library, query):
    found = told(any_library, query).recall("Mira", query, limit=3)
    assert len(found) <= 3
    assert [hit.score for hit in found] == sorted((hit.score for hit in found), reverse=True)


def test_a_hit_says_when_and_admits_doubt_after_an_absence(library):
    story = library.create_story(cast=["Mira", "Oren"])
    story.add(
        [
            {"kind": "scene", "place": "The mill", "date": "3 March", "present": ["Mira", "Oren"]},
            {"kind": "time", "text": "An hour later"},
            {"text": "The wheel stopped.", "present": ["Mira", "Oren"]},
            {"text": "Mira went on alone.", "present": ["Mira"]},
            {"text": "The heron flew off.", "present": ["Mira", "Oren"]},
        ]
    )
    assert story.recall("Oren", "wheel")[0].when == "The mill, 3 March; An hour later"
    assert story.recall("Oren", "heron")[0].when == "The mill, 3 March; An hour later, or later"
    assert story.recall("Mira", "heron")[0].when == "The mill, 3 March; An hour later"
