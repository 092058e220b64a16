"""Who speaks inside a narration."""

from itertools import islice
from typing import NamedTuple

from storyken.knowledge.moment import Moment
from storyken.knowledge.placing.narrative import SPOKEN, SUBJECTS, Figure, Narrative, read
from storyken.knowledge.placing.prose_cues import prose_cues, words_of
from storyken.knowledge.placing.referents import Referents, this_scene
from storyken.knowledge.placing.utterances import Utterance
from storyken.story.inferred import Span

_CLOSING_MARKS = "\"'”’»«“」』›＂*_ "
_LONGEST_TAG = 200
_TURNS = 6  # how many passages back the other party to a conversation is sought


class _Tag(NamedTuple):
    """What the words around a quote say of its speaker."""

    figure: Figure | None  # none for someone outside the cast, as in "said the innkeeper"
    spoken: bool = True  # aloud and now, not written or remembered


def attribute(moment: Moment) -> list[Span]:
    """The speech in a narration, each stretch with its speaker if that can be told."""
    narrative = read(moment.people, moment.text)
    if not narrative.utterances:
        return []
    referents = Referents(moment, narrative)
    turns = _turns(moment)
    spans: list[Span] = []
    for opens, closes, utterances in _paragraphs(narrative):
        likely = _next_to_speak(moment, turns, first=not spans)
        spoken = _in_paragraph(moment, narrative, referents, likely, opens, closes, utterances)
        if spans and spoken and _runs_on(moment.text, spans[-1]) and spoken[0].start - opens < 3:
            spoken[0] = spoken[0]._replace(by=spans[-1].by)
        spans += spoken
        turns = [*turns[-_TURNS:], *(span.by for span in spoken[-1:])]
    return spans


def _paragraphs(narrative: Narrative) -> list[tuple[int, int, list[Utterance]]]:
    """The start, stop and speech of each paragraph that has any."""
    told = narrative.told
    found: list[tuple[int, int, list[Utterance]]] = []
    for utterance in narrative.utterances:
        if found and utterance.start < found[-1][1]:
            found[-1][2].append(utterance)
            continue
        closes = told.find("\n", utterance.stop)
        while closes >= 0 and told[closes + 1 : closes + 2].islower():  # only wrapped
            closes = told.find("\n", closes + 1)
        opens = told.rfind("\n", 0, utterance.start)
        while opens > 0 and told[opens + 1].islower():
            opens = told.rfind("\n", 0, opens)
        found.append((opens + 1, closes if closes >= 0 else len(told), [utterance]))
    return found


def _in_paragraph(
    moment: Moment,
    narrative: Narrative,
    referents: Referents,
    likely: str | None,
    opens: int,
    closes: int,
    utterances: list[Utterance],
) -> list[Span]:
    starts = [opens, *(utterance.stop for utterance in utterances)]
    stops = [*(utterance.start for utterance in utterances), closes]
    tags = [_tag(moment.text, narrative, starts[n], utterance, stops[n + 1]) for n, utterance in enumerate(utterances)]
    # A paragraph keeps its speaker until another is shown, and opens with the first that is.
    tag = next(filter(None, tags), None) or _beat(narrative, starts[1], closes, last=False)
    spans = []
    for utterance, own in zip(utterances, tags, strict=True):
        tag = own or tag
        if utterance.label:
            people = moment.people.roster.matching(moment.text[slice(*utterance.label)])
            spans.append(Span(utterance.start, utterance.stop, "speech", people[0] if len(people) == 1 else None))
        elif tag is None:
            spans.append(Span(utterance.start, utterance.stop, "speech", likely))
        elif tag.spoken:
            by = referents.of(tag.figure, likely) if tag.figure else None
            spans.append(Span(utterance.start, utterance.stop, "speech", by))
    return spans


def _tag(text: str, narrative: Narrative, start: int, utterance: Utterance, limit: int) -> _Tag | None:
    """In `Oren said, "Go." Mira sighed.` the quote is finished, so what follows is only a reaction to it."""
    after, before = _tag_after(text, narrative, utterance, limit), _before(narrative, start, utterance.start)
    ending = text[utterance.start : utterance.stop].rstrip(_CLOSING_MARKS)[-1:]
    led_into = text[start : utterance.start].rstrip(" *_").endswith((",", ":"))
    finished = (ending == "." or (led_into and ending in "!?")) and text[utterance.stop : limit].lstrip()[:1].isupper()
    return before if finished and before and before.figure else after or before


