"""Any server with OpenAI-compatible routes for speech or transcription."""

import asyncio
import json
from typing import Any, Literal

import httpx2

from storyken import limits
from storyken.errors import ModelError
from storyken.models.served.endpoint import Endpoint
from storyken.models.served.loop import Loop
from storyken.models.served.transport import http_client
from storyken.models.wav import whole_wav

_ROUTES = {"TTS": "/audio/speech", "STT": "/audio/transcriptions"}


class AudioServer:
    """What it says of a failure is never passed on, since that could repeat the key."""

    def __init__(self, job: Literal["TTS", "STT"], url: str, key: str | None, model: str, timeout: float) -> None:
        self._job, self._model, self._timeout = job, model, timeout
        try:
            self._endpoint = Endpoint.of("audio", url, key)
        except ModelError as error:
            raise self._reworded(error) from None
        self._server = f"The audio server at {self._endpoint.base.netloc.decode()}"

    def speak(self, text: str, voice: str) -> bytes:
        sent = {"model": self._model, "input": text, "voice": voice, "response_format": "wav"}
        if wav := whole_wav(self._post(json=sent)):
            return wav
        raise ModelError(f"{self._server} did not send a WAV file.")

    def transcribe(self, wav: bytes) -> str:
        fields = {"model": self._model, "response_format": "json"}
        answer = self._post(data=fields, files={"file": ("speech.wav", wav, "audio/wav")})
        try:
            text: str = json.loads(answer)["text"].strip().encode(errors="replace").decode()
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise ModelError(f"{self._server} did not send a transcript.") from None
        return text

    def _post(self, **content: Any) -> bytes:
        client = http_client(self._endpoint)
        loop = Loop(client.aclose)
        try:
            return loop.start(self._exchange(client, content)).result()
        except TimeoutError:
            raise ModelError(
                f"{self._server} took over {self._timeout:g} seconds. See STORYKEN_MODEL_TIMEOUT."
            ) from None
        except httpx2.HTTPError:
            raise ModelError(f"{self._server} did not answer. Start it, or check STORYKEN_{self._job}_URL.") from None
        except ModelError as error:
            raise self._reworded(error) from None

    async def _exchange(self, client: httpx2.AsyncClient, content: dict[str, Any]) -> bytes:
        route, body = _ROUTES[self._job], bytearray()
        url = str(self._endpoint.base).rstrip("/").removesuffix(route) + route
        request = client.stream("POST", url, headers={"accept-encoding": "identity"}, **content)
        async with asyncio.timeout(self._timeout), client, request as response:
            if not response.is_success:
                raise ModelError(f"{self._server} answered with status {response.status_code}.")
            async for piece in response.aiter_raw():
                body += piece
                if len(body) > limits.AUDIO_BYTES:
                    raise ModelError(f"{self._server} sent more than {limits.AUDIO_BYTES:,} bytes.")
        return bytes(body)

    def _reworded(self, error: ModelError) -> ModelError:
        return ModelError(str(error).replace("_MODEL_", f"_{self._job}_").replace("the model", "The audio model"))
