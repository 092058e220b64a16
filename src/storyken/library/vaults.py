"""Markdown vaults, into and out of a story or a world."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from storyken.errors import InvalidInputError
from storyken.formats.vault import notes, saving, sources, writing
from storyken.formats.vault.merging import Holdings, Kept, Merger, Outcome
from storyken.formats.vault.reading import Reader
from storyken.library import indexing
from storyken.library.draft import new_piece
from storyken.library.layering import Layer
from storyken.library.live import LiveStory
from storyken.library.memories import ImportedVault, with_quotes
from storyken.library.parts import Holder
from storyken.library.world import Core, forget
from storyken.recall.held import indexed_texts
from storyken.store import worlds
from storyken.story import layer
from storyken.story.world import Setting, kind_of

Merge = Callable[[Holdings], list[Outcome]]


def take_in(holder: Holder, given: str | PathLike[str] | bytes, character: str | None) -> ImportedVault:
    source = sources.read(bytes(given) if isinstance(given, bytes | bytearray) else _path(given, "source"))
    if not source.notes:
        raise InvalidInputError("The vault holds no Markdown notes. Hidden folders and links are not read.")
    warnings = notes.Warnings()
    for link in source.links:
        warnings.add("Skipped, as a link and not a file", link)
    parsed = [notes.parse(name, data, warnings) for name, data in sorted(source.notes.items())]

    def merge(holdings: Holdings) -> list[Outcome]:
        items = list(Reader(holdings.setting, character, source.wrapper, warnings).items(parsed))
        return list(Merger(holdings, warnings).outcomes(items))

    assert isinstance(holder, Layer | Core)
    outcomes, unindexed = _into_story(holder, merge) if isinstance(holder, Layer) else (_into_world(holder, merge), [])
    added, unchanged = sum(old is None for _, old, _ in outcomes), sum(old is new for _, old, new in outcomes)
    return ImportedVault(added, len(outcomes) - added - unchanged, unchanged, [*warnings.said(), *unindexed])


def give_out(holder: Holder, folder: str | PathLike[str] | None, character: str | None) -> bytes | None:
    assert isinstance(holder, Layer | Core)
    if isinstance(holder, Layer):
        with holder.engine.reading(holder.story) as live:
            source, holdings = holder.story, replace(_of_story(live), grounded=None)
    else:
        source, holdings = holder.world, _of_world(holder.setting())
    setting = holdings.setting
    people = set(setting.characters) if character is None else {setting.roster.one(character)}
    pages = list(writing.pages(holdings, people))
    if folder is None:
        return writing.zipped(pages)
    saving.save(_path(folder, "folder"), pages, holdings, source, people)
    return None


def _path(given: object, what: str) -> Path:
    if not isinstance(given, str | PathLike) or not str(given) or "\0" in str(given):
        raise InvalidInputError(f"{what}: must be a path.")
    return Path(given)


def _of_world(setting: Setting) -> Holdings:
    return Holdings(setting, {memory.id: Kept(memory) for memory in setting.memories.values()})


def _of_story(live: LiveStory) -> Holdings:
    setting = replace(live.cast.setting, characters=live.cast_as_of(None).characters)
    kept: dict[str, Kept] = {}
    for person in setting.characters:
        lens = live.lenses.lens(live.cast.viewer(person), None)
        for held in lens.mind.memories.held:
            # What a person wrote is given as they wrote it, without what was learned about it later.
            memory = setting.memories.get(held.memory.id, held.memory).model_copy(update={"character": person})
            standing = None if not held.replaced_by else "superseded" if memory.kind == "fact" else "merged"
            kept[memory.id] = Kept(memory, held.origin == "learned", standing)
        for memory in lens.lore.memories:
            if memory.id not in kept:
                kept[memory.id] = Kept(memory.model_copy(update={"character": person}), standing="dormant")
    return Holdings(setting, kept, live.id, partial(with_quotes, live))


def _changed(outcomes: Sequence[Outcome]) -> list[Outcome]:
    return [outcome for outcome in outcomes if outcome.new is not outcome.old]


def _into_story(story: Layer, merge: Merge) -> tuple[list[Outcome], list[str]]:
    with story.engine.changing(story.story, "import vault") as draft:
        live, outcomes = draft.live, merge(_of_story(draft.live))
        pieces, amended = list(live.pieces), dict.fromkeys(live.options.amended)
        places = {(piece.kind, getattr(piece.value, "id", "")): at for at, piece in enumerate(pieces)}
        for _, _, new in _changed(outcomes):
            kind = kind_of(new)
            at = places.get((kind, new.id), len(pieces))
            pieces[at : at + 1] = [new_piece(new)]
            if live.options.world and (stored := live.cast.setting.holding(kind).get(new.id)):
                amended |= dict.fromkeys((kind, new.id, field) for field in layer.differences(stored, new))
        if len(amended) > len(live.options.amended):
            pieces[0] = new_piece(live.options.model_copy(update={"amended": tuple(amended)}))
        if _changed(outcomes):
            draft.put_pieces(pieces)
    return outcomes, indexing.index(story.engine, story.story, events=[], lore=True) if _changed(outcomes) else []


def _into_world(world: Core, merge: Merge) -> list[Outcome]:
    with world.changing() as (connection, setting):
        outcomes = merge(_of_world(setting))
        changed = _changed(outcomes)
        if added := [new for _, old, new in changed if old is None]:
            worlds.add_parts(connection, world.world, added)
        for _, old, new in changed:
            if old:
                worlds.replace_part(connection, world.world, new)
        forget(connection, [old for _, old, new in changed if old and indexed_texts([old]) != indexed_texts([new])])
    world.index([new for _, _, new in changed])
    return outcomes
