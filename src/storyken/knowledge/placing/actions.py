"""Placing people from narrated comings and goings."""

from storyken.knowledge.moment import Moment
from storyken.knowledge.placing.acting import stage
from storyken.knowledge.placing.acting.passage import read
from storyken.story.inferred import Placing


def from_actions(moment: Moment) -> Placing:
    if moment.speaker and moment.speaker not in moment.company.here:
        return Placing(tuple(stage.was_there(moment, moment.speaker)))
    return Placing(tuple(stage.directions(moment, read(moment)) or ()))
