"""The colour of someone's eyes or hair, or of any other thing of theirs."""

import re
from collections.abc import Iterator, Mapping

from storyken.audit.stated import cues
from storyken.audit.stated.passage import NAME, Meant, Passage
from storyken.audit.stated.statement import Statement, stated
from storyken.knowledge.placing.prose_cues import prose_cues, words_of

_TOKEN = re.compile(r"§+(?:'s?)?|[a-z]+(?:-[a-z]+)*|--|\S")
_ADJECTIVES, _NEAR = 6, 90
_LINKS = ("was", "were", "is", "are", ",", "--", "—", "shone", "gleamed", "glinted", "remained", "painted")
_BECOMES = ("turned", "gone", "went", "grown", "dyed", "bleached", "become", "became")
_Tokens = list[re.Match[str]]


def colours(passage: Passage, features: Mapping[str, str]) -> Iterator[Statement]:
    """`features` gives, for each noun, the word that names its attribute."""
    present = passage.vocabulary & features.keys()
    if not present or passage.vocabulary.isdisjoint(cues.heading("colours")):
        return
    for noun in re.finditer(rf"\b(?:{'|'.join(sorted(present))})\b(?![-'])", passage.masked):
        feature, (opens, closes) = features[noun[0]], passage.sentence(noun.start())
        compound = passage.masked[noun.start() - 1 : noun.start()] == "-"
        before = list(_TOKEN.finditer(passage.masked, max(opens, noun.start() - _NEAR), noun.start() - compound))
        after = list(_TOKEN.finditer(passage.masked, noun.end(), min(closes, noun.end() + _NEAR)))
        if passage.fancied(noun.start()) or (compound and not noun[0].endswith("ed")):
            continue
        found = _compound(passage, before, after) if compound else _described(passage, noun[0], before, after)
        if found and (meant := found[0]) and _holds(passage, feature, shade := found[1], noun[0]):
            value = passage.masked[slice(*shade)].replace("gray", "grey")
            leading = passage.leading(max(shade[0], noun.start()))
            changed = cues.phrases("changing").within(leading) or not set(_BECOMES).isdisjoint(
                words_of(passage.masked[noun.end() : shade[0]])
            )
            yield stated(passage, meant, f"{feature} colour", value, shade)._replace(changed=changed)


def own_colours(passage: Passage) -> Iterator[Statement]:
    """Of a place or an object itself, as in "the red lighthouse" and "the lighthouse was painted red"."""
    for start, stop, thing in passage.things:
        opens, closes = passage.sentence(start)
        before = list(_TOKEN.finditer(passage.masked, max(opens, start - _NEAR), start))[-3:]
        after = list(_TOKEN.finditer(passage.masked, stop, min(closes, stop + _NEAR)))
        while before and not all(_is_adjective(token[0]) and token[0] != "," for token in before):
            before.pop(0)
        # In "the red lighthouse door" it is the door that is red.
        modifies = bool(after) and after[0][0] in cues.words("parts")
        shade = None if modifies else _shade(before)
        if not shade and (shade := _predicated(after)) and not passage.asserted(shade[0]):
            continue
        if shade and start in passage.names and not passage.fancied(start) and _holds(passage, "", shade, ""):
            value = passage.masked[slice(*shade)]
            changed = cues.phrases("changing").within(passage.leading(shade[0]))
            yield stated(passage, Meant(thing, True), "colour", value, shade)._replace(changed=changed)


def shade_of(token: str) -> bool:
    """As "blue", "steel-grey" and "honey-coloured amber" are, but not "red-rimmed"."""
    return token.removesuffix("-coloured").removesuffix("-colored").rpartition("-")[2] in cues.heading("colours")


def _holds(passage: Passage, feature: str, shade: tuple[int, int], noun: str) -> bool:
    last = words_of(passage.masked[slice(*shade)])[-1]
    leading = passage.leading(shade[0])
    if not {"once", "formerly", "been"}.isdisjoint(leading[-2:]) or (noun == "gaze" and last in ("dark", "black")):
        return False
    if feature == "eye":
        bruised = last == "black" and (
            noun == "eye" or not {"two", "had", "has", "have", "got"}.isdisjoint(leading[-1:])
        )
        return last not in cues.words("sore") and not bruised
    return feature in cues.heading("features").values() or last not in cues.words("bodily")


def _shade(tokens: _Tokens) -> tuple[int, int] | None:
    """The last run of colour words."""
    run: _Tokens = []
    for token in reversed(tokens):
        if shade_of(token[0]):
            run.append(token)
        elif run and token[0] != "and":
            break
    if len(run) > 1 and run[-1][0] in ("dark", "light"):
        run.pop()
    return (run[-1].start(), run[0].end()) if run else None


def _is_adjective(token: str) -> bool:
    return token == "," or (token[0].isalpha() and token not in cues.words("stops") and token != "whose")


