import pytest

import storyken


@pytest.fixture
def story(minded):
    story = minded.create_story(cast=["Oren", {"name": "Mira", "traits": {"trust": -2}}], effort="balanced")
    story.add([{"speaker": ("Mira", "Oren")[n % 2], "text": f"The ferry makes crossing {n}."} for n in range(230)])
    return story


def test_the_dimensions_are_listed_with_each_step_in_words(library):
    traits = {trait.id: trait for trait in library.traits()}
    assert len(traits) == 48
    assert traits["trust"].steps[2:7:2] == ["very suspicious", "suspicious", ""]


def test_those_with_most_in_mind_come_first(story):
    assert [mind.name for mind in story.minds.list()] == ["Mira", "Oren"]
    story.minds.learn("Oren")
    assert [mind.name for mind in story.minds.list()] == ["Oren", "Mira"]


def test_an_estimate_counts_the_requests_that_learning_and_a_rebuild_then_make(story, model):
    first = story.minds.estimate()
    assert (first.cost, first.seconds, model.prompts) == (None, None, [])
    assert 0 < story.minds.estimate("Mira").requests < first.requests
    story.minds.learn()
    assert (len(model.prompts), story.minds.estimate().requests) == (first.requests, 0)
    assert model.asked("recap")

    again = story.minds.estimate(rebuild=True)
    assert again.seconds is not None
    assert story.minds.memories("Mira").total > 0
    story.minds.rebuild()
    assert len(model.prompts) == first.requests + again.requests
    with pytest.raises(storyken.InvalidInputError, match="everyone"):
        story.minds.estimate("Mira", rebuild=True)


def test_memories_are_searched_filtered_and_paged(library):
    story = library.create_example()

    def titles(*query, **filters):
        return [memory.title for memory in story.minds.memories("Isbet", *query, **filters).items]

    assert titles("TANK pints") == ["The measuring rod"]
    assert titles("followed") == titles(strength="fading") == ["Rain on Monday"]
    assert titles(kind="episode") == titles(kind="episode", order="oldest")[::-1]
    assert titles(order="important", limit=1, offset=1) == ["The measuring rod"]
    assert titles(origin="learned") == titles(status="dormant") == []
    story.rewind("inn")
    assert "The measuring rod" in titles(status="dormant")
    with pytest.raises(storyken.InvalidInputError, match="order"):
        titles(order="best")


def test_the_latest_passage_is_one_that_they_perceived(library):
    story = library.create_example()
    latest = story.minds.get("Isbet").latest
    assert latest.event == "air"
    story.memories.add(character="Isbet", kind="mood", body="I am calm.", evidence=[latest])
    assert story.minds.get("Isbet").mood.body == "I am calm."
