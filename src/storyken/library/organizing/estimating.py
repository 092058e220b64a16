"""What learning would take, worked out from the agenda without asking a model."""

from collections import Counter

from storyken.library.engine import Engine
from storyken.library.organizing.agenda import Wish, agenda
from storyken.store import calls
from storyken.story.learned import fingerprint


def requests(engine: Engine, story: str, wish: Wish) -> Counter[str]:
    """By purpose. The story is locked for one viewpoint at a time."""
    with engine.reading(story) as live:
        sources = agenda(engine, live, wish)
    purposes: dict[str, str] = {}
    for source in sources:
        with engine.reading(story) as live:
            tasks = list(source(live))
        purposes |= {task.key: task.purpose for task in tasks}
        # Folding a chapter in is due only once it is summarized. Viewers with the same past share that too.
        past = None
        for key in (task.key for task in tasks if task.purpose == "summarize"):
            past = fingerprint(past, key) if past else key
            purposes.setdefault(past, "recap")
    return Counter(purposes.values())


def going_rate(engine: Engine, story: str, wanted: Counter[str]) -> tuple[float | None, float | None]:
    """The dollars and the seconds that these would take, by the story's own requests so far."""
    with engine.database.read() as connection:
        past = {s.purpose: s for s in calls.spent(connection, story) if s.calls > s.failed}
    if not (like := past.get("learn")):
        return None, None
    rates = [(past.get(purpose, like), number) for purpose, number in wanted.items()]
    seconds = sum(number * spent.seconds / spent.calls for spent, number in rates)
    if any(spent.unpriced for spent, _ in rates):
        return None, seconds
    return sum(number * spent.cost / (spent.calls - spent.failed) for spent, number in rates), seconds
