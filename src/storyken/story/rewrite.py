"""The receipt for a rewrite. It is never stored: the author holds it, edits it and hands it back."""

from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from storyken import limits
from storyken.story.fields import Id, Model, Name, Prose, Text
from storyken.story.learned import fingerprint
from storyken.story.ledger import Lines

RewriteMode = Literal["rewrite", "expand"]


class Secret(Model):
    """Something to keep out of the prompt. A plain string will do: words, or the id of a claim, entry or event."""

    text: Prose
    kind: Literal["claim", "entry", "event", "sheet", "state", "words"] = "words"
    id: Id | None = None
    why: Text = ""

    @model_validator(mode="before")
    @classmethod
    def _from_words(cls, value: Any) -> Any:
        return {"text": value} if isinstance(value, str) else value


Secrets = Annotated[tuple[Secret, ...], Field(max_length=2 * limits.LIST_ITEMS)]


class Preserved(Model):
    """What the model is told to keep."""

    point_of_view: Text = ""
    facts: Lines = ()
    motifs: Lines = ()
    voice: Lines = ()


class ActiveState(Model):
    """The state that the viewpoint's character is in. Its warnings reach no prompt."""

    id: Id
    title: Name | None = None
    disposition: Text = ""
    warnings: Lines = ()


class RewritePrompt(Model):
    """The two messages that are sent."""

    system: str = Field(max_length=limits.REQUEST_BYTES)
    user: str = Field(min_length=1, max_length=limits.REQUEST_BYTES)

    @property
    def mark(self) -> str:
        return fingerprint(self.model_dump_json())


class RewriteReceipt(Model):
    """What a rewrite would keep, forbid, hide and send. It names secrets, so it is for the author alone."""

    event: Id
    passage: Text = Field(description="The passage as it stands. For reading only.")
    viewpoint: Name = Field(description="Whose context the model gets: a character, or `@narrator`.")
    state: ActiveState | None = Field(default=None, description="For reading only.")
    mode: RewriteMode = "rewrite"
    instruction: Prose
    preserve: Preserved = Field(default_factory=Preserved)
    forbidden: Secrets = Field(default=(), description="Kept out of the prompt, and an error in the result.")
    hidden: Secrets = Field(default=(), description="Kept out of the prompt, and a warning in the result.")
    passages_missed: int = Field(default=0, description="How many the viewpoint did not perceive. They are hidden too.")
    max_tokens: int = Field(ge=1, le=limits.REPLY_TOKENS)
    prompt: RewritePrompt | None = Field(
        default=None, description="Built from the fields above, unless you have changed it. Null has it built again."
    )
    warnings: tuple[str, ...] = ()
    basis: Name = Field(description="A fingerprint of the story as it was. Leave it alone.")
    built: Text = Field(default="", description="A fingerprint of the prompt as it was built. Leave it alone.")
    approval: Name | None = Field(default=None, description="A fingerprint of all that was approved.")

    @property
    def mark(self) -> str:
        return fingerprint(self.model_dump_json(exclude={"approval", "warnings"}))

    @property
    def by_hand(self) -> bool:
        return self.prompt is not None and self.prompt.mark != self.built
