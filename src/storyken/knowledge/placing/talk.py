"""Placing people from what is said."""

from storyken.knowledge.moment import Moment
from storyken.knowledge.placing.meetings import speaking, spoken_to
from storyken.knowledge.placing.partings import called_back, going, gone, lingering, obeying
from storyken.knowledge.placing.recent import Recent
from storyken.knowledge.placing.saying import said
from storyken.story.inferred import Placing


def from_line(moment: Moment) -> Placing:
    speaker = moment.speaker
    if speaker is None:
        return Placing()
    line, recent = said(moment.text, moment.people), Recent(moment)
    moves = [*speaking(speaker, line, recent), *spoken_to(speaker, line, recent), *lingering(speaker, line, recent)]
    if line.cues:
        moves += [*gone(speaker, line, recent), *going(speaker, line, recent)]
    moves += [*called_back(speaker, line, recent), *obeying(speaker, line, recent)]
    # In a script people say farewell and stay, and call on the absent: only its directions move them.
    return Placing(tuple(moves)) if moves and not recent.staged else Placing()
