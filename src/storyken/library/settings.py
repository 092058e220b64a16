"""Settings, from `STORYKEN_` environment variables or from arguments to `storyken.open`."""

from pathlib import Path
from typing import Annotated

import platformdirs
from pydantic import BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from storyken import limits
from storyken.errors import InvalidInputError
from storyken.story.fields import explain
from storyken.story.world import Effort

DEFAULT_EMBEDDER = "Xenova/all-MiniLM-L6-v2"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="STORYKEN_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("storyken", appauthor=False))
    database_url: SecretStr | None = None
    token: SecretStr | None = None
    embedder: str = DEFAULT_EMBEDDER
    embedder_url: SecretStr | None = None
    embedder_key: SecretStr | None = None
    model_cache: Path = Field(default_factory=lambda: platformdirs.user_cache_path("storyken", appauthor=False))
    model: str | None = None
    model_url: SecretStr | None = None
    model_key: SecretStr | None = None
    organizer_model: str | None = None
    organizer_model_url: SecretStr | None = None
    organizer_model_key: SecretStr | None = None
    auditor_model: str | None = None
    auditor_model_url: SecretStr | None = None
    auditor_model_key: SecretStr | None = None
    reply_model: str | None = None
    reply_model_url: SecretStr | None = None
    reply_model_key: SecretStr | None = None
    proxy_url: SecretStr | None = None
    proxy_key: SecretStr | None = None
    proxy_budget: int = Field(default=limits.DEFAULT_MEMORY_BUDGET, ge=limits.LEAST_BUDGET, le=limits.MOST_BUDGET)
    proxy_check: bool = False
    tts_url: SecretStr | None = None
    tts_key: SecretStr | None = None
    tts_model: str = "tts-1"
    tts_voice: str = "alloy"
    stt_url: SecretStr | None = None
    stt_key: SecretStr | None = None
    stt_model: str = "whisper-1"
    model_context: int = Field(default=8192, ge=3000, le=2_000_000)
    model_timeout: float = Field(default=300, gt=0, le=86_400)
    effort: Annotated[Effort, BeforeValidator(lambda value: str(value).strip().casefold())] = "balanced"
    background: bool = True
    traces: int = Field(default=200, ge=0)
    traces_mb: int = Field(default=256, ge=0)
    memory_mb: int = Field(default=512, ge=1)

    @classmethod
    def read(cls, **given: object) -> "Settings":
        try:
            return cls(**{name: value for name, value in given.items() if value is not None})  # type: ignore[arg-type]
        except ValidationError as error:
            raise InvalidInputError(f"A setting is wrong: {explain(error.errors(include_input=False))}") from None

    @property
    def folder(self) -> Path:
        return self.home.expanduser().absolute()

    @property
    def database(self) -> Path:
        if self.database_url is None:
            return self.folder / "storyken.db"
        url = self.database_url.get_secret_value()
        path = url.removeprefix("sqlite:///")
        if path in (url, "", ":memory:"):
            raise InvalidInputError("STORYKEN_DATABASE_URL must name a SQLite file, as in sqlite:///stories.db.")
        return Path(path).absolute()
