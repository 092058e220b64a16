"""What a text says about attributes that an author has named. The known values show what sort of value to look for."""

import re
from collections.abc import Collection, Iterator

from storyken.audit.stated import cues
from storyken.audit.stated.colours import described_as, shade_of
from storyken.audit.stated.passage import NAME, Meant, Passage
from storyken.audit.stated.statement import Statement, stated
from storyken.audit.stated.values import hues, meanings, number

_PROPER = re.compile(
    r"(?:[Tt]he )?([A-Z][\w-]+(?:['’]s(?= [A-Z]))?(?: (?:of |on |upon )?[A-Z][\w-]+){0,3})(?![\w-]|['’]s)"
)
_PLAIN = r"(?P<article>an? |the )?(?P<value>(?:(?!<stops>\b)[a-z\d-]+ ){0,2}?(?!<stops>\b)[a-z\d-]+)<ends>"
_WORKS_AS = r"(?P<who><who>)(?:<be>| had| has| have)? <adverbs>(?:work(?:s|ed|ing)?|serves?|employed) as (?=an? |the )"
_MADE_OF = r"(?P<who>§+)(?:<be>|,) (?:made|built|carved|forged|cast|woven) (?:of|from|in) (?:[a-z]+ )?$"


def names_of(attribute: str) -> list[str]:
    """The ways in which a text may name an attribute. The vaguer ones are only for an author's use."""
    others = [name for name, known in cues.heading("attributes").items() if known == attribute]
    exact = others[:3] if attribute in ("occupation", "home town") else []
    return list(dict.fromkeys([attribute, attribute.replace("our", "or"), *exact]))


def sort_of(attribute: str, values: Collection[str]) -> str | None:
    if attribute in cues.words("kinds"):
        return next((sort for sort in cues.sorts() if any(meanings(sort, value) for value in values)), None)
    return attribute if attribute in cues.sorts() and attribute not in cues.by_attribute("traits") else None


def named(passage: Passage, attribute: str, values: Collection[str]) -> Iterator[Statement]:
    """As in "her home town is Harlow", "the name of the ship was Petrel" and "she was born in Harlow"."""
    name = f"(?:{'|'.join(map(re.escape, names_of(attribute)))})"
    for found in re.finditer(rf"\b{name}\b", passage.masked):
        opens = max(0, found.start() - 80)
        owner = cues.pattern(r"(?P<who><whose>) (?:(?:own|old|little|younger|elder|older) )?$").search(
            passage.masked, opens, found.start()
        )
        link = cues.pattern(r"(?: of (?:the )?(?P<who>§+))?(?P<is><be>|,|:)? <adverbs>(?:called |named )?").match(
            passage.masked, found.end()
        )
        holder = link if link and link["who"] else owner
        if not holder or not (meant := passage.meant(holder.start("who"))):
            continue
        if link:
            yield from _valued(passage, meant, attribute, values, link.end(), link["is"] not in (None, ","))
        if owner and (
            turned := cues.pattern(r"(?:§+|[a-z-]+) (?:is|was) $").search(passage.masked, opens, owner.start())
        ):
            yield from _valued(passage, meant, attribute, values, turned.start(), False)
    for source in cues.by_attribute("links").get(attribute, ()):
        for match in cues.pattern(rf"(?P<who><who>)(?:{source}) ").finditer(passage.masked):
            if meant := passage.meant(match.start()):
                yield from _valued(passage, meant, attribute, values, match.end(), False)


def sorted_as(passage: Passage, attribute: str, sort: str, values: Collection[str]) -> Iterator[Statement]:
    """As in "Oren is a baker", "Oren the baker" and "the stone bridge"."""
    masked = passage.masked
    for match in cues.pattern(_WORKS_AS).finditer(masked) if sort == "occupation" else ():
        if meant := passage.meant(match.start()):
            yield from _valued(passage, meant, attribute, values, match.end(), True)
    words = passage.vocabulary & (cues.sorts()[sort].keys() | {value.lower() for value in values})
    for word in re.finditer(rf"(?<![\w-])(?:{'|'.join(words)})(?![\w'-])", masked) if words else ():
        start, stop = word.span()
        opens = max(passage.sentence(start)[0], start - 90)
        titled = cues.pattern(_MADE_OF).search(masked, opens, start) or cues.pattern("(?P<who>§+) the $").search(
            masked, opens, start
        )
        if stop + 1 in passage.names and masked[stop] == " ":
            meant = (
                None
                if cues.pattern(r"§+ [a-z]+ed\b|§+'").match(masked, stop + 1) and sort != "material"
                else passage.meant(stop + 1)
            )
        elif not cues.pattern(r"<ends>| (?:who|of|from|with|like|<men>|<women>)\b").match(masked, stop):
            continue
        elif titled:
            gives = masked[titled.end("who") :].startswith(" the") and passage.leading(titled.start())
            meant = None if gives else passage.meant(titled.start())
        else:
            meant = described_as(passage, start)
        praised = not cues.words("praise").isdisjoint(passage.leading(start)[-2:]) and sort == "occupation"
        if meant and not praised and passage.asserted(start) and not passage.bygone(start):
            yield stated(passage, meant, attribute, word[0], word.span())


def _valued(
    passage: Passage, meant: Meant, attribute: str, values: Collection[str], at: int, equated: bool
) -> Iterator[Statement]:
    """The value that starts here, if it is like the known ones. Only "is" can lead to any words at all."""
    known, plain = next(iter(values)), cues.pattern(_PLAIN).match(passage.masked, at)
    span = None
    if known.removeprefix("the ")[:1].isupper() and not hues(known):
        proper = _PROPER.match(passage.text, at)
        name = passage.names.get(at)
        common = proper and proper[1].lower() in cues.words("stops") | {"here", "there", "where", "what"}
        span = (
            name[:2]
            if name and passage.masked[name.stop :][:1] != "'"
            else proper.span(1)
            if proper and not common
            else None
        )
    elif plain and NAME not in plain[0]:
        value, sort = plain["value"], sort_of(attribute, values)
        if hues(known) and attribute.endswith("colour"):
            alike = shade_of(value.rpartition(" ")[2])
        elif number(known) is not None:
            alike = number(value) is not None
        else:
            listed = value in values or bool(sort and meanings(sort, value))
            alike = listed or (equated and (plain["article"] in ("a ", "an ") or attribute.startswith("favo")))
        span = plain.span("value") if alike else None
    if span and passage.asserted(span[0]) and (attribute == "home town" or not passage.bygone(span[0])):
        yield stated(passage, meant, attribute, passage.text[slice(*span)], span)
