import itertools
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

import storyken
from storyken.mind.personality import directions
from storyken.mind.personality.model import situations
from storyken.mind.personality.psyche import Psyche, mechanisms
from storyken.recall import words
from storyken.recall.encoder import KEYWORDS, Encoder
from storyken.recall.index import Index
from storyken.recall.query import after, ask
from storyken.story.columns import Numbering
from storyken.story.fields import checked
from storyken.story.traits import TraitChanges, Traits, describe, dimensions

SNUB = "Tom ignores your wave and walks off with the others."
PRAISE = "Well done, that was impressive work."
THREAT = "Last warning. Pay up or I'll cut your throat."
SCENERY = (
    "The road bent east after the ford and climbed through birch and bracken. Now and then a farm showed between the "
    "trees, with smoke going straight up from the chimney. Around noon we stopped to fill the flasks. "
)
ANXIOUS, AVOIDANT = {"attachment_anxiety": 2}, {"attachment_avoidance": 2}


class SentencesOnly:
    name = "sentences"

    def __init__(self, embedder):
        self._embedder = embedder

    def embed(self, texts):
        return [storyken.Embedding(each.parts) for each in self._embedder.embed(texts)]


class Stage:
    def __init__(self, encoder):
        self.encoder, self.psyche = encoder, Psyche(encoder)

    def stirred(self, traits, message, earlier=(), limit=3):
        index = Index(Numbering(), self.encoder, SimpleNamespace(summaries=lambda *_: {}, save=lambda *_: None))
        numbers = index.texts.numbers(earlier)
        index.include(np.array(numbers, np.intp))
        return self.psyche.stirred(traits, after(ask(message, self.encoder), numbers, index), limit)

    def ids(self, *arguments, **options):
        return [each.mechanism.id for each in self.stirred(*arguments, **options)]


@pytest.fixture(scope="module", params=["word vectors", "sentence vectors", "keywords"])
def stage(request):
    if request.param == "keywords":
        return Stage(KEYWORDS)
    embedder = request.getfixturevalue("real_embedder")
    return Stage(Encoder(embedder if request.param == "word vectors" else SentencesOnly(embedder)))


def test_trait_names_are_read_loosely_and_zeros_are_dropped():
    given = {"Attachment Anxiety": 2, "need-for-control": -1.5, "trust": 0}
    assert checked(Traits, given, "traits") == {"attachment_anxiety": 2, "need_for_control": -1.5}
    assert checked(TraitChanges, given, "traits")["trust"] == 0


@pytest.mark.parametrize(("name", "nearest"), [("nuroticism", "neuroticism"), ("timid", "courage")])
def test_an_unknown_trait_is_refused_with_the_nearest(name, nearest):
    with pytest.raises(storyken.InvalidInputError, match=nearest):
        checked(Traits, {name: 1}, "traits")


@pytest.mark.parametrize("distance", [3.1, -4, float("nan"), float("inf"), "very", None])
def test_a_trait_is_a_number_within_three_of_average(distance):
    with pytest.raises(storyken.InvalidInputError):
        checked(Traits, {"trust": distance}, "traits")


def test_traits_are_described_strongest_first():
    assert describe({}) == describe({"trust": 0}) == ""
    assert describe({"courage": -1}) == "You are timid."
    assert describe({"trust": -0.5, "vanity": 2, "courage": 3}) == (
        "You are extremely brave, very vain, and a little suspicious."
    )


def test_the_model_has_its_promised_size():
    regions = Counter(each.region for each in mechanisms())
    assert len(dimensions()) >= 41
    assert len(regions) == 12
    assert min(regions.values()) >= 25


@pytest.mark.parametrize("field", ["id", "name", "trigger", "shows"])
def test_no_two_mechanisms_share_a_field(field):
    assert len({getattr(each, field) for each in mechanisms()}) == len(mechanisms())


def test_mechanisms_are_not_filled_from_a_template():
    terms = [set(words.read(each.shows)[0]) for each in mechanisms()]
    assert max(len(a & b) / len(a | b) for a, b in itertools.combinations(terms, 2)) < 0.4
    openings = Counter(tuple(each.shows.split()[:2]) for each in mechanisms())
    assert max(openings.values()) < len(mechanisms()) / 20


def test_no_two_mechanisms_mean_the_same(real_embedder):
    embeddings = real_embedder.embed([f"{each.trigger} {each.shows}" for each in mechanisms()])
    vectors = directions.unit(np.array([each.parts[0] for each in embeddings]))
    assert np.triu(vectors @ vectors.T, 1).max() < 0.8


