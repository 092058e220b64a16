"""Which of several like passages are recalled, and how much room they get."""

from storyken.recall.tokens import estimate
from tests.viewpoints import line


def test_the_same_words_in_another_order_are_another_fact(library):
    story = library.create_story(cast=["Mira"])
    story.add([line("Mira", text="The miller owes the smith."), line("Mira", text="The smith owes the miller.")])
    assert len(story.recall("Mira", "smith miller")) == 2


def test_the_latest_copy_of_a_repeat_is_the_one_recalled(library):
    story = library.create_story(cast=["Mira"])
    story.add([line("Mira", id=f"e{n}", text="The gate is locked." if n % 4 == 0 else f"Rain {n}.") for n in range(9)])
    assert [hit.events for hit in story.recall("Mira", "gate locked") if "gate" in hit.text] == [["e8"]]


def test_moments_get_a_third_of_a_short_budget_among_long_messages(library):
    story = library.create_story(cast=["Mira"], player="Tam")
    texts = [" ".join(f"The ledger lists barge{n} cargo{n}x{m}." for m in range(60)) for n in range(30)]
    story.add([line(("Tam", "Mira")[n % 2], text=text) for n, text in enumerate(texts)])
    sections = {section.name: section.items for section in story.context("Mira", "The ledger?", 1_200).sections}
    assert sum(estimate(item.text) for item in sections["memories"]) >= 1_200 / 3
