"""At thorough effort, a model sifts what a context recalled. The same question is asked only once."""

from functools import partial

from storyken.errors import ModelError
from storyken.library.engine import Engine
from storyken.library.organizing.task import result
from storyken.mind import asking
from storyken.mind.prompts import refinement
from storyken.recall import tokens
from storyken.recall.context import Context, Item
from storyken.store import log, results
from storyken.story.learned import Refinement, fingerprint

_WORTH_SIFTING = 4
_MOMENT_LINES, _MOMENT_TOKENS = 3, 200


def beside_the_point(engine: Engine, story: str, context: Context) -> tuple[frozenset[str | None], list[str]]:
    """The ids of what to leave out, and a warning if the model failed."""
    items: list[Item] = [item for section in context.sections if section.name == "memories" for item in section.items]
    if len(items) < _WORTH_SIFTING:
        return frozenset(), []
    said = [line for message in context.messages[1:] for line in message["content"].splitlines()][-_MOMENT_LINES:]
    moment = [tokens.clip(line, _MOMENT_TOKENS, keep_end=True) for line in said]
    try:
        with engine.reading(story) as live:
            caller, head = engine.caller("organizer", live, context.character), live.current
            share = asking.room(caller, refinement.build(context.character, (), moment)) // len(items)
            prompt = refinement.build(context.character, [tokens.clip(item.text, share) for item in items], moment)
            key = fingerprint("refine", prompt.messages)
            known = [found.body.kept for found in live.learned.under(key, "refinement")]
        kept = known[0] if known else caller.ask(prompt, partial(refinement.read, len(items)))
    except ModelError as error:
        return frozenset(), [f"The recalled memories were not refined. {error}"]
    if not known:
        with engine.database.write() as connection:
            if log.has_epoch(connection, story, head.epoch):
                results.add(connection, head.family, [result(key, Refinement(kept=kept))])
    return frozenset(item.id for at, item in enumerate(items) if at not in kept), []
