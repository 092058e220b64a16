import pytest

from storyken.audit.attributes import statements
from storyken.knowledge.people import People
from storyken.story.world import Character

PEOPLE = People(
    [
        Character(id="mira", name="Mira Vale", pronouns="she/her"),
        Character(id="oren", name="Oren", pronouns="he/him"),
        Character(id="tam", name="Tam", pronouns="he/him"),
    ],
    None,
    str,
)


def read(text, speaker=None, narrator=None):
    return [f"{s.subject} {s.attribute}: {s.value}" for s in statements(text, PEOPLE, speaker, narrator)]


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("Mira’s gray eyes narrowed.", "mira eye colour: grey"),
        ("Mira's eyes were a pale, watery blue.", "mira eye colour: blue"),
        ("Mira's eyes, green as glass, did not move.", "mira eye colour: green"),
        ("Oren could not meet Mira's steel-grey eyes.", "mira eye colour: steel-grey"),
        ("Oren looked at Mira. Her dark brown eyes were wet.", "mira eye colour: brown"),
        ("Oren turned to Tam, whose blue eyes were shut.", "tam eye colour: blue"),
        ("The green eyes of Mira followed him.", "mira eye colour: green"),
        ("Oren had brown eyes.", "oren eye colour: brown"),
        ("Oren watched her with cold blue eyes.", "oren eye colour: blue"),
        ("Mira pushed back her long auburn hair.", "mira hair colour: auburn"),
        ("Oren was a tall, red-haired man.", "oren hair colour: red"),
        ("Dark-haired Mira laughed.", "mira hair colour: dark"),
        ("Mira is a redhead.", "mira hair colour: red"),
        ("Tam stroked his black beard.", "tam beard colour: black"),
        ("Tam was left-handed.", "tam handedness: left"),
        ("Mira was thirty-four years old.", "mira age: 34"),
        ("Oren was a heavy man of about fifty.", "oren age: about 50"),
        ("Twelve-year-old Tam ran ahead.", "tam age: 12"),
        ("Tam touched the scar on his left cheek.", "tam scarred cheek: left"),
        ("Oren died that night.", "oren status: dead"),
        ("They found Oren dead in the mill.", "oren status: dead"),
        ("Tam killed Oren with a spade.", "oren status: dead"),
        ("Mira knelt by Oren. He was dead.", "oren status: dead"),
        ("After Oren's funeral it rained.", "oren status: dead"),
    ],
)
def test_a_plain_statement_is_read(text, stated):
    assert read(text) == [stated]


@pytest.mark.parametrize(
    "text",
    [
        "Mira's eyes were not blue.",
        "Were Mira's eyes blue?",
        "If Mira had blue eyes, he would know.",
        "Mira wished she had green eyes.",
        "Mira's eyes were like green glass.",
        "Mira's eyes were red from crying.",
        "Mira rubbed her red-rimmed eyes.",
        "Mira's eyes were dark with anger.",
        "Oren had a black eye.",
        "Oren nursed his black eye.",
        "Oren's hair was white with flour.",
        "Oren looked at the girl with green eyes.",
        "Oren met a blue-eyed sailor.",
        "Oren waited. The innkeeper scratched his red beard.",
        "Oren waited. Jasper scratched his red beard.",
        "Oren looked at Tam. His blue eyes were cold.",
        "Mira's mother had blue eyes.",
        "Mira tied her blue hair ribbon.",
        "Oren paid her a left-handed compliment.",
        "When Mira was ten years old, she ran away.",
        "Mira was ten minutes late.",
        "Oren was dead tired.",
        "Oren was dead to the world.",
        "Oren nearly died.",
        "Oren would have died without her.",
        "Is Oren dead?",
        "Oren is dead if he comes back.",
        "Mira wished Oren were dead.",
        "Mira thought Oren was dead.",
        "Oren died of embarrassment.",
        "Oren's horse died.",
        "Tam killed Oren's dog.",
        '"You\'re dead, Oren," said Tam.',
        '"I will see Oren dead," said Tam.',
        "Tam was plotting Oren's death.",
    ],
)
def test_what_is_not_stated_is_not_read(text):
    assert read(text) == []


def test_the_first_person_is_the_speaker_or_the_narrator():
    assert read("My eyes are green, and I'm nineteen.", "mira") == ["mira eye colour: green", "mira age: 19"]
    assert read("*She ties back her black hair.* Ready.", "mira") == ["mira hair colour: black"]
    assert read('I combed my red hair. "I am left-handed," said Oren.', narrator="tam") == [
        "tam hair colour: red",
        "oren handedness: left",
    ]


def test_a_statement_has_its_words_and_its_sentence():
    text = "It was late. Mira's Gray eyes closed. Nobody spoke."
    (found,) = statements(text, PEOPLE)
    assert (text[found.start : found.stop], found.quote) == ("Gray", "Mira's Gray eyes closed.")
