"""Profiles, and which NPCs have them."""

from pydantic import Field

from storyken.library.game.profiles import Assignment, ListedProfile, ResolvedProfile
from storyken.library.library import Library
from storyken.library.listing import Listing, Offset, PageSize
from storyken.server.routing import UNSENT, Fields, Topic
from storyken.story.fields import Label, Text
from storyken.story.profile import Profile, ProfileFields

topic = Topic("Profiles")

PROFILES = "/v1/game/profiles"
PROFILE = f"{PROFILES}/{{profile}}"
OF_NPC = "/v1/game/npcs/{npc}/profile"
DEFAULT = "/v1/game/default-profile"


class ProfileChanges(ProfileFields, Fields):
    name: Label = UNSENT


class ProfileSearch(Fields):
    search: Text = UNSENT
    limit: PageSize = UNSENT
    offset: Offset = UNSENT


class AssignmentSearch(ProfileSearch):
    profile: Label = UNSENT


class ProfileChoice(Fields):
    profile: Label | None = Field(description="A profile's name, or null for none.")


@topic.route("POST", PROFILES)
def add_profile(library: Library, body: Profile) -> Profile:
    """Make a profile

    A provider that is not configured is refused.
    """
    return library.game.profiles.add(**body.model_dump())


@topic.route("GET", PROFILES)
def list_profiles(library: Library, query: ProfileSearch) -> Listing[ListedProfile]:
    """List or search the profiles"""
    return library.game.profiles.list(**query.sent())


@topic.route("GET", PROFILE)
def get_profile(library: Library, profile: str) -> Profile:
    """Get a profile"""
    return library.game.profiles.get(profile)


@topic.route("PATCH", PROFILE)
def update_profile(library: Library, profile: str, body: ProfileChanges) -> Profile:
    """Change or rename a profile

    Null empties a field, which is then inherited.
    """
    return library.game.profiles.update(profile, **body.sent())


@topic.route("DELETE", PROFILE)
def remove_profile(library: Library, profile: str) -> None:
    """Remove a profile

    Its NPCs go back to the default.
    """
    library.game.profiles.remove(profile)


@topic.route("GET", "/v1/game/profile-assignments")
def list_profile_assignments(library: Library, query: AssignmentSearch) -> Listing[Assignment]:
    """List or search the NPCs who have a profile of their own"""
    return library.game.profiles.assignments(**query.sent())


@topic.route("GET", OF_NPC)
def get_npc_profile(library: Library, npc: str) -> ResolvedProfile:
    """Get an NPC's profile, with what it inherits"""
    return library.game.profiles.resolved(npc)


@topic.route("PATCH", OF_NPC)
def assign_profile(library: Library, npc: str, body: ProfileChoice) -> ResolvedProfile:
    """Give an NPC a profile"""
    library.game.profiles.assign(body.profile, npc)
    return library.game.profiles.resolved(npc)


@topic.route("GET", DEFAULT)
def get_default_profile(library: Library) -> ResolvedProfile:
    """Get the default profile, with what it inherits"""
    return library.game.profiles.resolved(None)


@topic.route("PATCH", DEFAULT)
def set_default_profile(library: Library, body: ProfileChoice) -> ResolvedProfile:
    """Choose the default profile"""
    library.game.profiles.set_default(body.profile)
    return library.game.profiles.resolved(None)
