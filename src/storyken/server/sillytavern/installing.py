"""Putting the extension in a SillyTavern user's folder, with the server's address and token."""

import json
import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from storyken.errors import ConflictError, InvalidInputError, StorageError
from storyken.library.settings import Settings
from storyken.limits import DEFAULT_HOST, DEFAULT_PORT
from storyken.server.addresses import KeptOrigins, allowed_origin
from storyken.server.secret import server_token
from storyken.server.sillytavern.finding import Tavern, find

_SOURCE = Path(__file__).with_name("extension")
_MARK = b'"storykenIntercept"'


@dataclass(frozen=True, slots=True)
class Installed:
    """`url` is where the extension looks for the server, and `origins` are the pages that may now call it."""

    folder: str
    upgraded: bool
    url: str
    origins: list[str]
    warnings: list[str]


def install(
    folder: Path, settings: Settings, *, user: str | None = None, url: str | None = None, origins: Iterable[str] = ()
) -> Installed:
    """Install or upgrade. Without `url`, an upgrade keeps the address that it had."""
    try:
        tavern = find(folder)
        target = tavern.user(user) / "extensions" / "storyken"
        upgraded = _is_ours(target)
        url = _address(url or _earlier_address(target) or f"http://{DEFAULT_HOST}:{DEFAULT_PORT}")
        allowed = list(dict.fromkeys(map(allowed_origin, [*tavern.origins, *origins])))
        _replace(target, {"url": url, "token": server_token(settings)})
        KeptOrigins(settings.folder).keep(allowed)
    except OSError as error:
        raise StorageError(f"Cannot install the extension: {error.filename}: {error.strerror}.") from None
    return Installed(str(target), upgraded, url, allowed, _warnings(tavern))


def _is_ours(target: Path) -> bool:
    if not target.exists() and not target.is_symlink():
        return False
    manifest = target / "manifest.json"
    if target.is_symlink() or (target / ".git").exists() or not (manifest.is_file() and _MARK in manifest.read_bytes()):
        raise ConflictError(f"{target} was not put there by this command. Move it away, and try again.")
    return True


def _earlier_address(target: Path) -> str | None:
    try:
        return str(json.loads((target / "connection.json").read_bytes())["url"])
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _address(url: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and "@" not in parts.netloc:
            return (
                f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}"  # a pasted link has the token in its query
            )
    except ValueError:
        pass
    raise InvalidInputError(f"The server's address must be written in full, as in http://127.0.0.1:{DEFAULT_PORT}.")


def _replace(target: Path, connection: dict[str, str]) -> None:
    """The copy is made outside `extensions`, so that SillyTavern never finds half of one."""
    target.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".storyken-", dir=target.parent.parent) as staging:
        new, old = Path(staging, "new"), Path(staging, "old")
        new.mkdir()
        for file in _SOURCE.iterdir():
            shutil.copyfile(file, new / file.name)
        # JSON, since any site could load a script. Only its owner reads it on disk.
        (new / "connection.json").touch(0o600)
        (new / "connection.json").write_text(json.dumps(connection))
        if target.exists():
            target.rename(old)
        try:
            new.rename(target)
        except BaseException:
            if old.exists():
                old.rename(target)
            raise


def _warnings(tavern: Tavern) -> list[str]:
    warnings = []
    if tavern.config is None:
        warnings.append(
            "No config.yaml was found, so port 8000 is assumed. For another, add --origin http://HOST:PORT."
        )
    if tavern.setting("extensions", "enabled") is False:
        warnings.append("Extensions are turned off in SillyTavern's config.yaml. Set extensions.enabled to true.")
    if tavern.setting("listen"):
        warnings.append(
            "SillyTavern listens to other machines. Whoever can open it as this user can read storyken's token. "
            "To play from another device, add --url and --origin."
        )
    return warnings
