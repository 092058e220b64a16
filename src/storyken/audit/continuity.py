"""contradictions."""

from collections.abc import Iterator

from storyken.audit.case import Case
from storyken.audit.findings import Finding


def contradictions(case: Case) -> Iterator[Finding]:
    yield from ()
