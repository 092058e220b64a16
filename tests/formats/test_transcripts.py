import textwrap

import pytest

from storyken import InvalidInputError, TooLargeError, limits


@pytest.fixture
def told(library):
    """A transcript's events, each as its speaker (or else its kind) and its text."""

    def told(text):
        story = library.story(library.import_data(text.encode()).story)
        return [(event.speaker or event.kind, event.text) for event in story.events()]

    return told


def test_speakers_become_the_cast_and_the_rest_is_narration(library):
    result = library.import_data(b"Rain fell.\nMira: Come in.\nOren: Thanks.\nHe sat.\n", name="drafts/The Inn.txt")
    assert (result.title, result.format, result.events) == ("The Inn", "transcript", 4)
    assert (result.cast, result.world) == (["Mira", "Oren"], None)
    assert result.warnings == []
    events = library.story(result.story).events()
    assert [event.kind for event in events] == ["narration", "line", "line", "narration"]
    assert [event.present for event in events] == [[], ["Mira", "Oren"], ["Mira", "Oren"], ["Mira", "Oren"]]
    assert {event.presence for event in events} == {"inferred"}


@pytest.mark.parametrize(
    "cue",
    [
        "Mira: ",
        "Mira:",
        "Mira : ",
        "Mira:\t",
        "Mira：",
        "MIRA: ",
        "  Mira: ",
        "**Mira:** ",
        "**Mira**: ",
        "__Mira:__ ",
        "*Mira*: ",
        "Mira:\n",
        "**Mira:**\n\n",
        "[12:03] Mira: ",
        "[2031-04-02 12:03:59] **Mira**: ",
        "12:03 PM Mira: ",
        "4/2/31, 12:03 - Mira: ",
    ],
)
def test_a_name_is_read_however_it_is_set(told, cue):
    assert told(f"{cue}Come in.\nOren: Thanks.") == [("Mira", "Come in."), ("Oren", "Thanks.")]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("DR. O'BRIEN", "Dr. O'Brien"),
        ("MIRA'S MOTHER", "Mira's Mother"),
        ("DUKE OF ASH", "Duke of Ash"),
        ("HENRY VIII", "Henry VIII"),
        ("R2-D2", "R2-D2"),
        ("Guard #2", "Guard #2"),
        ("2nd Guard", "2nd Guard"),
        ("Lena van Dijk", "Lena van Dijk"),
        ("МИРА", "Мира"),
        ("You", "You"),
        ("小明", "小明"),
    ],
)
def test_a_name_is_shown_in_a_sensible_case(told, written, shown):
    assert told(f"{written}: Halt.") == [(shown, "Halt.")]


def test_letter_case_does_not_split_a_character(library):
    assert library.import_data(b"MCKAY: One.\nMcKay: Two.\nmckay: Three.").cast == ["McKay"]


def test_chat_handles_and_plain_descriptions_can_speak(told):
    assert told("mira: hi\noren_7: hello") == [("mira", "hi"), ("oren_7", "hello")]
    assert [who for who, _ in told("Old man: Go.\nMira: Why?\nOld man: Go!")] == ["Old man", "Mira", "Old man"]


def test_a_doubtful_speaker_is_kept_as_narration_and_reported(library):
    result = library.import_data(b"Mira: Who is there?\nOld man: A friend.")
    assert result.cast == ["Mira"]
    assert "'Old man'" in result.warnings[0]


def test_an_aside_stays_with_the_words(told):
    assert told("Mira (to Oren): Run.\n**Oren** (aside): Never.") == [
        ("Mira", "(to Oren) Run."),
        ("Oren", "(aside) Never."),
    ]


def test_the_narrator_is_not_a_character(library, told):
    assert told("NARRATOR: Night fell.\nMira: At last.") == [("narration", "Night fell."), ("Mira", "At last.")]
    assert library.import_data(b"Narrator: Night fell.\nMira: At last.").cast == ["Mira"]


@pytest.mark.parametrize(
    "prose",
    [
        "She had one rule: never lie.",
        "One rule: never lie.",
        "Mira said: go home.",
        "https://example.com/map",
        "See https://example.com/map",
        "12:30 came and went.",
        "At 12:30 the bell rang.",
        "Note: the door is locked.",
        "P.S.: Burn this.",
        "Rule 2: Never lie.",
        "Release Date: May 2031",
        r"C:\stories\inn.txt",
        "Chapter 3 was the hardest.",
        "Part one, she thought, was easy.",
        "*Mira: a name he knew.*",
        "他低声说：走吧。",
        "彼女は言った：行こう。",
    ],
)
def test_a_look_alike_is_narration(told, prose):
    assert told(f"Mira: Hello.\n{prose}\nOren: Hello.")[1] == ("narration", prose)


