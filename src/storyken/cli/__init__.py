"""The command line: a thin shell over the Python API. The engine is imported only once a command needs it."""

from storyken.cli.running import main

__all__ = ["main"]
