"""The chat models that were set up in the studio. They hold keys, so they are in a private file."""

import os
import tempfile
from collections.abc import Collection
from pathlib import Path

from pydantic import Field, SecretStr, ValidationError

from storyken.errors import StorageError
from storyken.library.settings import ContextSize, Settings
from storyken.story.fields import Model, Name, explain
from storyken.story.world import Effort

FILE = "models.json"
SLOTS = {"model": "model", "organizer": "organizer_model", "auditor": "auditor_model", "reply": "reply_model"}
SHARED = {"context": "model_context", "effort": "effort"}


class ModelChoice(Model):
    """A chat model and where it is served."""

    name: Name = Field(description="Its name at the server, or `openai:NAME`, `anthropic:NAME` or `gemini:NAME`.")
    url: str | None = Field(default=None, max_length=2000, description="An OpenAI-compatible server's address.")
    key: str | None = Field(
        default=None,
        max_length=4000,
        repr=False,
        description="If left out, the saved key stays, but only while the address does. Empty takes it away.",
    )


class ModelChoices(Model):
    """Only what is sent changes, and null takes a choice away."""

    model: ModelChoice | None = Field(default=None, description="For every role that has no model of its own.")
    organizer: ModelChoice | None = None
    auditor: ModelChoice | None = None
    reply: ModelChoice | None = None
    context: ContextSize | None = Field(default=None, description="The server's context length in tokens.")
    effort: Effort | None = Field(default=None, description="For stories that set none.")


def fixed(settings: Settings, objects: Collection[str]) -> dict[str, list[str]]:
    """The choices that the environment or an argument has made, each with the variables that made it."""
    given = {*settings.model_fields_set, *objects}
    names = {slot: (own, f"{own}_url", f"{own}_key") for slot, own in SLOTS.items()}
    found = {
        choice: [f"STORYKEN_{name.upper()}" for name in each if name in given]
        for choice, each in (names | {choice: (name,) for choice, name in SHARED.items()}).items()
    }
    return {choice: variables for choice, variables in found.items() if variables}


def applied(settings: Settings, kept: ModelChoices, taken: Collection[str]) -> Settings:
    """A model's name, address and key come whole from one side, so that neither's key meets the other's address."""
    changes: dict[str, object] = {}
    for choice, value in kept:
        if value is None or choice in taken:
            continue
        if isinstance(value, ModelChoice):
            own = SLOTS[choice]
            changes[own] = value.name
            changes[f"{own}_url"] = SecretStr(value.url) if value.url else None
            changes[f"{own}_key"] = SecretStr(value.key) if value.key else None
        else:
            changes[SHARED[choice]] = value
    return settings.model_copy(update=changes)


def read(folder: Path) -> tuple[ModelChoices, str | None]:
    """What is kept, and why it cannot be used. A bad file must not shut anyone out of the form that replaces it."""
    try:
        return ModelChoices.model_validate_json((folder / FILE).read_bytes()), None
    except (FileNotFoundError, NotADirectoryError):
        return ModelChoices(), None
    except OSError as error:
        why = error.strerror
    except ValidationError as error:
        why = explain(error.errors(include_input=False))
    return ModelChoices(), f"{folder / FILE} cannot be used ({why}). Set the model up again, or delete that file."


def write(folder: Path, kept: ModelChoices) -> None:
    path = folder / FILE
    try:
        if not kept.model_dump(exclude_none=True):
            return path.unlink(missing_ok=True)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=folder, prefix=f".{FILE}.")  # with mode 0600
        try:
            with os.fdopen(handle, "wb", buffering=0) as file:
                file.write(kept.model_dump_json(exclude_none=True, indent=2).encode())
                os.fsync(handle)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(f"Cannot keep the models in {path}: {error.strerror}.") from None
