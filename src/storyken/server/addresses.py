"""Which host names may reach the server, and which web pages may call it."""

import ipaddress
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from storyken.errors import InvalidInputError

_AUTHORITY = r"(?P<name>[a-z0-9_.-]+|\[[0-9a-f:.]+\])(?::[0-9]{1,5})?"
_HOST = re.compile(_AUTHORITY)
_ORIGIN = re.compile(rf"[a-z][a-z0-9+.-]*://{_AUTHORITY}")


class KeptOrigins:
    """The origins in the data folder's `origins` file, one a line, after any that are `given`."""

    def __init__(self, folder: Path, given: Iterable[str] = ()) -> None:
        self._path, self._given = folder / "origins", tuple(given)

    def __iter__(self) -> Iterator[str]:
        yield from self._given
        with suppress(OSError):
            for line in self._path.read_text(errors="replace").split():
                with suppress(InvalidInputError):
                    yield allowed_origin(line)

    def keep(self, origins: Iterable[str]) -> None:
        known = set(self)
        if new := [origin for origin in origins if origin not in known]:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._path.open("a") as file:
                file.write("".join(f"\n{origin}" for origin in new) + "\n")


class Addresses:
    def __init__(self, hosts: Iterable[str], origins: Iterable[str]) -> None:
        self._names = {"localhost", "127.0.0.1", *map(_allowed_name, hosts)}
        self._origins = set(map(allowed_origin, origins))
        # Read again for an origin that is not known, so that connecting a client needs no restart.
        self._kept = origins if isinstance(origins, KeptOrigins) else ()

    def knows_host(self, host: str) -> bool:
        """DNS rebinding needs a name, so any IP address is safe. Any port will do, since tunnels change it."""
        match = _HOST.fullmatch(host.lower())
        return match is not None and (match["name"] in self._names or _is_ip(match["name"].strip("[]")))

    def knows_origin(self, origin: str, host: str) -> bool:
        """The server's own pages, which a proxy may serve over HTTPS, and the origins that were listed."""
        origin, host = origin.lower(), host.lower()
        return origin in self._origins or origin in (f"http://{host}", f"https://{host}") or origin in self._kept


def _is_ip(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def _allowed_name(host: str) -> str:
    if _is_ip(host):
        return host
    if match := _HOST.fullmatch(host.lower()):
        return match["name"]
    raise InvalidInputError(f"{host!r} is not a host name. Give each in full, as in stories.example.com.")


def allowed_origin(origin: str) -> str:
    """The origin as a browser writes it."""
    written = origin.lower().removesuffix("/")
    if not _ORIGIN.fullmatch(written):
        raise InvalidInputError(f"{origin!r} is not an origin. Give each in full, as in http://localhost:8000.")
    return written.removesuffix({"http": ":80", "https": ":443"}.get(written.partition(":")[0], ""))
