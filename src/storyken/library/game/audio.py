"""Speech and transcription, each off until it is given an address. Neither stores anything."""

from typing import Annotated, Literal

from pydantic import AfterValidator, StringConstraints

from storyken import limits
from storyken.errors import AudioOffError, BadAudioError, TooLargeError
from storyken.library.engine import Engine
from storyken.library.game.profiles import Profiles
from storyken.library.game.results import Speech
from storyken.library.settings import Settings
from storyken.models.audio import AudioServer
from storyken.models.wav import whole_wav
from storyken.story.fields import checked, worded

_Spoken = Annotated[str, StringConstraints(strict=True, max_length=limits.SPEECH_CHARACTERS), AfterValidator(worded)]


def speak(engine: Engine, text: str, npc_id: str | None) -> Speech:
    text, own = checked(_Spoken, text, "text"), Profiles(engine).resolved(npc_id).voice
    voice = own or engine.settings.tts_voice
    return Speech(_server(engine.settings, "TTS").speak(text, voice), voice, "profile" if own else "config")


def listen(engine: Engine, audio: bytes) -> str:
    server = _server(engine.settings, "STT")
    if len(audio) > limits.AUDIO_BYTES:
        raise TooLargeError(f"Audio can be at most {limits.AUDIO_BYTES:,} bytes.")
    if not (wav := whole_wav(audio)):
        raise BadAudioError("This is not a WAV file with sound in it. Send the file's bytes, and nothing else.")
    return server.transcribe(wav)


def _server(settings: Settings, job: Literal["TTS", "STT"]) -> AudioServer:
    url, key, model = (getattr(settings, f"{job.lower()}_{part}") for part in ("url", "key", "model"))
    if not url:
        raise AudioOffError(f"This is off. Set STORYKEN_{job}_URL to an OpenAI-compatible server, and restart.")
    return AudioServer(job, url.get_secret_value(), key and key.get_secret_value(), model, settings.model_timeout)
