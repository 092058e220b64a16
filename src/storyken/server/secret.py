"""The secret that every request must carry."""

import os
import re
import secrets
from pathlib import Path

from storyken.errors import InvalidInputError, StorageError
from storyken.library.settings import Settings


def server_token(settings: Settings) -> str:
    """The token in the settings, or else the data folder's own, which is made on first use."""
    if settings.token is not None:
        return sendable(settings.token.get_secret_value(), "STORYKEN_TOKEN")
    path = settings.folder / "token"
    try:
        return sendable(_kept(path), f"The token in {path}")
    except OSError as error:
        raise StorageError(f"Cannot keep a token in {path}: {error.strerror}. Set STORYKEN_TOKEN instead.") from None


def sendable(token: str, source: str) -> str:
    if not re.fullmatch(r"[!-~]+", token):
        raise InvalidInputError(f"{source} must be printable ASCII with no spaces, so that it fits in a header.")
    return token


def _kept(path: Path) -> str:
    """Servers that start at the same moment each append a line, and all go by the first, so no lock is needed."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600), "a+b", buffering=0) as file:
        if path.stat().st_mode & 0o077:
            path.chmod(0o600)
        file.seek(0)
        if not file.read().strip():
            file.write(f"{secrets.token_urlsafe(32)}\n".encode())
            os.fsync(file.fileno())
        file.seek(0)
        return file.read().strip().splitlines()[0].decode(errors="replace")
