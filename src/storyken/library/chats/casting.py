"""Keeps a story's cast and lore in step with what a client sends, without undoing what the author changed here."""

from storyken.knowledge.cast import Cast
from storyken.library.draft import Draft
from storyken.library.layering import with_options
from storyken.library.outside_parts import among, over, stored, with_parts
from storyken.story import authoring
from storyken.story.chat import Transcript, card_id, digest
from storyken.story.names import fold
from storyken.story.world import Character, ChatLink, Entry, Part, Setting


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
            changed.append(among(entry, ids))
    gone = (sent.keys() & setting.entries.keys()) - {entry.id for entry in entries} if has_cards else set()

    chosen = transcript.cards is not None or transcript.cast is not None
    pieces = with_parts(live.pieces, stored(setting, changed), gone) if changed or gone else live.pieces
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
    """A part of the sheet that came from the card goes when the card no longer has it."""
    dropped = [title for title in held.sheet if title not in new.sheet and sheet_key(held.id, title) in sent]
    for title in dropped:
        del sent[sheet_key(held.id, title)]
    return over(held.model_copy(update={"sheet": {t: p for t, p in held.sheet.items() if t not in dropped}}), new)
