"""Which chat model does which job."""

import threading
from collections.abc import Mapping
from typing import Literal, get_args

from pydantic import SecretStr

from storyken.errors import ModelError
from storyken.library.settings import Settings
from storyken.models.chat import ChatModel

Role = Literal["organizer", "auditor", "reply"]
ROLES: tuple[Role, ...] = get_args(Role)
MODEL_SETTINGS = ("model", *(f"{role}_model" for role in ROLES))


class Roles:
    """`given` holds models that are objects of the caller's own, under the names of their settings."""

    def __init__(self, settings: Settings, given: Mapping[str, ChatModel]) -> None:
        self._settings, self._given = settings, given
        self._connected: dict[object, ChatModel] = {}
        self._lock = threading.Lock()

    def has(self, role: Role) -> bool:
        return self.name(role) is not None

    def name(self, role: Role) -> str | None:
        for setting in (f"{role}_model", "model"):
            if name := self._given[setting].name if setting in self._given else getattr(self._settings, setting):
                return str(name)
        return None

    def model(self, role: Role, other: str | None = None) -> ChatModel:
        """The role's model, or an `other` that is served at the same address."""
        name = self.served(role, other)
        if (given := self._own_object(role)) is not None:
            return given
        from storyken.models.providers import connect

        address = name, *self.address(f"{role}_model")[1:]
        with self._lock:
            if address not in self._connected:
                self._connected[address] = connect(*address, self._settings.model_timeout)
            return self._connected[address]

    def served(self, role: Role, other: str | None = None) -> str:
        """That model's full name. A prefix picks the address that gets the key, so it is always the role's own."""
        if (name := self.name(role)) is None:
            raise ModelError(
                "No chat model is set up. Set STORYKEN_MODEL and STORYKEN_MODEL_URL, then run `storyken doctor`."
            )
        if other is None or other == name:
            return name
        if self._own_object(role) is not None:
            raise ModelError(f"The {role} model is an object of your own, so it cannot serve {other!r}.")
        from storyken.models.served.endpoint import provider

        prefix, asked = provider(name), provider(other)
        if asked not in (None, prefix):
            raise ModelError(f"The {role} model is not set up with {asked}, so {other!r} cannot be asked for there.")
        return f"{prefix}:{other}" if prefix and not asked else other

    def _own_object(self, role: Role) -> ChatModel | None:
        own = f"{role}_model"
        return self._given.get(own, None if getattr(self._settings, own) else self._given.get("model"))

    def address(self, own: str) -> tuple[str, str | None, str | None]:
        """A role takes the common address and key only if it is served from there, so a key never goes elsewhere."""
        from storyken.models.served.endpoint import provider

        settings = self._settings
        name: str = getattr(settings, own) or settings.model or ""
        url: SecretStr | None = getattr(settings, f"{own}_url")
        key: SecretStr | None = getattr(settings, f"{own}_key")
        if url is None and provider(name) == provider(settings.model or ""):
            url, key = settings.model_url, key or settings.model_key
        return name, url.get_secret_value() if url else None, key.get_secret_value() if key else None
