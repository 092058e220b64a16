"""What SillyTavern's folder says about where its users are and how a browser reaches it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from storyken.errors import InvalidInputError

_DEFAULT_PORT = 8000


@dataclass(frozen=True, slots=True)
class Tavern:
    users: list[Path]
    config: dict[str, Any] | None

    def setting(self, *path: str) -> Any:
        value: Any = self.config
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    @property
    def origins(self) -> list[str]:
        port = self.setting("port") or _DEFAULT_PORT
        if not (str(port).isdecimal() and 0 < int(port) <= 65_535):
            raise InvalidInputError(f"The port in SillyTavern's config.yaml, {port!r}, is not a port.")
        scheme = "https" if self.setting("ssl", "enabled") else "http"
        hosts = ["127.0.0.1", "localhost", *(["[::1]"] if self.setting("protocol", "ipv6") else [])]
        return [f"{scheme}://{host}:{port}" for host in hosts]

    def user(self, name: str | None) -> Path:
        """The token reads every story, so it goes to one user at a time."""
        chosen = [user for user in self.users if name in (None, user.name)]
        if len(chosen) == 1:
            return chosen[0]
        problem = "SillyTavern has several users" if name is None else f"SillyTavern has no user {name!r} there"
        raise InvalidInputError(f"{problem}. Choose with --user: {', '.join(user.name for user in self.users)}.")


def find(folder: Path) -> Tavern:
    """`folder` is SillyTavern's own, its data folder, or one user's."""
    folder = folder.expanduser().resolve()
    if not folder.is_dir():
        raise InvalidInputError(f"{folder} is not a folder. Give the one that holds SillyTavern's config.yaml.")
    nearby = [folder, *folder.parents[:2]]
    # Under Docker, the file is in `config/`.
    files = [home / name for home in nearby for name in ("config.yaml", "config/config.yaml")]
    config = next((config for file in files if (config := _config(file))), None)
    roots = [folder / str((config or {}).get("dataRoot") or "data"), folder / "data", folder]
    for candidates in ([folder], *(sorted(root.glob("*/")) for root in roots)):
        if users := [user for user in candidates if (user / "settings.json").is_file() and (user / "chats").is_dir()]:
            return Tavern(users, config)
    raise InvalidInputError(
        f"{folder} has no SillyTavern user in it. Give the folder that holds SillyTavern's config.yaml, "
        "and start SillyTavern once first if it is new."
    )


def _config(file: Path) -> dict[str, Any] | None:
    if not file.is_file():
        return None
    try:
        config = yaml.safe_load(file.read_bytes())
    except (yaml.YAMLError, RecursionError):
        raise InvalidInputError(f"{file} is not valid YAML.") from None
    return config if isinstance(config, dict) and config.keys() & {"dataRoot", "whitelistMode", "port"} else None
