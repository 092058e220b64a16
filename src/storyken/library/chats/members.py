"""Entrances and exits that follow from who is in a group chat."""

from collections.abc import Sequence

from storyken.knowledge.moment import Company
from storyken.library import editing
from storyken.library.chats.casting import written
from storyken.library.chats.results import ChatMember
from storyken.library.draft import Draft
from storyken.library.live import LiveStory
from storyken.story.chat import Transcript
from storyken.story.sent import NewEvent


def see_off(draft: Draft, before: Sequence[str] | None) -> None:
    """Whoever has been taken out of the chat hears no more of it."""
    live = draft.live
    there = frozenset().union(*_company(live))
    if gone := [person for person in before or () if person not in (live.options.leads or ()) and person in there]:
        editing.insert(draft, len(live.timeline), [NewEvent(kind="leave", who=tuple(gone))])


def let_in(draft: Draft, transcript: Transcript, new_question: bool) -> None:
    """A member of whom the story has said nothing is there from now on, and for a message that awaits an answer."""
    live, cast = draft.live, draft.live.cast
    if cast.pair:
        return
    if transcript.members is not None:
        people = [p for name in transcript.members for p in cast.roster.exactly(written(cast, name, name))[:1]]
    else:
        people = list(live.options.leads or ()) if transcript.cards or transcript.cast else []
    if unplaced := set(people) - live.presence.everyone() if people else None:
        for details in {event.details for event in live.timeline.events}:
            unplaced -= {cast.identify(p) for p in (*(details.who or ()), *(m.person for m in details.placing.moves))}
    if unplaced:
        editing.insert(draft, len(live.timeline) - new_question, [NewEvent(kind="enter", who=tuple(sorted(unplaced)))])


def whereabouts(live: LiveStory) -> list[ChatMember]:
    company = _company(live)
    states = {person: state for state in Company._fields for person in getattr(company, state)}
    return [
        ChatMember(c.id, c.name, states.get(c.id, "away"), c.id == live.options.player)
        for c in live.cast.characters.values()
    ]


def _company(live: LiveStory) -> Company:
    return live.presence.before(len(live.timeline)).after or Company(frozenset(live.cast.pair or ()))
