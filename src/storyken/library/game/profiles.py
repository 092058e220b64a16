"""Profiles: how an NPC is prompted, and by which model and voice."""

import builtins
from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from storyken import limits
from storyken.errors import ConflictError, InvalidInputError, ModelError, NotFoundError, TooLargeError
from storyken.library.engine import Engine
from storyken.library.listing import PAGE, Listing, page
from storyken.library.roles import Roles
from storyken.store import preferences
from storyken.store.database import Connection
from storyken.story.fields import Label, Text, checked
from storyken.story.game import GameId
from storyken.story.profile import Profile, Provider, ReplyMode

_PROFILE, _ASSIGNED = "profile", "assigned profile"
_EVERYONE = ""  # the default is assigned to this, which is no NPC's id
_BUILT_IN = "default"

NpcIds = Annotated[list[GameId], Field(min_length=1, max_length=limits.LIST_ITEMS)]


@dataclass(slots=True)
class ResolvedProfile:
    """An NPC's profile, with what it inherits filled in. None leaves the choice to the server's settings."""

    name: str
    prompt: str
    provider: Provider
    model: str | None
    mode: ReplyMode
    voice: str | None


class ListedProfile(Profile):
    default: bool
    npcs: int = Field(description="How many NPCs it is assigned to.")


@dataclass(slots=True)
class Assignment:
    npc_id: str
    profile: str


class Profiles:
    """They hold for every save, and a restore leaves them alone."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def add(self, name: str, **fields: Any) -> Profile:
        """`fields` may hold `prompt`, `provider`, `model`, `mode` and `voice`."""
        profile: Profile = checked(Profile, {**fields, "name": name}, "")
        with self._engine.database.write() as connection:
            if len(preferences.of_kind(connection, _PROFILE)) >= limits.PROFILES:
                raise TooLargeError(f"There can be at most {limits.PROFILES:,} profiles.")
            _refuse_taken(connection, profile.name)
            self._refuse_unconfigured(connection, profile)
            preferences.put(connection, _PROFILE, profile.name, profile.model_dump_json())
        return profile

    def get(self, name: str) -> Profile:
        with self._engine.database.read() as connection:
            return _stored(connection, name)

    def list(self, search: str | None = None, *, limit: int = PAGE, offset: int = 0) -> Listing[ListedProfile]:
        """In order of name. `search` looks in names and prompts."""
        wanted = _folded(search)
        with self._engine.database.read() as connection:
            stored, assigned = preferences.of_kind(connection, _PROFILE), preferences.of_kind(connection, _ASSIGNED)
        profiles = map(Profile.model_validate_json, stored.values())
        found = [profile for profile in profiles if wanted in f"{profile.name}\n{profile.prompt or ''}".casefold()]
        default, npcs = assigned.pop(_EVERYONE, None), Counter(assigned.values())
        return page(
            found,
            lambda p: ListedProfile(**p.model_dump(), default=p.name == default, npcs=npcs[p.name]),
            limit,
            offset,
        )

    def update(self, profile: str, /, **changes: Any) -> Profile:
        """Change the fields that are given. None empties one, and a new `name` keeps the NPCs."""
        with self._engine.database.write() as connection:
            old = _stored(connection, profile)
            new: Profile = checked(Profile, old.model_dump() | changes, "")
            if (new.provider, new.model) != (old.provider, old.model):
                self._refuse_unconfigured(connection, new)
            if new.name != old.name:
                _refuse_taken(connection, new.name)
                _replace(connection, old.name, new.name)
            preferences.put(connection, _PROFILE, new.name, new.model_dump_json())
        return new

    def remove(self, name: str) -> None:
        """Its NPCs go back to the default."""
        with self._engine.database.write() as connection:
            _replace(connection, _stored(connection, name).name, None)

    def assign(self, name: str | None, *npc_ids: str) -> None:
        """Give these NPCs a profile, whether or not they have been met. None puts them back on the default."""
        self._assign(name, checked(NpcIds, npc_ids, "npc_ids"))

    def set_default(self, name: str | None) -> None:
        """The profile of every NPC who has none, and the one that the others inherit from."""
        self._assign(name, [_EVERYONE])

    def assignments(
        self, search: str | None = None, *, profile: str | None = None, limit: int = PAGE, offset: int = 0
    ) -> Listing[Assignment]:
        """In order of NPC id, which is where `search` looks."""
        wanted = _folded(search)
        with self._engine.database.read() as connection:
            only = None if profile is None else _stored(connection, profile).name
            assigned = preferences.of_kind(connection, _ASSIGNED)
        found = [
            (npc, name)
            for npc, name in assigned.items()
            if npc != _EVERYONE and wanted in npc.casefold() and only in (None, name)
        ]
        return page(found, lambda pair: Assignment(*pair), limit, offset)

    def resolved(self, npc_id: str | None) -> ResolvedProfile:
        """What this NPC speaks with. None asks for the default."""
        npc = _EVERYONE if npc_id is None else checked(GameId, npc_id, "npc_id")
        with self._engine.database.read() as connection:
            default = _assigned(connection, _EVERYONE) or Profile(name=_BUILT_IN)
            return _inheriting(_assigned(connection, npc) or default, default, self._engine.roles)

    def _assign(self, name: str | None, keys: builtins.list[str]) -> None:
        with self._engine.database.write() as connection:
            name = None if name is None else _stored(connection, name).name
            for key in keys:
                preferences.put(connection, _ASSIGNED, key, name)

    def _refuse_unconfigured(self, connection: Connection, profile: Profile) -> None:
        if not (profile.provider or profile.model):
            return
        default = _assigned(connection, _EVERYONE)
        resolved = _inheriting(profile, default or profile, self._engine.roles)
        try:
            self._engine.roles.served(resolved.provider, resolved.model)
        except ModelError as error:
            raise InvalidInputError(f"A profile can only name a provider that is configured. {error}") from None


def _inheriting(own: Profile, default: Profile, roles: Roles) -> ResolvedProfile:
    provider = own.provider or default.provider
    # A model's name means nothing at another provider.
    model = own.model or (default.model if (provider or "reply") == (default.provider or "reply") else None)
    # One that names a model which has gone must fail, and not fall back to mock replies.
    mode = own.mode or default.mode or ("model" if provider or model or roles.has("reply") else "mock")
    prompt = own.prompt or default.prompt or ""
    return ResolvedProfile(own.name, prompt, provider or "reply", model, mode, own.voice or default.voice)


def _folded(search: str | None) -> str:
    return str(checked(Text, search or "", "search")).strip().casefold()


def _stored(connection: Connection, name: str) -> Profile:
    if body := preferences.get(connection, _PROFILE, checked(Label, name, "name")):
        return Profile.model_validate_json(body)
    raise NotFoundError(f"There is no profile {name!r}.")


def _assigned(connection: Connection, key: str) -> Profile | None:
    name = preferences.get(connection, _ASSIGNED, key)
    return _stored(connection, name) if name else None


def _refuse_taken(connection: Connection, name: str) -> None:
    if preferences.get(connection, _PROFILE, name):
        raise ConflictError(f"There is already a profile {name!r}.")


def _replace(connection: Connection, old: str, new: str | None) -> None:
    preferences.put(connection, _PROFILE, old, None)
    for key, name in preferences.of_kind(connection, _ASSIGNED).items():
        if name == old:
            preferences.put(connection, _ASSIGNED, key, new)
