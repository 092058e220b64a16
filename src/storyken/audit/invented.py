"""Appeals to a shared past, such as "you promised…", with nothing like it in the speaker's viewpoint."""

import re
from collections.abc import Iterator

import numpy as np

from storyken.audit.case import Case
from storyken.audit.findings import Finding
from storyken.audit.leaking.echoes import Echo, echo_of
from storyken.audit.leaking.salience import BUSINESS, salience
from storyken.audit.leaking.sentences import sentences
from storyken.audit.leaking.sources import Sources
from storyken.audit.leaks import finding, leaked, overheard, speakers
from storyken.models.embedder import Vectors
from storyken.recall import words

_ONCE = r"(?:(?:once|already|always|even|just|both|first|last|yourself|had|have|did) ){0,2}"
_OCCASION = r"(?:time|day|night|morning|evening|summer|winter|spring|autumn|year|week|weekend)"
_AGO = rf"(?:yesterday|last {_OCCASION}|the other (?:day|night)|ago|that {_OCCASION}|together|once)"
_BOTH = r"(?:we|you and I|you and me|the two of us)"
_PAST = (
    r"(?:\w+(?<!e)ed|agreed|were|had|met|went|came|saw|spoke|made|took|got|found|left|lost|won|ran|sat|swam|rode|ate"
    r"|drank|sang|slept|spent|stole|hid|fought|built|bought|sold|caught|broke|swore|gave|fell|drove|flew|stood|did)"
)
_TOLD = r"(?:told|warned|assured|showed|taught|gave|lent|sent|wrote|asked|begged|offered|saved)"
_VOWED = r"(?:promised|swore|sworn|vowed|agreed|said|mentioned|claimed|admitted|confessed)"
_APPEAL = re.compile(
    rf"\b(?:(?:remember|recall|forgotten|(?:never|n['’]t) forget)"
    r"(?= our\b| (?:when|how|what|where|the|that)\b[^.!?;,]{0,40}?"
    rf"\b(?:{_BOTH}(?:['’]d)? {_ONCE}{_PAST}|you {_ONCE}{_PAST}|I {_ONCE}{_PAST} you)\b)"
    rf"|you(?:['’]ve|['’]d)? {_ONCE}(?:{_VOWED}|{_TOLD} (?:me|us))"
    r"|you gave (?:me )?your word|remember \w+ing\b(?=[^.!?;]{0,60}\b(?:with (?:me|you)|together)\b)"
    r"|you and I used to|we used to(?=[^.!?;]{0,60}\b(?:you and (?:I|me)|together|remember\?))"
    rf"|(?:did|have)n['’]t you (?:once )?(?:say|said|tell me|told me|promised?|swear)"
    rf"|I {_ONCE}(?:told|warned|promised|showed|gave|lent|swore to) you"
    rf"|(?:as|like|what) we {_ONCE}(?:agreed|discussed|planned|decided|said)"
    rf"|(?:last|first|that|the) {_OCCASION} (?:when |that )?(?:{_BOTH} {_ONCE}{_PAST}|you {_PAST}|I {_PAST} you)"
    rf"|(?:back when|ever since|when) {_BOTH} (?:first |last )?met|(?:back when|ever since) {_BOTH} {_PAST}"
    rf"|(?:you and I|the two of us) {_ONCE}{_PAST}"
    rf"|we {_ONCE}{_PAST}(?=[^.!?;]{{0,60}}\b(?:together|remember\?))"
    rf"|you {_PAST}(?=[^.!?;]{{0,40}}\b(?:me|my)\b[^.!?;]{{0,40}}\b{_AGO}\b))",
    re.IGNORECASE,
)
_SUPPOSED = re.compile(r"\b(?:if|unless|suppose|imagine|wish|have|had|whether|what if)\W+(?:\w+\W+)?$", re.IGNORECASE)
_OTHER_WE = re.compile(r"\b(?!you )\w+ and I\b|\bme and (?!you\b)\w+|\b(?:with )?my (?:family|parents|crew)\b", re.I)
_MOVES_ON = re.compile(r"[;—]|,? (?:but|so|yet|and now|and yet)\b|, (?:and|which) (?:I|it|that)\b", re.IGNORECASE)
# They belong to the appeal, and are not what it is about.
_FRAME = """remember recall forget forgotten promise swore sworn vow agreed claim admit confess warn assure plan decide
    yesterday ago last first night week year earlier used together met meet gave showed back word"""
_LEAST_TO_JUDGE = 0.9  # a bare "you promised" could be about anything
_BORNE_OUT, _BORNE_OUT_IN_WORDS, _MISSED = 0.36, 0.3, 0.55
_ELSEWHERE = 0.5  # what a word counts for outside the closest text


def invented_past(case: Case) -> Iterator[Finding]:
    voiced = [stretch for stretch in case.voiced if stretch.viewer.character and _APPEAL.search(stretch.text)]
    for viewer in speakers(stretch.viewer for stretch in voiced):
        sources, every = Sources(case, viewer), sentences(case)
        theirs = [sentence for sentence in every if sentence.viewer.ids == viewer.ids and _APPEAL.search(sentence.text)]
        for sentence in theirs:
            echo = echo_of(sources, sentence)
            about = _recalled(echo, sources, case.draft[max(0, sentence.start - 200) : sentence.start])
            if about.sum() < _LEAST_TO_JUDGE or leaked(sources, echo):
                continue
            about /= about.sum()
            heard = [np.isin(sentence.terms, other.terms) for other in overheard(case, every, sentence)]
            known = np.vstack([echo.in_known, *heard])
            support = np.maximum(known, _ELSEWHERE * known.max(axis=0)) @ about
            if support.max() >= (_BORNE_OUT_IN_WORDS if sentence.vectors is None else _BORNE_OUT):
                continue
            if (missed := echo.in_secrets @ about).max(initial=0) >= _MISSED:
                yield finding(case, sources, echo, echo.secrets.item(missed.argmax()))
            else:
                why = f"{viewer.name} speaks of a shared past, and has seen, heard and been told nothing like it."
                yield Finding("invented_past", viewer.name, sentence.text, why, sentence.start)


def _recalled(echo: Echo, sources: Sources, before: str) -> Vectors:
    """How much each term of the sentence says of what is supposed to have happened."""
    text, terms = echo.sentence.text, echo.sentence.terms
    appeal = next((m for m in _APPEAL.finditer(text) if not _SUPPOSED.search(text[: m.start()][-30:])), None)
    if not appeal or (not re.search(r"\byour?\b", text, re.IGNORECASE) and _OTHER_WE.search(before + text)):
        return np.zeros(len(terms), np.float32)
    tells = salience(terms, sources.name_terms, 0)
    tells[(tells <= BUSINESS) | np.isin(terms, words.read(_FRAME)[0])] = 0
    onward = _MOVES_ON.search(text, appeal.end())
    first, last = (len(words.read(text[:at])[0]) for at in (appeal.start(), onward.start() if onward else len(text)))
    tells[last:] = 0
    # "The bridge is out, as you told me" has it all before the appeal.
    if tells[first:].any():
        tells[:first] = 0
    return tells
