"""A message that is not in the story yet, as it would reach one viewer."""

from storyken.knowledge.gate import Gate
from storyken.knowledge.moment import Company, Moment
from storyken.knowledge.sight import namer
from storyken.knowledge.viewpoint import Person
from storyken.knowledge.views import perceived
from storyken.story.events import Details, Event


def as_perceived(gate: Gate, message: str, speaker: Person | None) -> str:
    """The message less its thoughts, its remarks out of character, its whispers to others, and what is only seen."""
    viewer, cast = gate.viewer, gate.cast
    if viewer.character is None or not message.strip():
        return message
    # Rules that read text are slow to import, and not every process needs them.
    from storyken.knowledge.perceiving.private import private_spans

    standing, by = gate.presence.before(gate.end), speaker.id if speaker else None
    here = frozenset(filter(None, (viewer.character.id, by)))
    if standing.after and viewer.character.id in standing.after.here:
        here |= standing.after.here
    private = private_spans(Moment("line", by, message, Company(here), (), 0, cast.people(standing.met)), ())
    sees = not standing.after or viewer.character.id not in standing.after.hearing
    if sees and not private:
        return message
    event = Event(0, 0, "", "line", message, Details(by, speaker.name if speaker else None, private=private))
    return perceived(event, viewer.ids, sees, namer(event, cast)) or ""