def _tag_after(text: str, narrative: Narrative, utterance: Utterance, limit: int) -> _Tag | None:
    """As in `"Come in," said Mira` and `"Come in," Mira said`."""
    cues = prose_cues()
    stop = min(narrative.sentence_at(utterance.stop)[1], limit, utterance.stop + _LONGEST_TAG)
    following = narrative.told[utterance.stop : stop]
    words = words_of(following)
    if not words:
        return None
    ending = text[utterance.start : utterance.stop].rstrip(_CLOSING_MARKS)[-1:]
    letter = following.lstrip(" ,*_—–―-")[:1]
    carries_on = ending == "," or (letter.isalpha() and not letter.isupper())
    # In `"Go." Oren said, "No."` the tag is the next quote's.
    if ending == "." and not carries_on and following.rstrip(" *_").endswith((",", ":")):
        return None
    figures = narrative.between(utterance.stop, stop)
    first = figures[0] if figures else None
    lead = words_of(narrative.told[utterance.stop : first.start]) if first else words
    if first and narrative.told[first.stop : first.stop + 2] not in ("'s", "’s"):
        # In any language, a name at most one word after the quote is its speaker: "dit Mira", "Mira sagte".
        adjoins = carries_on and len(lead) <= 1 and cues.toward.isdisjoint(lead)
        if adjoins or (first.role == "says" and len(lead) <= 3):
            verb = words[:1] if lead else words_of(narrative.told[first.stop : stop])[:1]
            return _Tag(first, spoken=verb != ["had"] and not cues.written.intersection(verb))
    if carries_on and first and first.role == "acts" and len(lead) <= 1:
        return _Tag(first)
    described = not cues.articles.isdisjoint(lead[:2]) and (carries_on or not cues.saying.isdisjoint(lead[:4]))
    if described or not cues.saying.isdisjoint(lead[:3]):
        return _Tag(None, spoken=cues.writing.isdisjoint(lead[:4]))
    return None


def _before(narrative: Narrative, start: int, stop: int) -> _Tag | None:
    """As in `Mira said, "Come in."` or, failing that, `Mira looked up. "Come in."`."""
    leading = narrative.told[start:stop].rstrip(" *_")
    if not leading.endswith((",", ":", "：", "--", "—")) and not leading[-1:].isalpha():
        return _beat(narrative, start, stop, last=True)
    cues = prose_cues()
    opens = max(start, narrative.sentence_at(start + len(leading) - 1)[0])
    if opens == start and start and narrative.told[start - 1] == SPOKEN and leading.lstrip(" ,")[:1].islower():
        return None  # the middle of one speech
    words = words_of(narrative.told[opens:stop])
    if not cues.writing.isdisjoint(words[-3:]) or cues.recalling.within(words[-8:]):
        return _Tag(None, spoken=False)
    subjects = [figure for figure in narrative.between(opens, stop) if figure.role in SUBJECTS]
    saying = [figure for figure in subjects if figure.role == "says"]
    if subjects:
        return _Tag(saying[-1] if saying else subjects[0])
    if words and words[0] in cues.articles:
        return _Tag(None)
    # In any language, a lone name that opens the sentence is its subject.
    named = narrative.between(opens, stop)
    return _Tag(named[0]) if len(named) == 1 and named[0].start - opens < 3 else None


def _beat(narrative: Narrative, start: int, stop: int, last: bool) -> _Tag | None:
    """The subject of the nearest sentence that has one."""
    subjects: dict[int, Figure] = {}
    for figure in narrative.between(start, stop):
        if figure.role in SUBJECTS and figure.real:
            subjects.setdefault(figure.sentence, figure)
    nearest = [*subjects.values()][-1 if last else 0] if subjects else None
    if last and start < stop and narrative.ends_on_a_stranger(start, stop):
        return _Tag(None)
    return _Tag(nearest) if nearest else None


def _runs_on(text: str, span: Span) -> bool:
    """Speech that goes on in the next paragraph is not closed in this one."""
    return text[span.start] in '"“' and text[span.start : span.stop].rstrip()[-1] not in '"”'


def _turns(moment: Moment) -> list[str | None]:
    """Who spoke in each of the last few passages with speech, the latest last."""
    turns: list[str | None] = []
    for earlier in islice(this_scene(moment), _TURNS):
        if earlier.kind == "line":
            turns.append(earlier.speaker)
        elif earlier.placing.voices:
            turns += reversed(earlier.placing.voices[-2:])
        elif earlier.kind == "narration" and read(moment.people, earlier.text).utterances:
            turns.append(None)
    return turns[::-1]


def _next_to_speak(moment: Moment, turns: list[str | None], first: bool) -> str | None:
    """Whose turn it is. Only someone already here is guessed at, since a speaker is always placed."""
    people, company = moment.people, moment.company
    last = moment.past[-1] if first and moment.past and moment.past[-1].kind == "narration" else None
    candidates: list[str | None] = []
    if last and (said := read(people, last.text).utterances):
        if _runs_on(last.text, Span(said[-1].start, said[-1].stop, "speech")) and turns:
            return turns[-1]
        candidates += read(people, last.text).addressed[-1:]
    candidates += turns[-2:-1]
    if turns and turns[-1] and len(company.here) == 2:
        candidates += company.here - {turns[-1]} if turns[-1] in company.here else ()
    if people.narrator and turns[-1:] != [None] and len({*turns[-4:]} - {None, people.narrator}) == 1:
        candidates.append(people.narrator)  # only one other has been speaking, and it is to the teller
    # People seldom speak of themselves by name.
    own = read(people, moment.text)
    addressed = (*own.addressed, *own.discussed) if first else ()
    for person in candidates:
        within_reach = person in company.here or person in company.hearing or not first
        if person and within_reach and person not in turns[-1:] and person not in addressed:
            return person
    return None
