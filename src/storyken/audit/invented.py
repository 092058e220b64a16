"""invented_past."""

from collections.abc import Iterator

from storyken.audit.case import Case
from storyken.audit.findings import Finding


def invented_past(case: Case) -> Iterator[Finding]:
    yield from ()
