"""Fills a token budget from one viewpoint."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from storyken.knowledge.viewpoint import Person
from storyken.recall import history, moments, tokens
from storyken.recall.context import Item, SectionName, inert, rules
from storyken.recall.corpus import Corpus
from storyken.recall.entries import Catalogue
from storyken.recall.offers import Offer, from_memory, from_setting, offer
from storyken.recall.query import Query, after, stored
from storyken.recall.ranking import Method, method, rank

_QUERY_TURNS, _QUERY_PASSAGES = 2, 6
_MOMENTS_SHARE = 0.4  # a third, and some to spare because moments come whole
_LATEST_SHARE = 0.15
_SECTION_TOKENS = 16
_LEAST_WORTH_CUTTING = 30


class Request(NamedTuple):
    message: str
    speaker: Person | None  # whoever says the message
    budget: int
    turns: int
    moments: int
    without: frozenset[str | None] = frozenset()  # ids of moments and memories that a model found beside the point
    by_line: bool = False  # `turns` counts single passages
    loosely: bool = False  # entries are found by synonyms too


class Chosen(NamedTuple):
    taken: list[Offer]  # in reading order within each section
    left_out: list[Offer]
    recent: range  # of views
    tokens: int
    method: Method
    short: bool  # something that should always be in was cut or left out


FromMind = Callable[[Query, Person | None], tuple[list[Offer], list[Offer]]]


def offered(
    corpus: Corpus, catalogue: Catalogue, from_mind: FromMind, query: Query, request: Request
) -> tuple[Query, list[Offer], list[Offer]]:
    """The query with the last few passages behind it, what should be in whatever the budget, and what is welcome."""
    first = max(history.turns_back(corpus, _QUERY_TURNS), corpus.count - _QUERY_PASSAGES)
    earlier = corpus.text[first:][::-1].tolist()
    said = [request.message, *(corpus.index.texts.values[text] for text in earlier)]
    if earlier and not request.message.strip():  # then the latest passage is what is being answered
        query = stored(earlier.pop(0), corpus.index)
    query = after(query, earlier, corpus.index)
    speaker = request.speaker if request.message else None
    needed, welcome = from_setting(corpus.viewpoint, catalogue, query, said, speaker, request.loosely)
    in_mind, at_hand = from_mind(query, speaker)
    return query, [*needed, *in_mind], [*at_hand, *welcome]


def compose(corpus: Corpus, catalogue: Catalogue, from_mind: FromMind, query: Query, request: Request) -> Chosen:
    viewpoint, budget = corpus.viewpoint, request.budget
    query, needed, welcome = offered(corpus, catalogue, from_mind, query, request)
    page = Page(corpus, request, [*needed, *welcome], rules(viewpoint.viewer))
    everything_fits = page.whole_story_fits(sum(item.cost for item in needed))
    rest = budget if everything_fits or not request.moments else budget - int(budget * _MOMENTS_SHARE)
    held = min(int(budget * _LATEST_SHARE), page.latest_cost)
    page.fill_setting(len(needed), rest - held)
    page.cut_setting(len(needed), rest - int(budget * _LATEST_SHARE) * bool(held))
    page.fill_history(rest)
    page.fill_setting(len(page.setting), rest)
    page.fill_moments(query, page.first_recent)
    page.fill_setting(len(page.setting), budget)
    page.fill_history(budget)
    taken = page.finish()
    short = any(page.placed.get(position) is not item for position, item in enumerate(needed))
    recent = range(page.first_recent, len(viewpoint))
    return Chosen(taken, page.left_out, recent, page.spent, method(query), short)


class Page:
    """What has been placed so far, and what it cost. Each `limit` is on the total."""

    def __init__(self, corpus: Corpus, request: Request, setting: list[Offer], ground: str) -> None:
        self.corpus, self.request, self.setting = corpus, request, setting
        self.spent = 0
        self.placed: dict[int, Offer] = {}  # by position in `setting`
        self.left_out: list[Offer] = []
        self.first_recent = len(corpus.viewpoint)
        self._sections: set[SectionName] = set()
        self._recalled: dict[int, Offer] = {}  # by view
        self._remembered: list[tuple[int, Offer]] = []  # each with its latest view
        self._recent: deque[Offer] = deque()

        ground = tokens.clip(ground, request.budget // 2)
        self._rules = offer("rules", Item("rules", None, ground), "always")
        self._take(self._rules, request.budget)
        if corpus.viewpoint.away and request.turns and self._take(gap := history.missed(), request.budget):
            self._recent.append(gap)

        # Someone who has just come must know so, even if no history fits.
        self._arrival, self._bridge = history.unanswered_arrival(corpus.viewpoint), list[Offer]()
        if self._arrival is not None:
            bridge = history.bridge_line(corpus.viewpoint.bridge(self._arrival), corpus.viewpoint.view(self._arrival))
            room = min(self._room("recent", request.budget), request.budget * 3 // 10)
            if bridge.cost > room:
                bridge = bridge.worded(tokens.clip(bridge.item.text.removesuffix("</bridge>"), room - 6) + "</bridge>")
            self._bridge = [bridge] if self._take(bridge, request.budget) else []

        self._waiting: deque[list[Offer]] = deque()
        self._waiting_cost = 0
        for lines in history.latest_first(corpus, request.turns, request.by_line):
            self._waiting.append(lines)
            self._waiting_cost += sum(line.cost for line in lines)
            if self._waiting_cost > request.budget:
                break
        self.latest_cost = _SECTION_TOKENS + sum(line.cost for line in self._waiting[0]) if self._waiting else 0

    def whole_story_fits(self, beside: int) -> bool:
        cost = self.spent + self._waiting_cost + beside + 5 * _SECTION_TOKENS
        return len(self._waiting) == len(self.corpus.viewpoint) and cost <= self.request.budget

    def fill_setting(self, count: int, limit: int) -> None:
        for position, item in enumerate(self.setting[:count]):
            if position not in self.placed and self._take(item, limit):
                self.placed[position] = item

    def cut_setting(self, count: int, limit: int) -> None:
        """Part of a long sheet or pin is better than none."""
        for position, item in enumerate(self.setting[:count]):
            room = self._room(item.section, limit)
            if position not in self.placed and room >= _LEAST_WORTH_CUTTING:
                self.placed[position] = item.worded(tokens.clip(item.item.text, room))
                self._take(self.placed[position], limit)

    def fill_history(self, limit: int) -> None:
        while self._waiting and self.first_recent - 1 not in self._recalled:
            viewpoint, index, lines = self.corpus.viewpoint, self.first_recent - 1, self._waiting[0]
            if index == self._arrival and self._bridge:
                lines = [self._bridge[0]._replace(cost=0) if item.item.kind == "bridge" else item for item in lines]
            *gap, line = lines
            room = self._room("recent", limit) - sum(item.cost for item in gap)
            if line.cost > room:
                view = viewpoint.view(index)
                room -= line.cost - tokens.estimate(view.text) + 2
                if self.first_recent < len(self.corpus.viewpoint) or room < _LEAST_WORTH_CUTTING or not view.text:
                    return
                # Even the latest passage is too long. Its end is what a reply follows on from.
                line = line.worded(
                    history.line(viewpoint, index, view._replace(text=tokens.clip(view.text, room, keep_end=True)))
                )
            self._recent.extendleft([item for item in (line, *reversed(gap)) if self._take(item, limit)])
            self._waiting.popleft()
            self.first_recent -= 1

    def fill_moments(self, query: Query, before: int) -> None:
        corpus, budget = self.corpus, self.request.budget
        ranking = rank(corpus, query, self.request.moments, int(corpus.views.searchsorted(before)))
        found = moments.recalled(corpus, ranking)
        placed = {item.item.id for item in self.placed.values()} | self.request.without
        for (passage, _, index, held, label), reasons in zip(
            found, ranking.reasons([f.passage for f in found]), strict=True
        ):
            why = ", ".join(reasons) or "the closest of what is left"
            if held:
                if held.memory.id not in placed:
                    self._remember(index, from_memory(held, corpus.mind.lived, label, why))
                continue
            view, ago = corpus.viewpoint.view(index), corpus.count - passage
            if view.event in self.request.without:
                continue
            stamp = inert(f"[{label + '; ' if label else ''}{ago} passage{'s' * (ago > 1)} ago] ")
            moment = offer(
                "memories", Item("moment", view.event, stamp + history.line(corpus.viewpoint, index, view)), why
            )
            excess = moment.cost - self._room("memories", budget)
            if excess > 0 and 3 * sum(item.cost for item in self._recalled.values()) < budget:
                room = tokens.estimate(view.text) - excess - 2
                if room >= _LEAST_WORTH_CUTTING:
                    text = tokens.excerpt(view.text, room, set(query.mentions))
                    moment = moment.worded(stamp + history.line(corpus.viewpoint, index, view._replace(text=text)))
            if self._take(moment, budget):
                self._recalled[index] = moment
            else:
                self.left_out.append(moment)

    def _remember(self, view: int, memory: Offer) -> None:
        if self._take(memory, self.request.budget):
            self._remembered.append((view, memory))
        else:
            self.left_out.append(memory)

    def finish(self) -> list[Offer]:
        if self._arrival is not None and self._arrival < self.first_recent:
            self._recent.extendleft(self._bridge)
        opening = history.opening(self.corpus, self.first_recent)
        self._recent.extendleft([item for item in opening if self._take(item, self.request.budget)])
        self.left_out += [item for position, item in enumerate(self.setting) if position not in self.placed]
        self.left_out += [
            lines[-1] for back, lines in enumerate(self._waiting, 1) if self.first_recent - back not in self._recalled
        ]
        setting = [self.placed[position] for position in sorted(self.placed)]
        recalled = sorted([*self._recalled.items(), *self._remembered], key=lambda pair: pair[0])
        return [self._rules, *setting, *(item for _, item in recalled), *self._recent]

    def _room(self, section: SectionName, limit: int) -> int:
        return limit - self.spent - (0 if section in self._sections else _SECTION_TOKENS)

    def _take(self, item: Offer, limit: int) -> bool:
        room = self._room(item.section, limit)
        if item.cost <= room:
            self.spent = limit - room + item.cost
            self._sections.add(item.section)
        return item.cost <= room
