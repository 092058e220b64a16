"""The SillyTavern extension, which is in `extension/`, and its installer."""

from storyken.server.sillytavern.installing import Installed, install

__all__ = ["Installed", "install"]
