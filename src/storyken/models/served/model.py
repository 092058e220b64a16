"""A `ChatModel` on pydantic-ai."""

import asyncio
import json
from collections.abc import Callable, Generator
from contextlib import suppress
from queue import SimpleQueue

from pydantic_ai.direct import model_request, model_request_stream
from pydantic_ai.messages import ModelResponse, PartDeltaEvent, PartStartEvent, TextPart, TextPartDelta

from storyken.errors import ModelError
from storyken.models.answers import json_in
from storyken.models.chat import Answer, Prompt
from storyken.models.served.endpoint import Endpoint
from storyken.models.served.failures import explained, refusal
from storyken.models.served.loop import Loop
from storyken.models.served.request import Request
from storyken.models.served.sdks import sdk_model, takes_temperature
from storyken.models.served.thinking import Speech
from storyken.models.served.transport import http_client
from storyken.models.served.usage import CutDetector, cost_of


class ServedModel:
    def __init__(self, endpoint: Endpoint, timeout: float) -> None:
        self._endpoint, self._timeout = endpoint, timeout
        client = http_client(endpoint)
        self._model = sdk_model(endpoint, client)
        self._loop = Loop(client.aclose)
        self._cuts = CutDetector(endpoint)
        self._rejected: set[str] = set() if takes_temperature(self._model) else {"temperature"}
        self._starts_thinking = False

    @property
    def name(self) -> str:
        return self._endpoint.label

    def complete(self, prompt: Prompt) -> Answer:
        call = self._loop.start(self._call(prompt, None))
        try:
            response = _raised(call.result())
        finally:
            call.cancel()
        speech = self._speech(prompt)
        speech.add("".join(part.content for part in response.parts if isinstance(part, TextPart)))
        speech.finish()
        return self._answer(prompt, response, speech)

    def stream(self, prompt: Prompt) -> Generator[str | Answer, None, None]:
        speech = self._speech(prompt)
        pieces: SimpleQueue[str | None] = SimpleQueue()
        call = self._loop.start(self._call(prompt, pieces.put))
        call.add_done_callback(lambda _: pieces.put(None))
        try:
            for piece in iter(pieces.get, None):
                if shown := speech.add(piece):
                    yield shown
            response = _raised(call.result())
        finally:
            call.cancel()
        rest = speech.finish()
        answer = self._answer(prompt, response, speech)
        if rest := rest if speech.text else answer.text:
            yield rest
        yield answer

    def _speech(self, prompt: Prompt) -> Speech:
        return Speech(prompt.stop, structured=prompt.schema is not None, may_start_thinking=self._starts_thinking)

    async def _call(self, prompt: Prompt, emit: Callable[[str], None] | None) -> ModelResponse | ModelError:
        """The error is returned, so that no SDK exception, which may hold the prompt, rides along as its context."""
        rejected = set(self._rejected)
        try:
            async with asyncio.timeout(self._timeout) as deadline:
                while True:
                    request = Request(prompt, self._endpoint.dialect, rejected, streamed=emit is not None)
                    began = deadline.when()
                    try:
                        response = await (self._stream(request, emit, deadline) if emit else self._ask(request))
                    except Exception as error:
                        # Each piece moves the deadline, and there is no second try after the first piece.
                        if deadline.when() != began or not (option := request.blamed(error)):
                            raise
                        rejected.add(option)
                    else:
                        self._rejected |= rejected  # only now is it sure that they were to blame
                        return response
        except Exception as error:  # three SDKs and their parsers raise errors of many kinds
            return explained(error, self._endpoint, prompt, self._timeout)

    async def _ask(self, request: Request) -> ModelResponse:
        return await model_request(
            self._model,
            request.messages(),
            model_settings=request.settings(),
            model_request_parameters=request.parameters(),
            instrument=False,
        )

    async def _stream(self, request: Request, emit: Callable[[str], None], deadline: asyncio.Timeout) -> ModelResponse:
        async with model_request_stream(
            self._model,
            request.messages(),
            model_settings=request.settings(),
            model_request_parameters=request.parameters(),
            instrument=False,
        ) as events:
            async for event in events:
                deadline.reschedule(asyncio.get_running_loop().time() + self._timeout)
                match event:
                    case PartStartEvent(part=TextPart(content=text)):
                        emit(text)
                    case PartDeltaEvent(delta=TextPartDelta(content_delta=text)):
                        emit(text)
            return events.get()

    def _answer(self, prompt: Prompt, response: ModelResponse, speech: Speech) -> Answer:
        if response.finish_reason == "content_filter":
            raise refusal(self._endpoint)
        # Only imitators of OpenAI leave out why a whole answer ended.
        unfinished = response.finish_reason is None and self._endpoint.dialect.wire != "openai"
        if unfinished or response.finish_reason == "error":
            raise ModelError(f"{self._endpoint.server} failed partway through its answer: retry", passing=True)
        self._cuts.check(prompt, response.usage)
        cut_short = response.finish_reason == "length" and not speech.stopped
        text = speech.text
        if prompt.schema is not None:
            text = text or _misplaced_json(response.thinking or speech.thought, cut_short)
        elif self._starts_thinking and cut_short and not speech.tagged:
            text, self._starts_thinking = "", False  # forgotten, so that a wrong guess costs one answer at most
        else:
            self._starts_thinking = speech.started_thinking
        if not text and cut_short:
            raise ModelError(
                f"the model {self.name} spent all {prompt.max_tokens} tokens on thinking and gave no answer: "
                "turn its reasoning down or off at the server, or use a model that does not reason"
            )
        if not text and prompt.stop and (response.thinking or speech.thought) and "stop" not in self._rejected:
            self._rejected.add("stop")  # from now on they are applied here, where thinking is told from speech
            raise ModelError(
                f"the model {self.name} met a stop string while it was still thinking: retry", passing=True
            )
        if not text:
            raise ModelError(f"the model {self.name} gave an empty answer: retry, or use another model")
        usage = response.usage
        cost = cost_of(response, self._endpoint)
        return Answer(text, usage.input_tokens or None, usage.output_tokens or None, cost, cut_short)


def _raised(outcome: ModelResponse | ModelError) -> ModelResponse:
    if isinstance(outcome, ModelError):
        raise outcome
    return outcome


def _misplaced_json(thought: str, cut_short: bool) -> str:
    """With a schema, LM Studio and others can file the whole answer as thinking."""
    if thought.lstrip().startswith("{"):
        return thought.strip()
    if not cut_short:  # else any JSON in there is a draft
        with suppress(ValueError):
            return json.dumps(json_in(thought), ensure_ascii=False)
    return ""