def test_mechanisms_name_only_what_exists():
    known = {each.id for each in situations()}
    for each in mechanisms():
        assert set() < each.dimensions.keys() <= dimensions().keys(), each.id
        assert all(0 < abs(weight) <= 1 for weight in each.dimensions.values()), each.id
        assert set() < set(each.situations) <= known, each.id


def test_both_ends_of_every_dimension_strengthen_several_mechanisms():
    ends = Counter((key, weight > 0) for each in mechanisms() for key, weight in each.dimensions.items())
    assert [end for end in itertools.product(dimensions(), (False, True)) if ends[end] < 3] == []


def test_every_situation_has_a_common_response_and_several_others():
    for situation in situations():
        spread = [each.found_in for each in mechanisms() if situation.id in each.situations]
        assert "most" in spread, situation.id
        assert len(spread) >= 5, situation.id


def test_a_cue_is_one_term_or_two():
    for phrase in (phrase for each in situations() for phrase in each.cues + each.hints):
        assert len(words.read(phrase)[0]) == (2 if " " in phrase else 1), phrase


def test_the_shipped_directions_are_those_of_the_examples(real_embedder):
    encoder = Encoder(real_embedder)
    shipped = directions.shipped(encoder)
    assert shipped is not None, "run benchmarks/situations.py --write"
    # Processors round a quantized model differently.
    assert (directions.unit(shipped.T) * directions.unit(directions.measured(encoder).T)).sum(axis=1).min() > 0.97


def test_an_anxious_and_an_avoidant_character_take_a_snub_differently(stage):
    anxious, avoidant = stage.ids(ANXIOUS, SNUB), stage.ids(AVOIDANT, SNUB)
    assert "protest_behaviour" in anxious
    assert avoidant[0] == "deactivation"
    assert set(anxious).isdisjoint(avoidant)


def test_one_character_takes_a_snub_a_compliment_and_a_threat_differently(stage):
    chosen = [stage.ids(ANXIOUS, line) for line in (SNUB, PRAISE, THREAT)]
    assert all(chosen)
    assert max(Counter(itertools.chain(*chosen)).values()) == 1


@pytest.mark.parametrize("line", [SNUB, PRAISE, THREAT])
def test_an_average_character_does_what_most_people_do(stage, line):
    assert {each.mechanism.found_in for each in stage.stirred({}, line)} == {"most"}


@pytest.mark.parametrize("line", ["", "...", "Pass the salt, please.", "Я тебя люблю", SCENERY])
def test_a_bland_or_unreadable_moment_stirs_nothing(stage, line):
    assert stage.ids(ANXIOUS, line) == []


def test_the_last_passage_counts_when_there_is_no_message(stage):
    assert "deactivation" in stage.ids(AVOIDANT, "", [SNUB, SCENERY])


def test_the_message_outweighs_what_came_before(stage):
    assert stage.stirred({}, PRAISE, [THREAT])[0].why.startswith("praise")


def test_the_point_of_a_long_post_is_found(stage):
    assert stage.stirred({}, SCENERY + THREAT)[0].why.startswith("a threat")


def test_a_denied_cue_does_not_count():
    stage = Stage(KEYWORDS)
    assert stage.ids({}, "I am furious.")
    assert not stage.ids({}, "I am not furious.")


def test_the_receipt_names_the_situation_and_the_trait(stage):
    assert stage.stirred(AVOIDANT, SNUB)[0].why == "being ignored; very wary of closeness"


def test_the_limit_is_kept_and_the_order_of_traits_does_not_matter(stage):
    traits = dict.fromkeys(dimensions(), 1.5)
    assert [len(stage.ids(traits, SNUB, limit=limit)) for limit in (0, 1)] == [0, 1]
    assert stage.ids(traits, SNUB) == stage.ids(dict(reversed(traits.items())), SNUB)


def test_mechanisms_with_opposite_causes_are_not_chosen_together():
    chosen = Stage(KEYWORDS).ids({"forgiveness": -0.5}, "Please forgive me, I apologise.", limit=10)
    assert len({"letting_it_go", "making_them_earn_it"} & set(chosen)) == 1


def test_any_embedder_will_do(embedder):
    assert "deactivation" in Stage(Encoder(embedder)).ids(AVOIDANT, SNUB)
