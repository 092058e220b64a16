"""A profile: how an NPC is prompted, and by which model and voice."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from storyken import limits
from storyken.story.fields import Label, Model, Name, storable

ReplyMode = Literal["mock", "model"]
Provider = Literal["reply", "organizer", "auditor"]


def _plain(name: str) -> str:
    """Some providers put the model's name in the address."""
    if ".." in name or "//" in name or not all(c.isascii() and (c.isalnum() or c in "_.:/@+-") for c in name):
        raise ValueError("must be a model's name, not an address: letters, digits and _ . : / @ + - only")
    return name


_Inherited = BeforeValidator(lambda value: (value.strip() or None) if isinstance(value, str) else value)
_Prompt = Annotated[str, StringConstraints(max_length=limits.PROFILE_PROMPT_CHARACTERS), AfterValidator(storable)]


class ProfileFields(Model):
    """Whatever is empty is inherited."""

    prompt: Annotated[_Prompt | None, _Inherited] = Field(default=None, description="The system prompt.")
    provider: Annotated[Provider | None, _Inherited] = Field(
        default=None, description="The configured role whose address and key are used."
    )
    model: Annotated[Annotated[Name, AfterValidator(_plain)] | None, _Inherited] = Field(
        default=None, description="Another model that the provider serves."
    )
    mode: Annotated[ReplyMode | None, _Inherited] = Field(default=None, description="Who writes the replies.")
    voice: Annotated[Name | None, _Inherited] = Field(default=None, description="A voice of the speech server.")


class Profile(ProfileFields):
    name: Label
