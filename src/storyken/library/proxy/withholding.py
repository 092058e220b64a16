"""What becomes of each turn of a request, as the gate has it."""

import re
from collections.abc import Sequence

from storyken.knowledge.cast import Viewer
from storyken.knowledge.gate import Gate
from storyken.library.chats.briefing import verdict, with_remarks
from storyken.library.live import LiveStory
from storyken.library.proxy.asides import MARKER, Reading
from storyken.library.proxy.learning import Learner
from storyken.library.proxy.wording import SUMMARY

_BRACKET, _CLOSING = re.compile(r"[][]"), re.compile(r"</\w*summary>", re.IGNORECASE)
Cuts = dict[int, str | None]  # by place among the turns: what is left of its text, or None if it goes


def cuts(live: LiveStory, gate: Gate, viewers: Sequence[Viewer], learner: Learner) -> Cuts:
    turns, positions, group = learner.turns, learner.positions, learner.people.group
    placed = [(at, positions[turn.place]) for at, turn in enumerate(turns) if turn.place is not None]
    found = verdict(gate, [position for _, position in placed])
    left: Cuts = {placed[index][0]: None for index in found.hidden}
    left |= {placed[index][0]: text for index, text in found.partial.items()}
    # A line that the client has cut short must not grow back.
    left |= {at: None for at, text in left.items() if text and not _whole(live, learner, at)}
    if not group:
        left |= _with_remarks(live, placed, left)
    left |= _asides(live, [viewer for viewer in viewers if viewer.character], learner)
    for at, turn in enumerate(turns if group else ()):
        if turn.place is None and at not in left and (rest := _without_summaries(turn.text)) != turn.text:
            left[at] = rest or None
    return left


def _whole(live: LiveStory, learner: Learner, at: int) -> bool:
    turn = learner.turns[at]
    return turn.place is not None and live.timeline.events[learner.positions[turn.place]].text == turn.text


def _with_remarks(live: LiveStory, placed: Sequence[tuple[int, int]], left: Cuts) -> Cuts:
    for at, position in reversed(placed):
        event = live.timeline.events[position]
        if event.details.speaker == live.options.player:
            return {at: with_remarks(event, left[at])} if at in left else {}
    return {}


def _asides(live: LiveStory, viewers: Sequence[Viewer], learner: Learner) -> Cuts:
    """An aside may be narration, so it reaches only those who are there from before it until after it."""
    turns, events, ids = learner.turns, live.timeline.events, {v.character.id for v in viewers if v.character}

    def absent(position: int) -> set[str]:
        company = live.presence.before(position).after
        return set() if company is None else ids - company.here

    left: Cuts = {}
    run: list[int] = []
    previous = None
    for at, turn in enumerate([*turns, None]):
        if turn and not run and turn.kind == "line" and turn.place is not None:
            previous = learner.positions[turn.place]
            continue
        if turn and turn.kind == "aside":
            run.append(at)
        elif turn is None or (turn.kind == "line" and turn.place is not None):
            end = position = len(events) if turn is None or turn.place is None else learner.positions[turn.place]
            if run:
                shown = {step for aside in run for step in learner.readings.get(aside, Reading()).steps}
                away = set[str]()
                while end and (marker := events[end - 1]).id.startswith(MARKER):
                    end, who = end - 1, marker.details.who or ()
                    # An exit that has been trimmed or hidden may have come before any of these.
                    if marker.kind == "leave" and not any(k == "leave" and {*w} == {*who} for k, w in shown):
                        away |= ids.intersection(who)
                away |= absent(end) | (set() if previous is None or turn is None else absent(previous + 1))
                for aside in run:
                    steps, private = learner.readings.get(aside, Reading())
                    moved = [
                        (kind, p) for kind, who in steps for p in who if p in ids and (p in away) == (kind == "enter")
                    ]
                    if away or moved or (private and learner.people.group):
                        told = [f"{live.cast.name(person)} {kind}s." for kind, person in moved]
                        left[aside] = " ".join(told) if told and away <= {person for _, person in moved} else None
                    away ^= {person for _, person in moved}
            run, previous = [], position
    # A name alone, at the end, is a prefill that tells the model whose turn it is.
    if turns and turns[-1].label and not turns[-1].text:
        left.pop(len(turns) - 1, None)
    return left


def _without_summaries(text: str) -> str:
    """A client's summary is written from the whole chat. It runs to its closing bracket, or else to the end."""
    kept, at = [], 0
    while found := SUMMARY.search(text, at):
        kept.append(text[at : found.start()])
        at = _summary_end(text, found)
    return "".join([*kept, text[at:]]).strip() if kept else text


def _summary_end(text: str, found: re.Match[str]) -> int:
    opening, depth = found[0].lstrip(" \t#*")[0], 1
    if opening == "<" and (close := _CLOSING.search(text, found.end())):
        return close.end()
    if opening == "[" and not text.startswith("]", found.end()):
        for bracket in _BRACKET.finditer(text, found.end()):
            depth += 1 if bracket[0] == "[" else -1
            if depth <= 0 and text[bracket.end() : bracket.end() + 1] in ("", "\n"):
                return bracket.end()
    return len(text)
