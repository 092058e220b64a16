"""Has a model sketch a character, and fills in from the sketch whatever they lack."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

from storyken.knowledge.viewpoint import Lore
from storyken.mind import looks
from storyken.mind.asking import Asker, room, size
from storyken.mind.pages import Line, abridged, pieces
from storyken.mind.prompts import creation
from storyken.mind.prompts.creation import Sketch
from storyken.recall import words
from storyken.story.memory import Memory
from storyken.story.names import fold
from storyken.story.world import Character, SheetPart

_MOST_LORE = 6_000  # tokens. More would cost without making a handful of memories better.
_PUBLIC, _PRIVATE_LOOKS = "appearance", "looks"


class Known(NamedTuple):
    """One piece of what a character knows."""

    text: str
    cues: str  # words besides the text that make it relevant
    close: bool  # it is their own, or pinned
    public: bool


def known(lore: Lore, character: Character, everyones: Lore) -> list[Known]:
    open_ = {entry.id for entry in everyones.entries}
    found = [
        Known(entry.wording, " ".join(entry.keys), entry.pinned or entry.owner == character.id, entry.id in open_)
        for entry in lore.entries
    ]
    for person in lore.people.values():  # without aliases, since one may be a secret identity
        shown = everyones.people[person.id].sheet
        found += [
            Known(f"{person.name}, {title}: {text}", "", person.id == character.id, title in shown)
            for title, text in person.sheet.items()
            if person.id == character.id or fold(title) != _PUBLIC  # a small model would borrow another's looks
        ]
    return found


def sketch(
    asker: Asker, character: Character, description: str, lore: Sequence[Known]
) -> tuple[Sketch, list[Known], list[str]]:
    """The sketch, the lore that it drew on, and warnings."""
    build, warnings = partial(creation.build, character.name, character.pronouns), []
    space, told = room(asker, build("", [""])), description
    lore = [item for item in lore if not item.text.endswith(f": {description}")]
    if size(told) > (most := space * 3 // 4 if lore else space):
        lines = abridged([Line.of(told)], most)
        told = " ".join(map(str, lines))
        warnings.append("The description is kept whole, but the model read only part. Raise STORYKEN_MODEL_CONTEXT.")
    subject = " ".join([character.name, *character.groups, description])
    chosen = _relevant(lore, subject, min(_MOST_LORE, space - size(told)))
    read = partial(creation.read, character.name, " ".join([subject, *chosen.values()]))
    made = asker.ask(build(told, list(chosen.values())), read)
    if made.dropped:
        warnings.append(f"{made.dropped} of the model's items could not be used, and were left out.")
    return made, list(chosen), warnings


def _relevant(lore: Sequence[Known], subject: str, space: int) -> dict[Known, str]:
    """Their own first, then whatever shares the rarest words with the subject. No one piece takes all the room."""
    wanted = set(words.read(subject)[0])
    terms = {item: set(words.read(f"{item.text} {item.cues}")[0]) for item in lore}
    spread = Counter(term for held in terms.values() for term in held & wanted)

    def rank(item: Known) -> tuple[bool, float]:
        return not item.close, -sum(1 / spread[term] for term in terms[item] & wanted) / (len(terms[item]) + 8) ** 0.5

    chosen, most = {}, max(40, space // min(3, len(terms) or 1))
    for item in sorted(terms, key=rank):
        text = next(pieces(item.text, most)).strip()
        if (cost := size(text) + 2) <= space:
            chosen[item], space = text, space - cost
    return chosen


def described(character: Character, description: str) -> Character:
    """With the author's words on the sheet, once, and in place of nothing."""
    if any(fold(part.text) == fold(description) for part in character.sheet.values()):
        return character
    titles = ("description" if number == 1 else f"description {number}" for number in count(1))
    title = next(title for title in titles if title not in _titles(character))
    return character.model_copy(update={"sheet": {**character.sheet, title: SheetPart(text=description)}})


def is_whole(character: Character, held: Iterable[Memory]) -> bool:
    titles = _titles(character)
    has_sheet = titles.issuperset(creation.SHEET) and not titles.isdisjoint((_PUBLIC, _PRIVATE_LOOKS))
    return has_sheet and bool(character.traits) and _core_kinds(held) >= creation.KINDS


def filled(
    character: Character, held: Iterable[Memory], made: Sketch, description: str, lore: Sequence[Known]
) -> tuple[Character, list[Memory], list[str]]:
    """The character, their new memories, and warnings. Memories go by kind, as no two wordings are ever the same."""
    titles, parts, warnings = _titles(character), dict(made.sheet), []
    if titles.isdisjoint((_PUBLIC, _PRIVATE_LOOKS)):
        public, rest = looks.sort(made.looks, description, made.secret, (k.text for k in lore if not k.public))
        if public:
            parts = {_PUBLIC: SheetPart(text=_sentence(public), known_by="everyone"), **parts}
        if rest:
            parts[_PRIVATE_LOOKS] = SheetPart(text=_sentence(rest))
            warnings.append(
                f"Some of {character.name}'s looks might give something away, so they are in the private part "
                f"{_PRIVATE_LOOKS!r}. Move what anyone may see to {_PUBLIC!r}."
            )
    sheet = character.sheet | {title: part for title, part in parts.items() if title not in titles}
    kinds = _core_kinds(held)
    memories = [memory for memory in made.memories if memory.kind not in kinds]
    # Traits are one whole: whoever wrote some meant the others to be average.
    return character.model_copy(update={"sheet": sheet, "traits": character.traits or made.traits}), memories, warnings


def _titles(character: Character) -> set[str]:
    return set(map(fold, character.sheet))


def _core_kinds(held: Iterable[Memory]) -> set[str]:
    return {memory.kind for memory in held if not memory.evidence and memory.status != "removed"}


def _sentence(phrases: Sequence[str]) -> str:
    text = ", ".join(dict.fromkeys(phrase[:1].lower() + phrase[1:].rstrip(".,; ") for phrase in phrases))
    return f"{text[:1].upper()}{text[1:]}."
