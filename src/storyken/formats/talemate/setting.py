"""A scene's characters and entries."""

from collections.abc import Iterable, Iterator

from storyken import limits
from storyken.errors import TooLargeError
from storyken.formats.talemate.document import Document, Message, Person, Text, Visibility
from storyken.formats.tavern.fields import Ignored, short
from storyken.story.chat import digest
from storyken.story.fields import checked
from storyken.story.names import fold
from storyken.story.world import Character, Entry

PREFIX = "tm."
_PRONOUNS = {"female": "she/her", "male": "he/him"}


def entry_id(key: str) -> str:
    return f"{PREFIX}entry.{digest(key)}"


def spoken(message: Message) -> tuple[str, str]:
    """Who says a character's message, if it tells, and its words."""
    name, colon, words = message.message.partition(":")
    named = message.typ == "character" and colon and 0 < len(name.strip()) <= 60 and "\n" not in name
    return (short(name).strip("*_ "), words.strip()) if named else ("", message.message.strip())


class Cast:
    """A scene's people. A name stands only for whoever bears exactly that name."""

    def __init__(self, scene: Document, ignored: Ignored) -> None:
        self._ignored = ignored
        listed = {fold(p.name): p for p in (*scene.inactive_characters, *scene.characters, *scene.character_data)}
        for message in scene.history:
            if (name := spoken(message)[0]) and fold(name) not in listed:
                listed[fold(name)] = Person(name=name)
        if len(listed) > limits.LIST_ITEMS:
            raise TooLargeError(f"The file names {len(listed):,} people, and one import takes {limits.LIST_ITEMS:,}.")
        self._ids = {key: PREFIX + digest(key) for key in listed}
        self.characters = [self._character(self._ids[key], person) for key, person in listed.items()]
        self.player = next((self._ids[key] for key, person in listed.items() if person.is_player), None)

    def ids(self, names: Iterable[str]) -> list[str]:
        found = [self._ids.get(fold(name)) for name in names if name]
        if None in found:
            self._ignored.note("names that are not in the cast")
        return list(dict.fromkeys(filter(None, found)))

    def audience(self, visibility: Visibility, owner: list[str]) -> list[str] | None:
        """None for everyone. A mode that is not known here means nobody."""
        if visibility.mode == "everyone":
            return None
        if visibility.mode not in ("owner", "list"):
            self._ignored.note("unknown visibility (taken to mean nobody)")
            return []
        return owner if visibility.mode == "owner" else self.ids(visibility.characters)

    def _character(self, person_id: str, person: Person) -> Character:
        self._ignored.settings(person.model_extra, {}, "a character's ")
        pronouns = _PRONOUNS.get(fold(person.gender or str(person.base_attributes.get("gender"))))
        written = {"gender": "" if pronouns else person.gender, **person.base_attributes, **person.details}
        sheet: dict[str, object] = {}
        for title, value in (*written.items(), ("description", person.description)):
            part = value if isinstance(value, dict) else {"text": value}
            text = part.get("text") or part.get("value") or ""
            text = ", ".join(map(str, text)) if isinstance(text, list) else str(text)
            if text.strip() and short(title):
                sheet[short(title)] = {"text": text, **self._known_by(part.get("visibility"), person_id)}
        fields = {"id": person_id, "name": person.name, "pronouns": pronouns, "sheet": sheet}
        character: Character = checked(Character, fields, person.name)
        return character

    def _known_by(self, visibility: object, owner: str) -> dict[str, object]:
        if visibility is None:
            return {}
        people = self.audience(checked(Visibility, visibility, "visibility"), [owner])
        return {"known_by": "everyone" if people is None else list(dict.fromkeys([owner, *people]))}


def entries_of(scene: Document, cast: Cast, ignored: Ignored) -> Iterator[Entry]:
    def entry(key: str, text: Text, **fields: object) -> Iterator[Entry]:
        owner = cast.ids([named := text.owner or text.character or text.meta.owner or text.meta.character])
        if visibility := text.visibility or text.meta.visibility:
            people = cast.audience(visibility, owner)
            fields["known_by"] = "everyone" if people is None else people or "author"
        elif named and not owner:
            fields["known_by"] = "author"
        if text.text.strip():
            given = {"id": entry_id(key), "text": text.text, "owner": owner[0] if owner else None, **fields}
            yield checked(Entry, given, f"the entry {key[:40]!r}")

    yield from entry("\0description", Text(text=scene.description), kind="scenario")
    for key, text in scene.world_state.manual_context.items():
        yield from entry(key, text, title=short(key) or None)
    for number, text in enumerate(scene.archived_history):
        if text.end is None:
            yield from entry(f"\0{text.id or number}", text, kind="backstory")
        else:  # it tells what everyone did, whoever saw it
            ignored.note("summaries")
