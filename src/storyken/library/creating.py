"""`library.create_character`: a mind from a description, in one request."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from storyken.errors import ConflictError, InvalidInputError
from storyken.knowledge.cast import Cast
from storyken.knowledge.stock import Stock
from storyken.knowledge.viewpoint import Lore
from storyken.library import indexing
from storyken.library.draft import Draft, new_piece
from storyken.library.engine import Engine
from storyken.library.live import LiveStory
from storyken.library.memories import shown
from storyken.library.outcomes import Created
from storyken.library.world import Core
from storyken.mind import creation
from storyken.mind.creation import Known
from storyken.mind.prompts.creation import Sketch
from storyken.recall.held import Held
from storyken.store import worlds
from storyken.store.log import Head
from storyken.story import authoring, layer
from storyken.story.fields import checked
from storyken.story.memory import Memory
from storyken.story.names import Roster, group_id
from storyken.story.world import Character, Part, Setting


@dataclass(frozen=True)
class _Subject:
    """The character with all that the author has now said of them, and what they know."""

    character: Character
    setting: Setting  # with them in it
    lore: list[Known]
    warnings: list[str]

    @property
    def held(self) -> list[Memory]:
        return [memory for memory in self.setting.memories.values() if memory.character == self.character.id]


def create(engine: Engine, wanted: Character, description: str, story: str | None, world: str | None) -> Created:
    if story:
        with engine.reading(story) as live:
            subject = _subject(live, wanted, description)
            caller = engine.caller("organizer", live, subject.character.name)
    else:
        subject = _subject(_unbegun(engine, Core(engine, world).setting() if world else Setting()), wanted, description)
        caller = engine.caller("organizer")
    made: Sketch | None = None
    drawn_on: list[Known] = []
    warnings = [f"{subject.character.name} already has a whole mind, so the model was not asked."]
    if not creation.is_whole(subject.character, subject.held):
        made, drawn_on, warnings = creation.sketch(caller, subject.character, description, subject.lore)

    def finished(now: _Subject) -> tuple[Character, list[Memory]]:
        """Whatever was written during the request counts as there before it."""
        if not {item.text for item in now.lore}.issuperset(item.text for item in drawn_on):
            raise ConflictError(f"What {wanted.name} knows changed meanwhile, so nothing was written. Try again.")
        character, memories, more = now.character, list[Memory](), list[str]()
        if made:
            character, memories, more = creation.filled(character, now.held, made, description, now.lore)
        warnings.extend([*now.warnings, *more])
        added = authoring.added(now.setting, [_owned(memory, character, now.setting) for memory in memories])
        return checked(Character, character.model_dump(), "character"), [m for m in added if isinstance(m, Memory)]

    if story:
        with engine.changing(story, "create character") as draft:
            character, memories = finished(_subject(draft.live, wanted, description))
            _put(draft, character, memories)
        warnings += indexing.index(engine, story, events=[], lore=True)
    elif world:
        with Core(engine, world).changing() as (connection, setting):
            character, memories = finished(_subject(_unbegun(engine, setting), wanted, description))
            old = setting.characters.get(character.id)
            if old and old != character:
                worlds.replace_part(connection, world, character)
            new: list[Part] = [*memories] if old else [character, *memories]
            if new:
                worlds.add_parts(connection, world, new)
        Core(engine, world).index(memories)
    else:
        character, memories = finished(subject)
    held = [shown(Held(memory, "written", ()), character.name) for memory in memories]
    return Created(character.model_copy(deep=True), held, warnings)


def _unbegun(engine: Engine, setting: Setting) -> LiveStory:
    """A world as a story in which nothing has happened, so that the same gate serves both."""
    live = LiveStory("", engine.database, engine.worlds)
    live.head, live.cast = Head("", "", 0, None, 0), Cast(setting, live.options, frozenset())
    return live


def _subject(live: LiveStory, wanted: Character, description: str) -> _Subject:
    old, warnings = _existing(live, wanted), []
    if old.pronouns and wanted.pronouns not in (None, old.pronouns):
        warnings.append(f"{old.name} keeps the pronouns {old.pronouns!r}. Update the character to change them.")
    joined = {group_id(group): group for group in wanted.groups}
    groups = (*old.groups, *(joined[group] for group in joined if group not in map(group_id, old.groups)))
    character = old.model_copy(update={"pronouns": old.pronouns or wanted.pronouns, "groups": groups})
    character = creation.described(character, description)
    setting = replace(live.cast.setting, characters={**live.cast.setting.characters, character.id: character})
    return _Subject(character, setting, _known(live, setting, character), warnings)


def _existing(live: LiveStory, wanted: Character) -> Character:
    """Whoever bears the name already, or else someone new."""
    cast, name = live.cast, wanted.name
    if len(people := cast.roster.exactly(name)) > 1:
        raise InvalidInputError(f"{cast.roster.doubt(name, people)}. Use the id.")
    if people:
        return cast.characters[people[0]]
    if people := cast.setting.roster.matching(name):
        raise ConflictError(
            f"{name!r} is short for {cast.characters[people[0]].name}. Use the full name, "
            f"or, if {name!r} is someone else, add them as a character first."
        )
    # Someone who was placed by name, and has yet to speak, stays the same person.
    placed = cast.newcomer(name) in live.presence.everyone()
    person = cast.newcomer(name) if placed else authoring.new_id()
    new = Character(id=person, name=name)
    authoring.added(cast.setting, [new])  # refuses a reserved name
    return new


def _known(live: LiveStory, setting: Setting, character: Character) -> list[Known]:
    """What they knew at the start and still know. A core memory outlives a rewind, so nothing learned since may."""
    cast = Cast(setting, live.options, live.cast.speakers)
    gate = replace(live.lenses.gate(cast.viewer(character.id), None), cast=cast, stock=Stock(setting))
    stranger = replace(gate.viewer, ids=frozenset(), character=None)
    everyones: Lore = replace(gate, viewer=stranger, told=0).lore()
    still = set(creation.known(gate.lore(), character, everyones))
    return [item for item in creation.known(replace(gate, told=0).lore(), character, everyones) if item in still]


def _owned(memory: Memory, character: Character, setting: Setting) -> Memory:
    """Feelings are kept by main name. An alias stays as it is, since they may not know whose it is."""

    def main(written: str) -> str:
        people = by_name.matching(written)
        return by_name.names[people[0]] if len(people) == 1 and people != [character.id] else written

    by_name = Roster((other.id, other.name, ()) for other in setting.characters.values())
    return memory.model_copy(update={"character": character.id, "about": tuple(map(main, memory.about))})


def _put(draft: Draft, character: Character, memories: Sequence[Memory]) -> None:
    options, (first, *pieces) = draft.live.options, draft.live.pieces
    old = draft.live.cast.setting.characters.get(character.id)
    if old != character:
        own = (
            at for at, p in enumerate(pieces) if p.kind == "character" and getattr(p.value, "id", "") == character.id
        )
        at = next(own, len(pieces))
        pieces[at : at + 1] = [new_piece(character)]
    if old and options.world:
        changed = [("character", character.id, field) for field in layer.differences(old, character)]
        options = options.model_copy(update={"amended": tuple(dict.fromkeys([*options.amended, *changed]))})
    elif not old and options.leads is not None:
        options = options.model_copy(update={"leads": (*options.leads, character.id)})
    draft.put_pieces([first if options == first.value else new_piece(options), *pieces, *map(new_piece, memories)])
