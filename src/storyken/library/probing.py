"""Three small requests that show whether a chat model can do storyken's work."""

import random
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from storyken.errors import ModelError, StorykenError
from storyken.library.calling import Caller, UnusableAnswerError, sentence
from storyken.mind import asking
from storyken.mind.asking import STRING, Tally, UnusableError, record, several
from storyken.models.chat import Answer, Message, Prompt

Result = tuple[str, bool, str]

_ANSWER_TOKENS = 400  # a model that reasons needs some before its first word
_SAMPLE_WORDS, _FRAME_TOKENS = 300, 200
_MOST_WORDS, _MOST_SECONDS, _MOST_DOLLARS = 33_000, 60, 0.05
_READ_WHOLE = 0.8
_PASSWORD = "marigold"
# Each is one token to any tokenizer, so that the length of a prompt is known.
_FILLER = "the old road and river by a house with light on water in time of day".split()  # noqa: SIM905


class _Streamed(NamedTuple):
    answer: Answer
    pieces: int
    first: float  # seconds until the first piece


def reason(error: Exception) -> str:
    return sentence(str(error) if isinstance(error, StorykenError) else f"it raised {type(error).__name__}: {error}")


def probe(caller: Caller) -> Iterator[Result]:
    """What was tried, whether it went well, and the details. A model of the caller's own may raise anything."""
    started, unusable = time.monotonic(), None
    try:
        replace(caller, repairs=0).ask(_for_json(), _read)
    except UnusableAnswerError as error:
        unusable = f"{error} Use a server that enforces JSON schemas, or a larger model."
    except Exception as error:
        yield "answers", False, reason(error)
        return
    yield "answers", True, f"It answered in {time.monotonic() - started:.1f} s."
    yield "JSON", not unusable, unusable or "It kept to a schema."
    try:
        sample = _stream(caller, _SAMPLE_WORDS)
    except Exception as error:
        yield "streams", False, f"{reason(error)} Replies need a server that streams."
        return
    whole = " It came all at once: if it should not, turn off buffering in any proxy." if sample.pieces < 2 else ""
    yield "streams", True, f"The first words came after {sample.first:.1f} s.{whole}"
    yield "context", *_context(caller, sample)


def _context(caller: Caller, sample: _Streamed) -> tuple[bool, str]:
    words = caller.context - _ANSWER_TOKENS - _FRAME_TOKENS
    times, size = words / _SAMPLE_WORDS, f"{caller.context:,} tokens"
    cure = "Give the model more context at its server, or lower STORYKEN_MODEL_CONTEXT."
    slow = sample.first * times > _MOST_SECONDS
    if slow or words > _MOST_WORDS or (sample.answer.cost or 0) * times > _MOST_DOLLARS:
        why = "take too long" if slow else "cost too much"
        return True, f"Not tried, since it would {why}. Make sure that the server allows {size}."
    try:
        answer = _stream(caller, words).answer
    except Exception as error:
        said = reason(error)
        return False, f"A prompt near {size} failed. {said}{'' if 'STORYKEN_MODEL_CONTEXT' in said else f' {cure}'}"
    # A small model may read it all and still miss the password, and a server's count may leave out what it cached.
    if (answer.input_tokens or 0) >= _READ_WHOLE * words or _PASSWORD in answer.text.casefold():
        return True, f"It read a prompt near {size}."
    return False, f"It seems to have lost the start of a prompt near {size}. {cure}"


def _for_json() -> Prompt:
    system = 'Answer with one JSON object: "name", a string, and "colours", a list of strings.'
    schema = record(name=STRING, colours=several(STRING, 2))
    return asking.prompt("doctor", system, ["The parrot Pip is red and green. Write its JSON."], schema, _ANSWER_TOKENS)


def _read(answer: Mapping[str, Any], _: Tally) -> None:
    if not isinstance(answer.get("name"), str) or not isinstance(answer.get("colours"), list):
        raise UnusableError("it does not have the fields that were asked for")


def _stream(caller: Caller, words: int) -> _Streamed:
    filler = " ".join(random.choices(_FILLER, k=words))  # never the same, so that no cache answers for it
    text = f"The password is {_PASSWORD}.\n\n{filler}\n\nWhat is the password? Answer in one short sentence."
    prompt = Prompt("doctor", [Message(role="user", content=text)], _ANSWER_TOKENS, temperature=0)
    started, times, answer = time.monotonic(), [], None
    for piece in caller.stream(prompt):
        if isinstance(piece, Answer):
            answer = piece
        else:
            times.append(time.monotonic() - started)
    if answer is None or not times:
        raise ModelError("its stream held no text, or ended without the whole answer")
    return _Streamed(answer, len(times), times[0])
