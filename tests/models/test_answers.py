import json

import pytest

from storyken.models.answers import json_in

OBJECT = {"memories": [{"body": 'He said "}" and ```left```', "weight": -1.5, "true": True}, {}], "mood": "é"}
TEXT = json.dumps(OBJECT)


@pytest.mark.parametrize(
    "form",
    ["%s", "```json\n%s\n```", "Here it is:\n%s\nAnything else?", "For {{user}} [1]: %s, as {asked}.", "%s or else {}"],
)
def test_the_object_is_found_among_fences_and_prose(form):
    assert json_in(form % TEXT) == OBJECT


def test_harmless_slips_are_let_through():
    assert json_in('{"body": "two\nlines"}') == {"body": "two\nlines"}
    assert json_in(TEXT + TEXT) == OBJECT
    assert json_in("{}") == {}


def test_no_part_of_cut_off_json_passes_for_the_whole():
    for length in range(1, len(TEXT)):
        with pytest.raises(ValueError, match="cut off"):
            json_in(TEXT[:length])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no JSON object"),
        ("I cannot.", "no JSON object"),
        ('{"a": [{"b": 1},], "c": 2}', "broken at line 1"),
        ("{'a': {\"b\": 1}}", "broken"),
        ('{memories: [{"b": 1}]}', "broken"),
        ('{... "a": {"b": 1}}', "broken"),
        ('[{"a": 1}]', "a list"),
        ('{"a": 1}\n{"a": 2}', "more than one"),
        ('{"a": 1}\n{"a": ', "cut off"),
        ('{"a": 1}, "b": 2}', "goes on"),
        ('{"a": [1]}], "b": 2}', "goes on"),
        ('{"a": 1, "a": 2}', "twice"),
        ('{"a": NaN}', "not a number"),
        pytest.param('{"a":' * 100_000, "too deeply", id="deep"),
    ],
)
def test_nothing_is_mended_or_dropped(text, reason):
    with pytest.raises(ValueError, match=reason):
        json_in(text)
