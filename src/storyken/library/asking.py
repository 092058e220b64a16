"""Who knows a thing: find where the story tells it, as the author, then ask the gate who has those words."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from storyken.knowledge import claims
from storyken.knowledge.gate import Gate
from storyken.knowledge.sight import NONE
from storyken.library.awaiting import await_everyone
from storyken.library.engine import Engine
from storyken.library.lenses import Lens
from storyken.library.live import LiveStory, collector_paused
from storyken.library.reading import with_notice
from storyken.library.results import How, Knower, Knowledge, Quote
from storyken.library.testimony import how_known
from storyken.recall import evidence, words
from storyken.recall.encoder import Encoder
from storyken.recall.entries import Catalogue, Listing
from storyken.recall.evidence import Weighing
from storyken.recall.query import Query, ask
from storyken.story.ledger import Claim
from storyken.story.world import Entry, KnownBy

_ABOUT_IT = 0.3  # the least of a query that a text must cover to be about it at all; less of a long one
_LIKELY = 0.65  # a character knows if what they perceived is this likely to include the telling
_NEARLY = 0.8
_ANSWER_SHARE = 0.6
_MOST_QUOTES = 3


class _Background(NamedTuple):
    """An entry, a core memory or a part of a sheet that bears the query out."""

    cover: float
    quote: Quote
    entry: Entry | None
    known_by: KnownBy
    owner: str | None

    def reaches(self, gate: Gate) -> bool:
        return gate.knows_entry(self.entry) if self.entry else gate.knows(self.known_by, self.owner)


def who_knows(engine: Engine, story: str, text: str, as_of: str | None) -> Knowledge:
    notes = await_everyone(engine, story, as_of)

    def work(encoder: Encoder, warnings: list[str]) -> Knowledge:
        query = ask(evidence.subject(text), encoder)
        with engine.reading(story) as live, collector_paused():
            cast = live.cast_as_of(as_of)
            author = live.lenses.lens(cast.viewer("@author"), as_of)
            telling = _Telling(live, author, encoder, query, text)
            background = list(_background(live, author, encoder, telling.weighing))
            claimed = _claims(live, encoder, telling.weighing)
            best = max([telling.cover, *(item.cover for item in background)])
            claimed = _closest(claimed, best)
            least = max(2 * _ABOUT_IT, 0.9 * best)
            background = [item for item in background if item.cover >= least or telling.is_in(item.quote.text)]
            told = telling.cover >= max(min(_ABOUT_IT, 1 / (len(query.terms) + 1)), _NEARLY * best * bool(background))
            # The ledger's word counts for more than a passage that only comes near.
            told &= all(telling.cover >= _NEARLY * cover or telling.is_in(c.wording) for cover, c in claimed)

            characters = sorted(cast.characters.values(), key=lambda character: character.name)

            def answers(split: bool) -> Iterator[Knower | None]:
                for character in characters:
                    gate = live.lenses.gate(cast.viewer(character.id), as_of)
                    knower = _from_background(gate, background) or (telling.knower(gate, split) if told else None)
                    held = (_from_claim(gate, claim, telling.weighing) for _, claim in claimed)
                    yield min(filter(None, (knower, *held)), key=lambda way: gate.when(way.since), default=None)

            found = list(answers(split=False))
            if told and not any(found):
                found = list(answers(split=True))
            knowers = list(filter(None, found))
            others = [character.name for character, knower in zip(characters, found, strict=True) if not knower]
            return Knowledge(
                [knower.character for knower in knowers], others, knowers, with_notice([*warnings, *notes], query)
            )

    return engine.encoders.run(work)


def _background(live: LiveStory, author: Lens, encoder: Encoder, weighing: Weighing) -> Iterator[_Background]:
    if author.lore.entries:
        catalogue = live.lenses.all_entries(author, encoder)
        entries = [
            live.cast.setting.entries[entry.id]
            for entry, _ in catalogue.meant(weighing.query)
            if entry.id in live.cast.setting.entries
        ]
        covers = weighing.cover(catalogue.index, catalogue.index.texts.numbers(entry.wording for entry in entries))
        for entry, cover in zip(entries, covers.tolist(), strict=True):
            yield _Background(cover, Quote(weighing.best_sentence(entry.text), entry=entry.id), entry, "author", None)
    core = [m for m in live.cast.setting.memories.values() if m.status == "active" and not m.evidence]
    for memory, cover in zip(core, weighing.cover_in_words([m.wording for m in core]).tolist(), strict=True):
        if cover >= _ABOUT_IT:
            yield _Background(
                cover, Quote(weighing.best_sentence(memory.body), memory=memory.id), None, "owner", memory.character
            )
    sheets = [(c, title, part) for c in live.cast.setting.characters.values() for title, part in c.sheet.items()]
    covers = weighing.cover_in_words([f"{character.name} {title} {part.text}" for character, title, part in sheets])
    for (character, _, part), cover in zip(sheets, covers.tolist(), strict=True):
        if cover >= _ABOUT_IT:
            quote = Quote(weighing.best_sentence(part.text), sheet=character.name)
            yield _Background(cover, quote, None, part.known_by, character.id)


def _claims(live: LiveStory, encoder: Encoder, weighing: Weighing) -> list[tuple[float, Claim]]:
    """The claims nearest to the query, and how much of it each covers."""
    approved = {key: claim for key, claim in live.cast.setting.claims.items() if claim.review == "approved"}
    if not approved:
        return []
    index = live.lenses.entries(encoder)
    catalogue = Catalogue(Listing(list(map(claims.as_entry, approved.values())), index))
    near = [approved[entry.id] for entry, _ in catalogue.meant(weighing.query)]
    near = [claim for claim in near if claims.stands(live.timeline, claim)]
    covers = weighing.cover(index, index.texts.numbers(claim.wording for claim in near))
    return list(zip(covers.tolist(), near, strict=True))


def _closest(claimed: list[tuple[float, Claim]], best: float) -> list[tuple[float, Claim]]:
    least = max(2 * _ABOUT_IT, 0.9 * max([best, *(cover for cover, _ in claimed)]))
    return [(cover, claim) for cover, claim in claimed if cover >= least]


def _from_claim(gate: Gate, claim: Claim, weighing: Weighing) -> Knower | None:
    if not claims.holds(gate, claim):
        return None
    since = claims.since(gate, claim)
    if since and since == claim.first_seen and claims.witnessed(gate, claim):
        position = gate.timeline.position(since)
        view = gate.timeline.texts.values[gate.sight.text[position]]
        quote = claim.quote if claim.quote and claim.quote in view else weighing.best_sentence(view)
        knower = how_known(gate, [(position, quote)])
        knower.quotes[0].claim = claim.id
        return knower
    how: How = "learned" if since else "background"
    return Knower(gate.viewer.name, since, how, None, [Quote(claim.wording, claim=claim.id)])


def _from_background(gate: Gate, background: list[_Background]) -> Knower | None:
    known = [item for item in background if item.reaches(gate)]
    if not known:
        return None
    events = [gate.controls.granted.get(item.entry.id) if item.entry else None for item in known]
    since = None if None in events else min(filter(None, events), key=gate.timeline.position)
    quotes = [item.quote for item in known[:_MOST_QUOTES]]
    return Knower(gate.viewer.name, since, "learned" if since else "background", None, quotes)


class _Telling:
    """The passages where the thing may have been told, and the words of the likeliest."""

    def __init__(self, live: LiveStory, author: Lens, encoder: Encoder, query: Query, asked: str) -> None:
        corpus = live.lenses.corpus(author, encoder)
        self._index, self._texts, self._question = corpus.index, live.timeline.texts.values, evidence.is_question(asked)
        self.weighing = weighing = evidence.weigh(corpus, query)
        self._positions = np.flatnonzero(author.gate.sight.text != NONE)[corpus.views[weighing.passages]]
        self._whole = corpus.text[weighing.passages]
        self._covers: dict[int, float] = {}
        self.cover, self._fact = 0.0, ""
        if not len(self._whole):
            return
        covers = np.array(self._covered(self._whole.tolist()))
        asks = np.array([evidence.only_asks(self._texts[text]) for text in self._whole])
        # A bare answer holds what its question did, unless the story says the thing outright somewhere.
        answers = np.append(False, asks[:-1] & (np.diff(weighing.passages) == 1)) & ~asks
        answers &= _NEARLY * np.roll(covers, 1) > (covers * ~asks).max()
        answers &= [not evidence.pleads_ignorance(self._texts[text]) for text in self._whole]
        covers = np.where(answers, np.maximum(covers, np.roll(covers, 1)), covers) * ~asks
        fitting = [evidence.could_answer(asked, self._texts[text]) for text in self._whole]
        self._chance = weighing.likelihood(asks | ~answers & ~np.array(fitting), answers)
        self._source = int(np.where(covers >= 0.3 * covers.max(), self._chance, -1).argmax())
        self.cover = float(covers.max())
        self._fact = weighing.best_sentence(self._texts[self._whole[self._source]])
        self._answer = set(words.read(self._fact)[0]).difference(query.terms.tolist())
        wholes = self._whole.tolist()
        again = [at for at, text in enumerate(wholes) if self._tells_it_again(text, self._covers[text])]
        self._tellings = {self._source, *again}

    def knower(self, gate: Gate, split: bool) -> Knower | None:
        """With `split`, the evidence was too divided for anyone to pass, and the likeliest telling decides."""
        views = gate.sight.text[self._positions]
        seen = np.flatnonzero(views != NONE).tolist()
        covers = dict(zip(seen, self._covered(views[seen].tolist()), strict=True))
        held = [at for at in seen if views[at] == self._whole[at] or self._survives(at, views[at], covers[at])]
        tellings = [at for at in seen if self._tells_it_again(views[at], covers[at])]
        # Whoever has one telling is as well off as if they had them all.
        chance = self._chance[sorted({*held, *(self._tellings if tellings else ())})].sum()
        if not (self._source in held if split else chance >= _LIKELY):
            return None
        tellings = tellings or [self._source if self._source in held else max(held, key=self._chance.item)]
        found = [(self._positions.item(at), self.weighing.best_sentence(self._texts[views[at]])) for at in tellings]
        return how_known(gate, found[:_MOST_QUOTES])

    def is_in(self, text: str) -> bool:
        """Whether these words hold the likeliest telling, as an entry does that was disclosed or read out."""
        fact = set(words.read(self._fact)[0])
        return self.cover >= _ABOUT_IT and len(fact.intersection(words.read(text)[0])) >= max(2, _NEARLY * len(fact))

    def _covered(self, texts: list[int]) -> list[float]:
        if new := [text for text in dict.fromkeys(texts) if text not in self._covers]:
            self._covers.update(zip(new, self.weighing.cover(self._index, new).tolist(), strict=True))
        return [self._covers[text] for text in texts]

    def _survives(self, at: int, view: int, cover: float) -> bool:
        """What matters in a passage is still in this partial view of it, and not in the whisper that was cut."""
        kept = set(self._index.term_list(view))
        sentence = set(words.read(self.weighing.best_sentence(self._texts[self._whole[at]]))[0])
        return cover >= _NEARLY * self._covers[self._whole[at]] and len(kept & sentence) >= len(sentence) / 2

    def _tells_it_again(self, view: int, cover: float) -> bool:
        """A later word on the same subject is not enough: it must hold the statement, or the question's answer."""
        if cover < _NEARLY * max(self.cover, 0.75) or evidence.only_asks(self._texts[view]):
            return False
        shared = self._answer.intersection(words.read(self.weighing.best_sentence(self._texts[view]))[0])
        return not self._question or len(shared) >= max(1, _ANSWER_SHARE * len(self._answer))
