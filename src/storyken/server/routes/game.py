"""A game's options, bios, facts and saves."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from storyken import Checkpoint
from storyken.library.game.browsing import SaveInfo, SaveNpc
from storyken.library.game.example import ExampleAdded
from storyken.library.game.lore import NewBios, NewFacts
from storyken.library.library import Library
from storyken.library.listing import Listing
from storyken.library.results import Moved
from storyken.library.story import Story
from storyken.server.routes.history import CheckpointList, NewCheckpoint
from storyken.server.routes.parts import Paged, PartChanges
from storyken.server.routing import UNSENT, Fields, Topic
from storyken.story.fields import Name, Names, Prose, Text
from storyken.story.game import GameId, GameName, GameOptions, game_id
from storyken.story.lore import Bio, Fact, NewBio, NewFact

topic = Topic("Games")

OPTIONS, BIOS, FACTS, SAVES = (f"/v1/game/{name}" for name in ("options", "bios", "facts", "saves"))
BIO, FACT, SAVE = f"{BIOS}/{{npc}}", f"{FACTS}/{{fact}}", f"{SAVES}/{{session_id}}"
CHECKPOINTS = f"{SAVE}/checkpoints"
CHECKPOINT = f"{CHECKPOINTS}/{{checkpoint}}"


class OptionChanges(GameOptions, Fields):
    """Those left out stay as they are."""


class Searched(Paged):
    search: Text = Field(default=UNSENT, description="Keep only what fits this.")

    def arguments(self) -> dict[str, Any]:
        return {"query" if name == "search" else name: value for name, value in self.sent().items()}


class FactSearch(Searched):
    npc: GameId = Field(default=UNSENT, description="Only this NPC's own facts.")
    known_to: GameId = Field(default=UNSENT, description="Only what this NPC knows.")
    only_global: bool = Field(default=False, description="Only what every NPC knows.")


class Batch(Fields):
    skip_existing: bool = Field(default=False, description="Pass over ids that are taken, and do not refuse them.")


class BioBatch(Batch):
    bios: NewBios


class FactBatch(Batch):
    facts: NewFacts


class BioChanges(Fields):
    name: GameName = UNSENT
    text: Prose = UNSENT


class FactChanges(PartChanges):
    text: Prose = UNSENT
    npc: GameId | None = Field(default=None, description="With null, every NPC knows it.")
    title: Name | None = None
    keys: Names = UNSENT


@dataclass(frozen=True, slots=True)
class AddedBios:
    bios: Sequence[Bio]


@dataclass(frozen=True, slots=True)
class AddedFacts:
    facts: Sequence[Fact]


def _save(library: Library, session_id: str) -> Story:
    """No path can hold the ids `.` and `..`, so their stored forms are taken too."""
    return library.game.save(game_id(session_id))


@topic.route("GET", OPTIONS)
def get_game_options(library: Library) -> GameOptions:
    """Get the game's options"""
    return library.game.options()


@topic.route("PATCH", OPTIONS)
def update_game_options(library: Library, body: OptionChanges) -> GameOptions:
    """Change the game's options

    Only the fields that are sent change, for every save.
    """
    return library.game.update(**body.sent())


@topic.route("POST", "/v1/game/example")
def add_game_example(library: Library) -> ExampleAdded:
    """Add two example NPCs and a few facts

    Only what is missing is added, so no edit is overwritten.
    """
    return library.game.add_example()


@topic.route("GET", BIOS)
def list_bios(library: Library, query: Searched) -> Listing[Bio]:
    """List or search the bios"""
    return library.game.bios.list(**query.arguments())


@topic.route("POST", BIOS)
def add_bio(library: Library, body: NewBio) -> Bio:
    """Give an NPC a bio"""
    return library.game.bios.add(**body.model_dump())


@topic.route("POST", f"{BIOS}/batch")
def add_bios(library: Library, body: BioBatch) -> AddedBios:
    """Add several bios

    All are added or none.
    """
    return AddedBios(library.game.bios.extend(**body.sent()))


@topic.route("GET", BIO)
def get_bio(library: Library, npc: str) -> Bio:
    """Get an NPC's bio"""
    return library.game.bios.get(game_id(npc))


@topic.route("PATCH", BIO)
def update_bio(library: Library, npc: str, body: BioChanges) -> Bio:
    """Change an NPC's name or bio"""
    return library.game.bios.update(game_id(npc), **body.sent())


@topic.route("DELETE", BIO)
def remove_bio(library: Library, npc: str) -> None:
    """Remove an NPC's bio

    Their facts stay, as does what they have lived in each save.
    """
    library.game.bios.remove(game_id(npc))


@topic.route("GET", FACTS)
def list_facts(library: Library, query: FactSearch) -> Listing[Fact]:
    """List or search the facts

    A search goes by meaning and by words, and gives the best first.
    """
    return library.game.facts.list(**query.arguments())


@topic.route("POST", FACTS)
def add_fact(library: Library, body: NewFact) -> Fact:
    """Add a fact, for one NPC or for all"""
    return library.game.facts.add(**body.model_dump())


@topic.route("POST", f"{FACTS}/batch")
def add_facts(library: Library, body: FactBatch) -> AddedFacts:
    """Add several facts

    All are added or none.
    """
    return AddedFacts(library.game.facts.extend(**body.sent()))


@topic.route("GET", FACT)
def get_fact(library: Library, fact: str) -> Fact:
    """Get a fact"""
    return library.game.facts.get(fact)


@topic.route("PATCH", FACT)
def update_fact(library: Library, fact: str, body: FactChanges) -> Fact:
    """Change a fact

    Only the fields that are sent change.
    """
    return library.game.facts.update(fact, **body.sent())


@topic.route("DELETE", FACT)
def remove_fact(library: Library, fact: str) -> None:
    """Remove a fact"""
    library.game.facts.remove(fact)


@topic.route("GET", SAVES)
def list_saves(library: Library, query: Searched) -> Listing[SaveInfo]:
    """List the saves, with their NPCs"""
    return library.game.saves(**query.arguments())


@topic.route("GET", f"{SAVE}/npcs")
def list_save_npcs(library: Library, session_id: str, query: Searched) -> Listing[SaveNpc]:
    """List the NPCs who have appeared in a save"""
    return library.game.npcs(game_id(session_id), **query.arguments())


@topic.route("POST", CHECKPOINTS)
def save_game_checkpoint(library: Library, session_id: str, body: NewCheckpoint) -> Checkpoint:
    """Name a save as it stands"""
    return _save(library, session_id).checkpoints.save(**body.sent())


@topic.route("GET", CHECKPOINTS)
def list_game_checkpoints(library: Library, session_id: str) -> CheckpointList:
    """List a save's checkpoints"""
    return CheckpointList(_save(library, session_id).checkpoints.list())


@topic.route("POST", f"{CHECKPOINT}/restore")
def restore_game_checkpoint(library: Library, session_id: str, checkpoint: str) -> Moved:
    """Return a save to a checkpoint

    Its turns in flight become stale. Bios and facts stay as they are.
    """
    return _save(library, session_id).checkpoints.restore(checkpoint)


@topic.route("DELETE", CHECKPOINT)
def delete_game_checkpoint(library: Library, session_id: str, checkpoint: str) -> None:
    """Forget the name of a save's checkpoint"""
    _save(library, session_id).checkpoints.delete(checkpoint)
