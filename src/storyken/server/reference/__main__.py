"""Prints the route reference that is kept in the docs."""

import sys

from storyken.server.reference import markdown
from storyken.server.reference.openapi import spec

sys.stdout.buffer.write(markdown.render(spec()).encode())
