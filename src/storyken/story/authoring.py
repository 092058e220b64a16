"""Turns characters and entries as people write them into their stored form: ids given, names resolved."""

import re
import secrets
from collections.abc import Mapping, Sequence

from storyken.errors import ConflictError, InvalidInputError, NotFoundError
from storyken.story.fields import checked
from storyken.story.ledger import READER, WITNESSES, Claim, Relation, State
from storyken.story.memory import Memory
from storyken.story.names import GROUP, VIEWERS, Roster, fold, group_id, refuse_reserved
from storyken.story.world import Character, Entry, KnownBy, Part, Setting, kind_of, spelt_out


def new_id() -> str:
    return secrets.token_hex(6)


def is_made_up(part_id: str) -> bool:
    """Whether this id was made here, and not chosen by the author."""
    return bool(re.fullmatch(r"~?[0-9a-f]{12}", part_id))


def added(setting: Setting, parts: Sequence[Part]) -> list[Part]:
    """The stored form of parts that are new to the setting."""
    new = identified(setting, parts)
    everyone = Setting.of([*setting.characters.values(), *new])
    _check_names(everyone, new)
    return [_resolved(part, everyone.roster) for part in new]


def identified(setting: Setting, parts: Sequence[Part]) -> list[Part]:
    """The parts, each with an id that is free in the setting."""
    taken = {(kind_of(part), part.id) for part in setting.parts}
    names = {fold(character.name) for character in setting.characters.values()}
    new = []
    for part in parts:
        if (kind_of(part), part.id) in taken:
            raise ConflictError(f"The {kind_of(part)} id {part.id!r} is taken. Update it, or choose another id.")
        if isinstance(part, Character):
            if not part.id and fold(part.name) in names:
                raise ConflictError(f"There is already a character called {part.name!r}. Give a namesake their own id.")
            names.add(fold(part.name))
        new.append(part if part.id else part.model_copy(update={"id": new_id()}))
        taken.add((kind_of(part), new[-1].id))
    return new


def updated(setting: Setting, part: Part, changes: Mapping[str, object]) -> Part:
    """The stored form of a part with some fields changed. A sheet, traits and a spine change part by part."""
    if changes.get("id", part.id) != part.id:
        raise InvalidInputError("An id cannot be changed.")
    fields = part.model_dump() | dict(changes)
    if isinstance(part, Character) and isinstance(sheet := spelt_out(changes.get("sheet")), Mapping):
        fields["sheet"] = _merged_sheet(part, sheet)
    if isinstance(part, Character) and isinstance(traits := changes.get("traits"), Mapping):
        fields["traits"] = {**part.traits, **traits}
    if isinstance(part, Character) and part.spine and isinstance(spine := changes.get("spine"), Mapping):
        fields["spine"] = {**part.spine.model_dump(), **spine}
    revised: Part = checked(type(part), fields, kind_of(part))
    if isinstance(part, Character) and isinstance(revised, Character):
        taken = {fold(character.name) for character in setting.characters.values()} - {fold(part.name)}
        if fold(revised.name) in taken:
            raise ConflictError(f"There is already a character called {revised.name!r}. Choose another name.")
        _check_names(setting, [revised])
    # Characters who have since been removed may stay listed.
    gone = [(person, person, ()) for person in _mentioned(part) - setting.characters.keys()]
    roster = Roster([*((c.id, c.name, c.aliases) for c in setting.characters.values()), *gone])
    return _resolved(revised, roster)


def _merged_sheet(character: Character, changes: Mapping[str, object]) -> dict[str, object]:
    sheet: dict[str, object] = dict(character.sheet)
    titles = {fold(title): title for title in sheet}
    for written, fields in changes.items():
        title = written if written in sheet else titles.get(fold(str(written)), written)
        if fields is None:
            sheet.pop(title, None)
        elif title in character.sheet and isinstance(fields, Mapping):
            # New wording alone must not change who knows it.
            sheet[title] = character.sheet[title].model_dump() | dict(fields)
        else:
            sheet[title] = fields
    return sheet


def _check_names(setting: Setting, changed: Sequence[Part]) -> None:
    """An id is looked up before a name, so one person's id must not be what another is called."""
    characters = {part.id: part for part in changed if isinstance(part, Character)}
    for character in characters.values():
        refuse_reserved(character.name)
    everyone = {**setting.characters, **characters}
    for person, character in everyone.items():
        for name in (character.name, *character.aliases):
            if name != person and name in everyone and (person in characters or name in characters):
                raise ConflictError(f"{name!r} is the id of {everyone[name].name}, so nobody else can be called that.")


def _mentioned(part: Part) -> set[str]:
    if isinstance(part, Memory):
        return {part.character}
    if isinstance(part, Claim):
        return {holding.who for holding in part.held_by} - {READER, WITNESSES}
    if isinstance(part, State | Relation):
        return {part.subject} if isinstance(part, State) and part.of == "character" else set()
    audiences = [p.known_by for p in part.sheet.values()] if isinstance(part, Character) else [part.known_by]
    owners = {part.owner} if isinstance(part, Entry) and part.owner else set()
    return owners.union(*(audience for audience in audiences if isinstance(audience, tuple)))


def _resolved(part: Part, roster: Roster) -> Part:
    def person(written: str) -> str:
        try:
            return roster.one(written)
        except NotFoundError as error:
            raise InvalidInputError(str(error)) from None

    def listed(written: str) -> str:
        if written.startswith(GROUP) and not roster.exactly(written):
            return group_id(written)
        viewer = fold(written).removeprefix("@")
        return f"@{viewer}" if viewer in VIEWERS and not roster.matching(written) else person(written)

    def audience(known_by: KnownBy) -> KnownBy:
        return known_by if isinstance(known_by, str) else tuple(dict.fromkeys(map(listed, known_by)))

    def holder(written: str) -> str:
        special = f"@{fold(written).removeprefix('@')}"
        if special in (READER, WITNESSES) and (written.startswith("@") or not roster.matching(written)):
            return special
        return group_id(written) if written.startswith(GROUP) and not roster.exactly(written) else person(written)

    if isinstance(part, Claim):
        held_by = tuple(dict.fromkeys(h.model_copy(update={"who": holder(h.who)}) for h in part.held_by))
        return part.model_copy(update={"held_by": held_by})
    if isinstance(part, State):
        return part.model_copy(update={"subject": person(part.subject)}) if part.of == "character" else part
    if isinstance(part, Relation):
        return part
    if isinstance(part, Memory):
        return part.model_copy(update={"character": person(part.character)})
    if isinstance(part, Entry):
        return part.model_copy(update={"owner": part.owner and person(part.owner), "known_by": audience(part.known_by)})
    if part.id.removeprefix("@") in VIEWERS:
        raise InvalidInputError(f"The id {part.id!r} is reserved. Choose another, or leave it out.")
    if part.id != " ".join(part.id.split()):
        raise InvalidInputError(f"The id {part.id!r} has stray spaces. A character's id is written as a name is.")
    sheet = {title: p.model_copy(update={"known_by": audience(p.known_by)}) for title, p in part.sheet.items()}
    return part.model_copy(update={"sheet": sheet})