@pytest.mark.parametrize(
    ("heading", "text"),
    [
        ("## The Inn ##", "The Inn"),
        ("Chapter 3", "Chapter 3"),
        ("CHAPTER TWENTY-ONE. The Inn", "CHAPTER TWENTY-ONE. The Inn"),
        ("**ACT I**", "ACT I"),
        ("Act II, Scene 1", "Act II, Scene 1"),
        ("Scene 2: The cellar", "Scene 2: The cellar"),
        ("INT. CELLAR - NIGHT", "INT. CELLAR - NIGHT"),
        ("=== The cellar ===", "The cellar"),
        ("第三章 地下室", "第三章 地下室"),
        ("---", ""),
        ("* * *", ""),
        ("***\n\n# The Inn\n---", "The Inn"),
    ],
)
def test_a_heading_starts_a_scene(told, heading, text):
    assert told(f"Mira: One.\n\n{heading}\n\nOren: Two.") == [("Mira", "One."), ("scene", text), ("Oren", "Two.")]


def test_a_new_scene_starts_with_nobody(library):
    story = library.story(library.import_data(b"Oren: Good night.\n---\nMira: The key is in the well.").story)
    assert "well" not in story.context("Oren").text


def test_where_blank_lines_part_messages_a_message_has_several_lines(told):
    assert told("Mira: One.\nTwo.\n\nThe fire sank.\n\nOren: Three.") == [
        ("Mira", "One.\nTwo."),
        ("narration", "The fire sank."),
        ("Oren", "Three."),
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Mira: One.\n\n    Two.\n\nOren: Three.", "One.\n\nTwo."),
        ("[9:00] Mira: One.\n\nTwo.\n[9:01] Oren: Three.", "One.\n\nTwo."),
        ('Mira: "One," she says.\n\n"Two."\n\nOren: Three.', '"One," she says.\n\n"Two."'),
    ],
)
def test_a_message_can_run_to_several_paragraphs(told, text, words):
    assert told(text) == [("Mira", words), ("Oren", "Three.")]


@pytest.mark.parametrize("width", [44, 51, 60, 72, 80])
def test_hard_wrapping_changes_nothing(told, width):
    paragraphs = [
        "Mira: I hid the ledger under the chapel floor before the bells rang. Nobody saw me go in, and nobody but "
        "Oren Vale knows that the crypt has a second door.",
        "The lamp guttered while she spoke. In all her years on the river she had kept to just one rule: never "
        "lie to a ferryman, whatever he may ask of you.",
        "Oren: Then we go tonight, before the tide turns and the watch changes at the north gate of the town.",
    ]
    assert told("\n\n".join(textwrap.fill(p, width) for p in paragraphs)) == told("\n\n".join(paragraphs))


def test_a_screenplay_needs_no_colons(told):
    assert told("INT. INN - NIGHT\n\nRain.\n\n    MIRA (V.O.)\n  Come in.\n\nCUT TO:") == [
        ("scene", "INT. INN - NIGHT"),
        ("narration", "Rain."),
        ("Mira", "(V.O.) Come in."),
        ("narration", "CUT TO:"),
    ]


def test_nothing_is_left_out_silently(library, told):
    assert ("narration", "Oren:") in told("Oren: Well?\nMira: Well.\nOren:")
    assert "timestamps" in library.import_data(b"[12:03] Mira: Hello.").warnings[0]
    assert "No speakers" in library.import_data(b"It rained all day.").warnings[0]


def test_an_overlong_passage_is_split_between_words(told):
    words = "river " * (limits.TEXT_CHARACTERS // 4)
    events = told(f"Mira: {words}")
    assert [who for who, _ in events] == ["Mira", "Mira"]
    assert " ".join(text for _, text in events) == words.strip()


def test_a_file_of_breaks_alone_is_refused(library):
    with pytest.raises(InvalidInputError, match="no events"):
        library.import_data(b"---\n")


def test_a_cast_of_thousands_is_refused(library):
    with pytest.raises(TooLargeError, match="1,001 people"):
        library.import_data("".join(f"Guard {n}: Here.\n" for n in range(1001)).encode())


def test_colour_codes_and_a_code_fence_are_not_part_of_the_story(told):
    assert told("```text\n\x1b[32mMira\x1b[0m:\u00a0Hello.\n```\n") == [("Mira", "Hello.")]
