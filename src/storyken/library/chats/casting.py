"""Keeps a story's cast and lore in step with what a client sends, without undoing what the author changed here."""

from collections.abc import Sequence

from storyken.knowledge.cast import Cast
from storyken.library.draft import Draft, new_piece
from storyken.library.layering import with_options
from storyken.story import authoring
from storyken.story.chat import Transcript, card_id, digest
from storyken.story.layer import Piece
from storyken.story.names import fold
from storyken.story.world import Character, ChatLink, Entry, Part, Setting, kind_of


def register(draft: Draft, transcript: Transcript) -> list[str]:
    """Link the story to a chat, and take in its people and lore. Returns the settings that were ignored."""
    live = draft.live
    setting, options = live.cast.setting, live.options
    link = options.chat or ChatLink(tag=authoring.new_id())
    player = _player(setting, transcript.player) if transcript.player else None
    cards: list[Character] = []
    entries: list[Entry] = []
    ignored: list[str] = []
    if has_cards := transcript.cards is not None or bool(transcript.lorebooks):
        from storyken.formats.tavern.parts import parts_of

        named = transcript.player or live.cast.name(options.player)
        cards, entries, ignored = parts_of(transcript.cards or (), transcript.lorebooks, named)
    listed = [c for c in transcript.cast or () if not player or fold(c.name) != fold(player.name)]

    sent = dict(link.parts)
    changed: list[Part] = [player] if player and player.id not in setting.characters else []
    ids = {}
    for character in (*cards, *listed):
        held = _known(setting, character)
        ids[character.id or character.name] = person = held.id if held else character.id or _named(character.name)
        if sent.get(person) != (mark := digest(character.model_dump_json())) or not held:
            sent[person] = mark
            changed.append(_updated(held, character, sent) if held else character.model_copy(update={"id": person}))
    for character in cards:
        sent |= {sheet_key(ids[character.id], title): "" for title in character.sheet}
    for entry in entries:
        if sent.get(entry.id) != (mark := digest(entry.model_dump_json())):
            sent[entry.id] = mark
            changed.append(_among(entry, ids))
    gone = (sent.keys() & setting.entries.keys()) - {entry.id for entry in entries} if has_cards else set()

    chosen = transcript.cards is not None or transcript.cast is not None
    pieces = _replaced(draft, changed, gone)
    draft.put_pieces(
        with_options(
            pieces,
            chat=ChatLink(tag=link.tag, parts={key: mark for key, mark in sent.items() if key not in gone}),
            player=player.id if player else options.player,
            leads=tuple(dict.fromkeys(ids.values())) if chosen else options.leads,
        )
    )
    draft.save()
    return ignored


def sheet_key(character: str, title: str) -> str:
    """Marks, in a link's `parts`, a part of a sheet that comes from a card."""
    return f"{character}/{title}"


def written(cast: Cast, name: str, card: str | None = None) -> str:
    """How to name a client's person to the story: by id if they have a card or are the player."""
    if card and (person := card_id(card)) in cast.setting.characters:
        return person
    player = cast.setting.characters.get(cast.options.player or "")
    return player.id if player and fold(player.name) == fold(name) else name


def _named(name: str) -> str:
    return f"name.{digest(fold(name))}"


def _player(setting: Setting, name: str) -> Character:
    """A persona is never the character of a card, even one with the same name."""
    bearers = (c for c in setting.characters.values() if fold(c.name) == fold(name) and not c.id.startswith("card."))
    return next(bearers, None) or Character(id=_named(name), name=name)


def _known(setting: Setting, character: Character) -> Character | None:
    if character.id in setting.characters:
        return setting.characters[character.id]
    bearers = [c for c in setting.characters.values() if fold(c.name) == fold(character.name)]
    if character.id:  # it takes over only someone who had no id of a client's choosing
        bearers = [c for c in bearers if authoring.is_made_up(c.id)]
    return bearers[0] if len(bearers) == 1 else None


def _updated(held: Character, new: Character, sent: dict[str, str]) -> Character:
    """The client's words, with the author's additions and their choice of who knows each part."""
    sheet = {title: part for title, part in held.sheet.items() if sent.pop(sheet_key(held.id, title), None) is None}
    for title, part in new.sheet.items():
        kept = title in held.sheet and part.known_by == "owner"
        sheet[title] = held.sheet[title].model_copy(update={"text": part.text}) if kept else part
    given = {name: getattr(new, name) for name in new.model_fields_set - {"id"} if getattr(new, name)}
    aliases = tuple(dict.fromkeys([*held.aliases, *new.aliases]))
    return held.model_copy(update=given | {"sheet": sheet, "aliases": aliases})


def _among(entry: Entry, ids: dict[str, str]) -> Entry:
    known_by = entry.known_by if isinstance(entry.known_by, str) else tuple(ids.get(p, p) for p in entry.known_by)
    return entry.model_copy(update={"known_by": known_by, "owner": entry.owner and ids.get(entry.owner, entry.owner)})


def _replaced(draft: Draft, changed: Sequence[Part], gone: set[str]) -> list[Piece]:
    live = draft.live
    if not changed and not gone:
        return live.pieces
    keys: set[tuple[str, str]] = {(kind_of(part), part.id) for part in changed} | {("entry", entry) for entry in gone}
    rest = Setting.of([part for part in live.cast.setting.parts if (kind_of(part), part.id) not in keys])
    fresh = {(piece.kind, part.id): piece for part in authoring.added(rest, changed) for piece in [new_piece(part)]}
    pieces = []
    for piece in live.pieces:
        key = (piece.kind, getattr(piece.value, "id", ""))
        pieces += [piece] if key not in keys else [fresh.pop(key)] if key in fresh else []
    return [*pieces, *fresh.values()]
