import pytest

from storyken.errors import ModelError
from storyken.models.answers import json_in
from storyken.models.providers import connect
from tests.models.wires import prompt
from tests.real_model import REAL_MODEL, real_model_url  # noqa: F401

QUESTION = "What is the capital of France?"


@pytest.fixture
def model(real_model_url):  # noqa: F811
    return connect(REAL_MODEL, real_model_url, None, 120)


def test_a_real_model_answers_and_counts_its_tokens(model):
    answer = model.complete(prompt(QUESTION, max_tokens=12, temperature=0))
    assert "Paris" in answer.text
    assert answer.input_tokens > 10
    assert 0 < answer.output_tokens <= 12
    assert answer.cost is None


def test_a_real_model_streams_up_to_its_limit(model):
    *pieces, answer = model.stream(prompt("Tell a long story.", max_tokens=6, temperature=0))
    assert len(pieces) > 1
    assert "".join(pieces) == answer.text
    assert (answer.cut_short, answer.output_tokens) == (True, 6)


def test_a_real_server_holds_its_model_to_a_schema(model):
    schema = {"type": "object", "properties": {"city": {"enum": ["Paris", "Rome"]}}, "required": ["city"]}
    answer = model.complete(prompt(QUESTION, temperature=0, schema=schema | {"additionalProperties": False}))
    assert json_in(answer.text) in ({"city": "Paris"}, {"city": "Rome"})


def test_a_prompt_past_a_real_context_names_the_cure(model):
    with pytest.raises(ModelError, match=r"too long.*STORYKEN_MODEL_CONTEXT"):
        model.complete(prompt("and so on " * 4000))