def _described(
    passage: Passage, noun: str, before: _Tokens, after: _Tokens
) -> tuple[Meant | None, tuple[int, int]] | None:
    first = len(before)
    while first and len(before) - first < _ADJECTIVES and _is_adjective(before[first - 1][0]):
        first -= 1
    adjectives, head = before[first:], before[first - 1] if first else None
    # In "light hair and grey eyes" only what follows the other noun is said of this one.
    other = [
        n
        for n, token in enumerate(adjectives[:-1])
        if token[0] in (",", "and") and n and _is_noun(adjectives[n - 1][0])
    ]
    own = adjectives[other[-1] + 1 :] if other else adjectives
    shade = _shade(own[-3:]) if own and own[-1][0] not in (",", "and") else None
    owned = head is not None and cues.pattern("<whose>").fullmatch(head[0]) is not None
    following = [NAME if cues.pattern("<owner>").match(passage.masked, t.start()) else t[0] for t in after[:3]]
    of = 1 if following[:2] == ["of", NAME] else 2 if following == ["of", "the", NAME] else 0
    if head and owned:
        meant = passage.meant(head.start())
        if not shade and first > 2 and before[first - 2][0] == "of" and shade_of(before[first - 3][0]):
            shade = before[first - 3].span()  # "the blue of her eyes"
        elif (
            not shade and first > 2 and shade_of(before[first - 2][0]) and before[first - 3][0] in ("how", "very", "so")
        ):
            shade = before[first - 2].span()  # "how blue her eyes were"
    elif of:
        meant, after = passage.meant(after[of].start()), after[of + 1 :]
    elif shade and noun != "gaze":
        return _bearer(passage, shade[0]), shade
    else:
        return None
    if shade and not (after and after[0][0] in ("ribbon", "ribbons", "patch", "shadow", "band", "clip", "net", "dye")):
        return meant, shade
    shade = _predicated(after)
    aside = bool(after) and after[0][0] == ","  # which is taken for granted
    return (meant, shade) if shade and (aside or passage.asserted(shade[0])) else None


def _is_noun(word: str) -> bool:
    return word in cues.heading("features") or word in prose_cues().body or word in cues.words("worn")


def _predicated(after: _Tokens) -> tuple[int, int] | None:
    """As in "were a pale blue", but not "were dark with anger"."""
    words = [token[0] for token in after]
    at = 2 if words[:1] == ["and"] and words[1:2] and words[1] in cues.heading("features") else 0
    start = at
    while at < len(words) and words[at] in (*_LINKS, *_BECOMES, "which", "had", "has", "now", "always", "been"):
        at += 1
    linked = at > start and words[start:at] != ["had", "been"]
    while at < len(words) and (words[at] in cues.words("degrees") or words[at] == "," or words[at].endswith("ly")):
        if words[at] == "dark" and not any(map(shade_of, words[at + 1 : at + 2])):
            break
        at += 1
    last = at
    while last < len(words) and shade_of(words[last]):
        last += 1
    following = words[last] if last < len(words) else "."
    closed = not following[0].isalpha() or following in cues.words("closing")
    if (
        last == at
        or not closed
        or (words[last - 1] in ("dark", "black") and not set(_BECOMES).isdisjoint(words[:at]) and "dyed" not in words)
    ):
        return None
    return _shade(after[at:last]) if linked or at == 0 else None


def _compound(passage: Passage, before: _Tokens, after: _Tokens) -> tuple[Meant | None, tuple[int, int]] | None:
    """As in "grey-eyed Mira" and "Mira was a tall, grey-eyed woman"."""
    if not before or not shade_of(before[-1][0]):
        return None
    shade = before[-1].span()
    named = next((token for token in after[:2] if token[0].endswith(NAME)), None)
    if (
        named
        and after[0][0] != ","
        and (named is after[0] or after[0][0] not in cues.words("stops", "men", "women") | {"and"})
    ):
        return passage.meant(named.start()), shade
    return described_as(passage, shade[0]), shade


def described_as(passage: Passage, at: int) -> Meant | None:
    """Whom the word here is said of, as in "Mira was a tall, left-handed woman" and "Mira, left-handed, ..."."""
    fronted = cues.pattern(r"[a-z-]+(?: [a-z]+)?, (?P<who><who>)").match(passage.masked, at)
    if fronted and passage.leading(at) in (["being"], ["like", "most"], ["like", "all"], []):
        return passage.meant(fronted.start("who"))
    said_of = cues.pattern(
        r"(?P<who><who>|<someone>)(?:<be>|,(?: being)?) <adverbs>(?:an? |the )?(?:(?!<stops> )[a-z-]+,? ){0,8}$"
    ).search(passage.masked, max(passage.sentence(at)[0], at - 2 * _NEAR), at)
    if (
        not said_of
        or not passage.asserted(at)
        or cues.pattern(r"\b(?!<degrees>)[a-z]+(?:ing|ed) (?:an?|the) ").search(said_of[0])
    ):
        return None
    return passage.meant(said_of.start())


def _bearer(passage: Passage, at: int) -> Meant | None:
    """Who has the feature, when it has no owner's word: "Mira had grey eyes", "Mira watched with cold grey eyes"."""
    masked, opens = passage.masked, passage.sentence(at)[0]
    subjects = cues.pattern(r"(?:<who>|<someone>)(?=<predicate>)").finditer(masked, opens, at)
    subject = next(reversed(list(subjects)), None)
    if not subject or cues.phrases("unasserted").within(passage.leading(at)[-4:]):
        return None
    rest = masked[subject.end() : at]
    portrait = cues.pattern(r"(?:<be>|,) (?:an?|<degrees>|[a-z]+ed)\b| ha[ds] an? ").match(rest)
    others = any(not ref.person and ref.kind != "pronoun" for ref in passage.refs(subject.end(), at))
    if others or not (portrait or cues.pattern(r"\b<having>\b").search(rest)):
        return None
    pointed = re.search(r"\b(?:the|those|these|seen|saw|noticed) (?:[a-z-]+,? ){0,2}$", rest)
    if pointed and not pointed[0].startswith("the "):
        return None
    if not portrait and (pointed or re.search(r"\b(?:an?|some|one) (?:[a-z-]+ ){1,3}with\b", rest)):
        return None
    meant, asserted = passage.meant(subject.start()), passage.asserted(at)
    if not meant or not (asserted or portrait):
        return None
    return Meant(meant.person, meant.sure and asserted and not pointed and NAME not in rest)
