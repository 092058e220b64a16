"""`library.doctor`: tries each part of the set-up, and says how to cure what fails."""

import os
import shutil
from collections.abc import Iterator

from pydantic import SecretStr

from storyken.errors import StorykenError
from storyken.library.calling import Caller, sentence
from storyken.library.engine import Engine
from storyken.library.outcomes import Diagnosis, SetupCheck
from storyken.library.probing import probe, reason
from storyken.library.roles import ROLES, Role, Roles
from storyken.library.settings import Settings
from storyken.recall.encoder import KEYWORDS, Encoder
from storyken.store import log

_LEAST_FREE_MB = 50
_SHORTEST_SECRET = 4  # blanking a placeholder such as "x" would only garble the words
_NEEDED_FOR: dict[Role, str] = {
    "organizer": "learning, summaries, perspectives, creating characters, placing people",
    "auditor": "a model's audit",
    "reply": "replies",
}


def diagnose(engine: Engine) -> Diagnosis:
    checks = []
    for name, part in (("data folder", _folder), ("database", _database), ("embedder", _embedder)):
        try:
            checks.append(SetupCheck(name, *part(engine)))
        except Exception as error:  # an embedder of the caller's own may raise anything
            checks.append(SetupCheck(name, False, reason(error)))
    if engine.unreadable:
        checks.append(SetupCheck("saved models", False, engine.unreadable))
    return _without_secrets([*checks, *_chat_models(engine, engine.roles)], engine.settings)


def diagnose_models(engine: Engine, roles: Roles) -> Diagnosis:
    return _without_secrets(list(_chat_models(engine, roles)), roles.settings)


def _without_secrets(checks: list[SetupCheck], settings: Settings) -> Diagnosis:
    for secret in _secrets(settings):
        for check in checks:
            check.name, check.detail = check.name.replace(secret, "***"), check.detail.replace(secret, "***")
    return Diagnosis(all(check.ok for check in checks), checks)


def _secrets(settings: Settings) -> list[str]:
    values = (value.get_secret_value().strip() for _, value in settings if isinstance(value, SecretStr))
    found = {form for value in values if len(value) >= _SHORTEST_SECRET for form in (value, sentence(value)[:-1])}
    return sorted(found, key=len, reverse=True)


def _folder(engine: Engine) -> tuple[bool, str]:
    folder = engine.database.path.parent
    if not engine.database.path.exists():
        return False, f"{engine.database.path} is gone, so new writes are lost. Put it back, and open it again."
    if not os.access(folder, os.W_OK | os.X_OK):
        return False, f"{folder} cannot be written to. Change its permissions, or set STORYKEN_HOME to another."
    free = shutil.disk_usage(folder).free // 2**20
    if free < _LEAST_FREE_MB:
        return False, f"{folder} has only {free} MB free. Make room, or set STORYKEN_HOME to a folder on another disk."
    return True, f"{folder}, with {free:,} MB free."


def _database(engine: Engine) -> tuple[bool, str]:
    with engine.database.write() as connection:
        stories = len(log.rows(connection))
    with engine.database.read() as connection:
        sound = connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() == "ok"
    if not sound:
        return False, f"{engine.database.path} is damaged. Restore a backup, or export the stories that still open."
    return (
        True,
        f"{engine.database.path.name} is sound, and holds {stories:,} {'story' if stories == 1 else 'stories'}.",
    )


def _embedder(engine: Engine) -> tuple[bool, str]:
    def work(encoder: Encoder, problems: list[str]) -> tuple[bool, str]:
        if problems:
            return False, f"{problems[0]} Check STORYKEN_EMBEDDER, or set it to 'none' to do without."
        if encoder.name == KEYWORDS.name:
            return True, "There is none, so recall goes by keywords alone."
        encoder.embed(["Where is the ledger?"])
        return True, f"{encoder.name.partition(':')[2].rpartition(':')[0]} works."

    return engine.encoders.run(work)


def _chat_models(engine: Engine, chosen: Roles) -> Iterator[SetupCheck]:
    settings, lacking = chosen.settings, [role for role in ROLES if not chosen.has(role)]
    unnamed = [f"{role}_model" for role in lacking] + ["model"] * (len(lacking) == len(ROLES))
    stray = [(name, end) for name in unnamed for end in ("url", "key") if getattr(settings, f"{name}_{end}")]
    for name, end in dict(reversed(stray)).items():
        setting = f"STORYKEN_{name.upper()}"
        yield SetupCheck("chat model", False, f"{setting}_{end.upper()} is set, but no model is named. Set {setting}.")
    if lacking and not stray:
        which = "" if len(lacking) == len(ROLES) else f" for the role {' or '.join(lacking)}"
        left_out = ", ".join(_NEEDED_FOR[role] for role in lacking)
        detail = f"There is none{which}. Recall and contexts work without one. Set STORYKEN_MODEL to add: {left_out}."
        yield SetupCheck("chat model", True, detail)

    callers: dict[int, tuple[Caller, list[Role]]] = {}
    broken: dict[str, list[Role]] = {}
    for role in (role for role in ROLES if role not in lacking):
        try:
            caller = engine.caller(role, roles=chosen)
            callers.setdefault(id(caller.model), (caller, []))[1].append(role)
        except StorykenError as error:
            broken.setdefault(reason(error), []).append(role)
    for problem, roles in broken.items():
        yield SetupCheck(f"{chosen.name(roles[0])} ({', '.join(roles)}): answers", False, problem)
    for caller, roles in callers.values():
        for what, ok, detail in probe(caller):
            yield SetupCheck(f"{caller.model.name} ({', '.join(roles)}): {what}", ok, detail)
