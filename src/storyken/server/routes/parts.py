"""Characters and entries, which have the same routes in a story and in a world."""

from typing import Any

from pydantic import Field

from storyken import limits
from storyken.library.listing import PAGE, Listing, Offset, PageSize
from storyken.library.parts import Parts
from storyken.library.story import Story
from storyken.library.world import World
from storyken.server.routes.stories import AsOf
from storyken.server.routing import STORY, UNSENT, WORLD, Fields, Topic
from storyken.story.fields import Id, Name, Names, Prose, Text
from storyken.story.traits import TraitChanges
from storyken.story.world import Character, Entry, KeyLogic, KnownBy, Matching, Order

EntryKind: Any = Entry.model_fields["kind"].annotation


class CharacterList(Fields):
    characters: list[Character]


class EntryList(Fields):
    entries: list[Entry]


class NewCharacters(Fields):
    characters: list[Character] = Field(max_length=limits.LIST_ITEMS)


class NewEntries(Fields):
    entries: list[Entry] = Field(max_length=limits.LIST_ITEMS)


class Paged(Fields):
    limit: PageSize = PAGE
    offset: Offset = Field(default=0, description="The `next` of the page before.")


class PartSearch(Paged):
    query: Text | None = Field(default=None, description="If left out, all of them are listed.")
    known_to: Name = Field(default=UNSENT, description="Search and show only what this character knows.")


class PartChanges(Fields):
    id: Id = Field(default=UNSENT, description="It cannot change, but what a GET gave may be sent back.")


class CharacterChanges(PartChanges):
    name: Name = UNSENT
    aliases: Names = UNSENT
    groups: Names = UNSENT
    pronouns: Name | None = None
    sheet: str | dict[str, Any] = Field(
        default=UNSENT,
        description="It changes part by part. Give a part new words, or `text` and `known_by`, or null to remove it.",
    )
    traits: TraitChanges = Field(default=UNSENT, description="They change one by one, from -3 to 3. A 0 removes one.")
    spine: dict[str, Text] | None = Field(
        default=None, description="Any of `goal`, `desire`, `fear`, `lie` and `voice`. Null removes them all."
    )
    learns: bool | None = Field(default=None, description="With null, they learn once they have a real part.")


class EntryChanges(PartChanges):
    kind: EntryKind = UNSENT
    title: Name | None = None
    text: Prose = UNSENT
    owner: Name | None = None
    known_by: KnownBy = UNSENT
    pinned: bool = UNSENT
    keys: Names = UNSENT
    secondary_keys: Names = UNSENT
    logic: KeyLogic = UNSENT
    matching: Matching = UNSENT
    case_sensitive: bool = UNSENT
    order: Order = UNSENT


_CHARACTERS = Character, CharacterChanges, NewCharacters, CharacterList
_ENTRIES = Entry, EntryChanges, NewEntries, EntryList


def _topic(owner: str, base: str, part: Any, changes: Any, batch: Any, listed: Any) -> Topic:
    one, many, label = ("character", "characters", "name") if part is Character else ("entry", "entries", "title")
    topic, path = Topic(f"A {owner}'s {many}"), f"{base}/{many}"
    item, which = f"{path}/{{key}}", f"`key` is the {one}'s id or {label}."
    options: Any = AsOf if base == STORY and part is Character else Fields

    def parts(holder: Story | World) -> Parts[Any]:
        return holder.characters if part is Character else holder.entries

    @topic.route("GET", path, f"list_{owner}_{many}", f"List the {many}")
    def list_(holder: Story | World, query: options) -> listed:
        return listed.model_construct(**{many: parts(holder).list(**query.sent())})

    @topic.route("POST", path, f"add_{owner}_{one}", f"Add one {one}")
    def add(holder: Story | World, body: part) -> part:
        return parts(holder).add(body)

    @topic.route("POST", f"{path}/batch", f"add_{owner}_{many}", f"Add several {many}\n\nAll are added or none.")
    def extend(holder: Story | World, body: batch) -> listed:
        return listed.model_construct(**{many: parts(holder).extend(getattr(body, many))})

    @topic.route("POST", f"{path}/search", f"search_{owner}_{many}", f"Search the {many}, by meaning and by words")
    def search(holder: Story | World, body: PartSearch) -> Listing[part]:
        return parts(holder).search(**body.sent())

    @topic.route("GET", item, f"get_{owner}_{one}", f"Get one {one}\n\n{which}")
    def get(holder: Story | World, key: str) -> part:
        return parts(holder).get(key)

    @topic.route("PATCH", item, f"update_{owner}_{one}", f"Change one {one}\n\nOnly the fields that are sent change.")
    def update(holder: Story | World, key: str, body: changes) -> part:
        return parts(holder).update(key, **body.sent())

    @topic.route("DELETE", item, f"remove_{owner}_{one}", f"Remove one {one}")
    def remove(holder: Story | World, key: str) -> None:
        parts(holder).remove(key)

    return topic


in_stories = [_topic("story", STORY, *kind) for kind in (_CHARACTERS, _ENTRIES)]
in_worlds = [_topic("world", WORLD, *kind) for kind in (_CHARACTERS, _ENTRIES)]
