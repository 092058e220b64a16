"""`library.models`: sets up, tests and removes chat models while the library is open."""

import re
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import urlsplit

from storyken.errors import InvalidInputError, ModelError
from storyken.library import kept_models
from storyken.library.engine import Engine
from storyken.library.kept_models import SLOTS, ModelChoice, ModelChoices
from storyken.library.outcomes import Diagnosis
from storyken.library.roles import Roles
from storyken.library.work import Cost, totalled
from storyken.store import calls, sizes
from storyken.story.fields import checked
from storyken.story.world import Effort

_IN_A_FORM = {"": "the model's name", "_URL": "the address", "_KEY": "the key", "_CONTEXT": "the context size"}


@dataclass(frozen=True, slots=True)
class ModelInfo:
    """The key is never shown, nor an address's login or query."""

    name: str | None
    url: str | None
    has_key: bool


@dataclass(frozen=True, slots=True)
class EmbedderInfo:
    """It is `waiting` until it has loaded. When it is `off` or has `failed`, recall goes by keywords."""

    name: str | None
    url: str | None
    state: Literal["off", "waiting", "ready", "failed"]
    problem: str | None


@dataclass(frozen=True, slots=True)
class ModelSetup:
    """The models in use.

    `fixed` has the choices that the environment has made, each with its variables. `saved` says whether anything is
    kept in the data folder. `events` counts those of every story but game saves, which is the most that there can be
    to learn. `cost` is that of the whole library, without the stories that were deleted.
    """

    model: ModelInfo | None
    organizer: ModelInfo | None
    auditor: ModelInfo | None
    reply: ModelInfo | None
    context: int
    effort: Effort
    background: bool
    fixed: dict[str, list[str]]
    saved: bool
    embedder: EmbedderInfo
    events: int
    cost: Cost
    warnings: list[str]


class Models:
    """The keywords of `save` and `test` are `model`, `organizer`, `auditor`, `reply`, `context` and `effort`."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def info(self) -> ModelSetup:
        """It makes no request, and loads no story."""
        engine, roles = self._engine, self._engine.roles
        with engine.database.read() as connection:
            events, cost = sizes.outside_games(connection), totalled(calls.spent(connection, None, everything=True))
        return ModelSetup(
            **{slot: _shown(roles, own) for slot, own in SLOTS.items()},
            context=roles.settings.model_context,
            effort=roles.settings.effort,
            background=roles.settings.background,
            fixed=roles.fixed,
            saved=bool(roles.kept.model_dump(exclude_none=True)),
            embedder=self._embedder(),
            events=events,
            cost=cost,
            warnings=[engine.unreadable] if engine.unreadable else [],
        )

    def save(self, **choices: Any) -> ModelSetup:
        """Use these from now on, here and in whatever opens the folder next. None takes a choice away."""
        with self._engine.choosing:
            self._keep(self._with(choices))
        return self.info()

    def test(self, **choices: Any) -> Diagnosis:
        """Try the chat models as they would be after `save`, and save nothing. A failure is reported, not raised."""
        from storyken.library.doctor import diagnose_models

        roles = self._with(choices)
        if not any(_shown(roles, own) for own in SLOTS.values()):
            raise InvalidInputError("There is no model to test. Name one first.")
        found = diagnose_models(self._engine, roles)
        for check in () if roles.fixed.keys() & {*SLOTS, "context"} else found.checks:
            check.detail = _plain(check.detail)
        return found

    def remove(self) -> ModelSetup:
        """Forget all that was saved, keys included. What the models wrote stays."""
        with self._engine.choosing:
            self._keep(self._engine.roles.keeping(ModelChoices()))
        return self.info()

    def _keep(self, roles: Roles) -> None:
        kept_models.write(roles.settings.folder, roles.kept)
        self._engine.use(roles)

    def _with(self, choices: dict[str, Any]) -> Roles:
        now, wanted = self._engine.roles, checked(ModelChoices, choices, "")
        changes = {choice: getattr(wanted, choice) for choice in wanted.model_fields_set}
        for choice, value in changes.items():
            if value is not None and choice in now.fixed:
                variables = " and ".join(now.fixed[choice])
                raise InvalidInputError(f"{choice}: is set by {variables}, which wins. Unset that, and start again.")
            if isinstance(value, ModelChoice):
                changes[choice] = _settled(value, getattr(now.kept, choice))
        roles = now.keeping(now.kept.model_copy(update=changes))
        for slot, own in SLOTS.items():
            if getattr(roles.kept, slot) and slot not in roles.fixed:
                _check(roles, slot, own)
        return roles

    def _embedder(self) -> EmbedderInfo:
        settings, (ready, problem) = self._engine.settings, self._engine.encoders.state()
        name = self._engine.embedder_name
        if name is None:
            return EmbedderInfo(None, None, "off", None)
        url = _safe(settings.embedder_url.get_secret_value()) if settings.embedder_url else None
        return EmbedderInfo(name, url, "ready" if ready else "failed" if problem else "waiting", problem)


def _settled(new: ModelChoice, old: ModelChoice | None) -> ModelChoice:
    """A saved key stays only with the address that it was typed for."""
    from storyken.models.served.endpoint import provider

    url = (new.url or "").strip().rstrip("/") or None
    if url and re.search(r"//[^/]*@|[?#]", url):
        raise InvalidInputError(
            "The address holds a login or a query, which could not be shown again. Put a key in its own field, "
            "or set such an address in STORYKEN_MODEL_URL."
        )
    same = old is not None and (provider(old.name), old.url) == (provider(new.name), url)
    key = old.key if old and same and new.key is None else (new.key or "").strip() or None
    return new.model_copy(update={"url": url, "key": key})


def _check(roles: Roles, slot: str, own: str) -> None:
    from storyken.models.served.endpoint import Endpoint

    try:
        Endpoint.of(*roles.address(own))
    except ModelError as error:
        whose = "This cannot be used" if slot == "model" else f"The {slot} model cannot be used"
        raise InvalidInputError(f"{whose}, because {_plain(str(error))}.") from None


def _plain(message: str) -> str:
    """The models' messages name variables, which would win over the very form that shows them."""
    return re.sub(r"STORYKEN_MODEL(_URL|_KEY|_CONTEXT)?\b", lambda found: _IN_A_FORM[found[1] or ""], message)


def _shown(roles: Roles, own: str) -> ModelInfo | None:
    name, url, key = (getattr(roles.settings, f"{own}{end}") for end in ("", "_url", "_key"))
    name = roles.given[own].name if own in roles.given else name
    return ModelInfo(name, url and _safe(url.get_secret_value()), bool(key)) if name or url or key else None


def _safe(url: str) -> str | None:
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return None
    # With a stray slash in a password, the rest of the login is taken for a path.
    whole = parts.scheme in ("http", "https") and "@" not in parts.path + parts.query + parts.fragment
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}" if whole else None
