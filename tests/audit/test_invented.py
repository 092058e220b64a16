import pytest

from tests.audit.test_leaks import line, told

PROMISE = "I promise I'll take you to the coast in the spring."


def types(story, draft, character="Oren"):
    return [finding.type for finding in story.check(draft, character).findings]


@pytest.mark.parametrize(
    "draft",
    [
        "Remember when we stole the bishop's goose?",
        "As you told me yesterday, the bridge is washed out.",
        "The bridge is washed out, as you said.",
        "You gave your word that the debt would be paid.",
        "You and I used to poach salmon.",
        "Last time we played cards, you cheated.",
        "You promised to take me to the coast.",
    ],
)
def test_a_shared_past_that_never_happened_is_found(real_library, draft):
    (finding,) = told(real_library).check(f"It is cold. {draft}", "Oren").findings
    assert (finding.type, finding.character, finding.quote, finding.start) == ("invented_past", "Oren", draft, 12)


@pytest.mark.parametrize(
    "draft",
    [
        "When I was a boy I stole the bishop's goose.",
        "My sister and I were close. We sailed the coast together.",
        "Remember to lock the stable.",
        "If you promised to pay the smith, go now.",
        "You promised!",
        "You told me to see to the horses.",
    ],
)
def test_ones_own_life_and_what_did_happen_are_not(real_library, draft):
    assert not types(told(real_library), draft)


@pytest.mark.parametrize(
    "learn",
    [
        lambda story: story.add([line(PROMISE, "Oren")]),
        lambda story: story.memories.add(character="Oren", body="Mira swore that we would see the coast."),
        lambda story: story.characters.update("Oren", sheet="Mira once promised him a trip to the coast."),
        lambda story: story.entries.add(text="Mira owes Oren a journey to the coast."),
    ],
)
def test_any_source_in_the_viewpoint_bears_it_out(real_library, learn):
    story = told(real_library)
    learn(story)
    assert not types(story, "You promised to take me to the coast.")


def test_what_they_missed_is_a_leak_and_not_both(real_library):
    assert types(told(real_library, line(PROMISE, "Tamsin")), "You promised to take me to the coast.") == ["leak"]


def test_what_was_said_earlier_in_the_draft_bears_it_out(real_library):
    story, reply = told(real_library), '"You said the bridge was washed out," said Oren.'
    assert types(story, reply, None) == ["invented_past"]
    assert not types(story, f'"The bridge is washed out," said Mira.\n\n{reply}', None)


def test_it_is_found_in_a_story_with_no_events(library):
    assert types(library.create_story(cast=["Mira", "Oren"]), "Remember when we stole the goose?") == ["invented_past"]
