import json

import pytest

from storyken.errors import ModelError
from tests.model_server import ModelServer, Raw, Reply, event
from tests.models.wires import (
    ANTHROPIC,
    GEMINI,
    LOCAL,
    OPENAI,
    SCHEMA,
    SERVERS,
    failure,
    model_at,
    prompt,
    streamed,
    whole,
)

pytestmark = pytest.mark.parametrize("ask", [whole, streamed])
GLAD = '{"mood": "glad"}'
LONG = "The rain fell on the harbour. " * 1000


def answer_to(ask, reply, asked, name=LOCAL):
    with SERVERS[name](lambda _: reply) as server:
        return ask(model_at(server, name), asked)


@pytest.mark.parametrize(
    ("name", "field", "complaint"),
    [
        (LOCAL, "json_schema", "This response_format type is unavailable now"),
        (LOCAL, "json_schema", "Bad request"),
        (OPENAI, "json_schema", "Invalid schema for response_format 'answer'"),
        (ANTHROPIC, "json_schema", "This model does not support output_config.format"),
        (GEMINI, "application/json", "JSON mode is not enabled for this model"),
        *((name, "temperature", "`temperature` is deprecated for this model") for name in (LOCAL, GEMINI)),
        (LOCAL, "stop", "Unsupported parameter: 'stop' is not supported with this model."),
        (ANTHROPIC, "stop_sequences", "stop_sequences: not allowed"),
        (LOCAL, "max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        (OPENAI, "max_completion_tokens", "Unrecognized request argument supplied: max_completion_tokens"),
    ],
)
def test_a_rejected_option_is_left_out_from_then_on(ask, name, field, complaint):
    def has(request):
        return f'"{field}"' in json.dumps(request)

    with SERVERS[name](lambda request: failure(400, complaint) if has(request) else GLAD) as server:
        model = model_at(server, name)
        for _ in range(2):
            assert ask(model, prompt(max_tokens=77, schema=SCHEMA, temperature=0.5, stop=["Tom:"])).text == GLAD
    assert [has(request) for request in server.requests] == [True, False, False]
    last = json.dumps(server.requests[-1])
    assert "77" in last
    assert "json_object" not in last
    assert "tool" not in last
    assert ("temperature" in last) == (field != "temperature" and name != ANTHROPIC)


def test_a_strict_server_loses_only_the_options_that_it_names(ask):
    def strict(request):
        extra = [name for name in request if name in ("stream_options", "stop")]
        detail = [{"loc": ["body", name], "msg": "Extra inputs are not permitted", "input": request} for name in extra]
        return Raw(422, {"detail": detail}) if extra else "Fine.\nTom: And I"

    with ModelServer(strict) as server:
        assert ask(model_at(server), prompt(temperature=0, stop=["\nTom:"])).text == "Fine."
    assert {"temperature", "max_tokens"} <= set(server.requests[-1])


def test_an_option_that_was_not_to_blame_is_kept(ask):
    with ModelServer(lambda _: failure(400, "Bad request")) as server:
        model = model_at(server)
        for _ in range(2):
            with pytest.raises(ModelError, match="rejected the request"):
                ask(model, prompt(schema=SCHEMA))
    assert ["response_format" in request for request in server.requests] == [True, False, True, False]


def test_a_limit_that_is_too_high_is_not_simply_dropped(ask):
    with (
        ModelServer(lambda _: failure(400, "max_tokens is too large")) as server,
        pytest.raises(ModelError, match="max_tokens is too large"),
    ):
        ask(model_at(server), prompt(schema=SCHEMA))
    assert len(server.requests) == 1


def test_a_model_known_to_take_no_schema_is_asked_once_without(ask):
    with SERVERS[GEMINI](lambda _: GLAD) as server:
        assert ask(model_at(server, "gemini:gemma-3-27b-it"), prompt(schema=SCHEMA)).text == GLAD
    assert len(server.requests) == 1


@pytest.mark.filterwarnings("error:Sampling parameters")
@pytest.mark.parametrize("name", [ANTHROPIC, "openai:gpt-6.1-terra"])
def test_a_model_known_to_take_no_temperature_gets_none(ask, name):
    with SERVERS.get(name, ModelServer)() as server:
        ask(model_at(server, name), prompt(temperature=0))
    assert ["temperature" in request for request in server.requests] == [False]


def test_stops_that_cut_into_thinking_are_applied_here_on_a_retry(ask):
    with ModelServer(lambda request: "<think>So " if "stop" in request else "<think>So Tom:</think>Hi. Tom:") as server:
        model = model_at(server)
        with pytest.raises(ModelError, match="stop string") as caught:
            ask(model, prompt(stop=["Tom:"]))
        assert caught.value.passing
        assert ask(model, prompt(stop=["Tom:"])).text == "Hi."


def test_stops_past_the_fourth_are_applied_here(ask):
    with ModelServer(lambda _: Reply(["Hello.\nE", ":", " Hi"], finish="length")) as server:
        answer = ask(model_at(server, OPENAI), prompt(stop=[f"\n{name}:" for name in "ABCDE"]))
    assert (answer.text, answer.cut_short) == ("Hello.", False)
    assert len(server.requests[0]["stop"]) == 4


@pytest.mark.parametrize("name", SERVERS)
def test_an_answer_that_meets_its_limit_says_so(ask, name):
    assert answer_to(ask, Reply("Once upon", finish="length"), prompt(), name).cut_short


@pytest.mark.parametrize("reply", [Reply(reasoning=GLAD), Reply(reasoning=f"So: {GLAD}"), f"<think>Hm. {GLAD}"])
def test_json_filed_as_thinking_is_used_only_with_a_schema(ask, reply):
    assert answer_to(ask, reply, prompt(schema=SCHEMA)).text == GLAD
    with pytest.raises(ModelError, match="empty answer"):
        answer_to(ask, reply, prompt())


def test_a_draft_in_unfinished_thinking_is_not_used(ask):
    with pytest.raises(ModelError, match="on thinking"):
        answer_to(ask, Reply(reasoning=f"Perhaps {GLAD}, but", finish="length"), prompt(schema=SCHEMA))


def test_thinking_is_stripped_but_not_from_inside_json(ask):
    assert answer_to(ask, Reply(["<thi", "nk>Hm.</", "think>\n\nHi", " there"]), prompt()).text == "Hi there"
    quote = '{"mood": "<think>so</think> glad"}'
    assert answer_to(ask, f"{GLAD}? No.</think>{quote}", prompt(schema=SCHEMA)).text == quote


def test_a_model_seen_to_start_in_mid_thought_is_held_back_next_time(ask):
    with ModelServer(lambda _: "Let me see.</think>Hi there") as server:
        model = model_at(server)
        first = whole(model, prompt()) if ask is whole else list(model.stream(prompt()))[-1]
        assert first.text == streamed(model, prompt()).text == "Hi there"
        server.handler = lambda _: "No more thinking"
        assert len(list(model.stream(prompt()))) == 2
        assert len(list(model.stream(prompt()))) == 4


@pytest.mark.parametrize("text", [LONG, "雨落在港口上" * 3000], ids=["English", "Chinese"])
@pytest.mark.parametrize("cached", [0, 4095])
def test_a_prompt_cut_in_silence_is_an_error(ask, text, cached):
    usage = {"prompt_tokens": 4096, "prompt_tokens_details": {"cached_tokens": cached}}
    with pytest.raises(ModelError, match=r"only 4096 tokens.*context length.*STORYKEN_MODEL_CONTEXT"):
        answer_to(ask, Reply("Hi", usage=usage), prompt(text))


@pytest.mark.parametrize(
    ("name", "usage"),
    [
        (LOCAL, {"prompt_tokens": 500, "prompt_tokens_details": {"cached_tokens": 6500}}),
        (LOCAL, {"prompt_tokens": 0}),
        (ANTHROPIC, {"input_tokens": 500, "cache_read_input_tokens": 6500, "output_tokens": 1}),
    ],
)
def test_cached_or_uncounted_tokens_are_not_taken_for_a_cut(ask, name, usage):
    assert answer_to(ask, Reply("Hi", usage=usage), prompt(LONG), name).text == "Hi"


def test_a_server_that_has_read_as_much_before_is_trusted(ask):
    counts = iter([7000, 300])
    with ModelServer(lambda _: Reply("Hi", usage={"prompt_tokens": next(counts)})) as server:
        model = model_at(server)
        assert [ask(model, prompt(LONG)).input_tokens for _ in range(2)] == [7000, 300]


def test_cost_is_what_the_server_billed_or_else_the_listed_price(ask):
    assert answer_to(ask, Reply("Hi", usage={"cost": 0.0125}), prompt()).cost == 0.0125
    counted = Reply("Hi", usage={"prompt_tokens": 1000, "completion_tokens": 100})
    assert answer_to(ask, counted, prompt(), OPENAI).cost == pytest.approx(0.00056)
    with ModelServer() as server:
        assert ask(model_at(server, "openai:unheard-of"), prompt()).cost is None
        assert ask(model_at(server, "gpt-4.1-mini"), prompt()).cost is None


@pytest.mark.parametrize("more", [{}, {"finish_reason": "eos_token"}, {"finish_reason": None}])
def test_a_server_may_send_no_more_than_the_text(ask, more):
    if ask is whole:
        reply = Raw(200, {"choices": [{"message": {"content": "Hi"}, **more}]})
    else:
        reply = Raw(
            200, event({"choices": [{"delta": {"content": "Hi"}, **more}]}), {"content-type": "text/event-stream"}
        )
    answer = answer_to(ask, reply, prompt(LONG))
    assert (answer.text, answer.input_tokens, answer.output_tokens) == ("Hi", None, None)
