"""Whose words are whose inside one narration, and the places that it names."""

import pytest

from storyken.knowledge.moment import Company, Earlier, Moment
from storyken.knowledge.people import People
from storyken.knowledge.placing.prose import from_narration
from storyken.knowledge.placing.quotes import attribute
from storyken.knowledge.quoting import quoted
from storyken.story.inferred import Placing
from storyken.story.world import Character

CAST = [Character(id="Mira", name="Mira", pronouns="she"), Character(id="Oren", name="Oren", pronouns="he")]


def moment(text):
    return Moment("narration", None, text, Company(), (), 0, People(CAST, None, str))


@pytest.mark.parametrize(
    ("text", "stretches"),
    [
        ("'It's the boys' room,' he said.", ["'It's the boys' room,'"]),
        ("“He said ‘no’ twice.”", ["“He said ‘no’ twice.”"]),
        ('"First,\nthen."', ['"First,\nthen."']),
        ('"One.\n\n"Two."', ['"One.', '"Two."']),
        ("'Tis the dogs' dinner, a 12\" bone.", []),
    ],
)
def test_quotes_are_told_from_apostrophes_and_may_run_on(text, stretches):
    assert [text[start:stop] for start, stop in quoted(text)] == stretches


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ('"Wait," said Mira, "not yet."', ["Mira", "Mira"]),
        ('"Wait," said Mira. Oren frowned. "Why?"', ["Mira", "Oren"]),
        ('"Wait." Mira held up a hand. "Listen."', ["Mira", "Mira"]),
        ('Mira looked at Oren. "Well?"', ["Mira"]),
        ('Mira sat. Oren stood. "Well?" she asked.', ["Mira"]),
        ('"Ready?" asked Mira.\n"No," said Oren.\n"Why not?"\n"My boots."', ["Mira", "Oren", "Mira", "Oren"]),
        ('Oren began, "It was dark.\n\n"Then it was light."', ["Oren", "Oren"]),
        ('Mira knocked. The porter shrugged. "Closed."', [None]),
        ('Mira called it a "shortcut" and went on.', []),
        ("Mira: Ready?\nWeather: rain\nOren: No.", ["Mira", "Oren"]),
    ],
)
def test_each_quote_goes_to_its_speaker(text, speakers):
    assert [span.by for span in attribute(moment(text))] == speakers


@pytest.mark.parametrize(
    ("texts", "place"),
    [
        (["It rained in Harrowgate.", "The road ran to Harrowgate.", "Nobody slept in Harrowgate."], "Harrowgate"),
        (["Mira ate at the Gilded Stag Inn."] * 3, "Gilded Stag Inn"),
        (["It rained in Harrowgate."] * 2, None),
        (["It rained in March."] * 3, None),
        (["Mira had no faith in Brannock."] * 3, None),
    ],
)
def test_a_named_place_that_keeps_appearing_joins_the_story(texts, place):
    past = [Earlier("narration", None, text, Placing(), Company(), given=False) for text in texts[:-1]]
    assert from_narration(moment(texts[-1])._replace(past=past), ()).place == place
