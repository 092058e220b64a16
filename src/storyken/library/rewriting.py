"""`story.rewrites`: see what a model would be told, approve it, and only then have a passage written again."""

from collections.abc import Callable, Mapping
from typing import Any

from storyken.audit.findings import Finding, errors_in
from storyken.audit.screening import Screen
from storyken.errors import ConflictError, InvalidInputError, ModelError
from storyken.library import arguments, checking, editing, indexing
from storyken.library.engine import Engine
from storyken.library.live import LiveStory
from storyken.library.results import Revised
from storyken.library.rewrites import drafting, reviewing
from storyken.library.rewrites.outcome import Rewrite
from storyken.library.rewrites.standing import Passage
from storyken.mind.prompts import rewrite as prompts
from storyken.models.chat import Answer
from storyken.recall.encoder import Encoder
from storyken.story.fields import Id, Name, Prose, checked
from storyken.story.rewrite import RewriteMode, RewriteReceipt

ReceiptInput = RewriteReceipt | Mapping[str, Any]
_EDITABLE = ("instruction", "mode", "preserve", "forbidden", "hidden", "max_tokens", "prompt")


class Rewrites:
    """Receipts and results are plain values that the caller holds. Only `generate` makes a request."""

    def __init__(self, engine: Engine, story: str) -> None:
        self._engine, self._story = engine, story

    def prepare(
        self,
        event: str,
        instruction: str,
        *,
        mode: RewriteMode = "rewrite",
        viewpoint: str | None = None,
        max_tokens: int | None = None,
    ) -> RewriteReceipt:
        """What a rewrite would preserve, forbid, hide and send. `viewpoint` is only for narration."""
        event, instruction = checked(Id, event, "event"), checked(Prose, instruction, "instruction")
        mode, viewpoint = checked(RewriteMode, mode, "mode"), checked(Name | None, viewpoint, "viewpoint")
        max_tokens = checked(arguments.ReplyTokens | None, max_tokens, "max_tokens")
        return self._drafted(
            lambda live, encoder: drafting.first_receipt(
                self._engine, Passage(live, event, viewpoint), encoder, instruction, mode, max_tokens
            )
        )

    def edit(self, receipt: ReceiptInput, **changes: Any) -> RewriteReceipt:
        """The receipt with these changes, or those made to its JSON, and its prompt brought into line. Not approved.

        `preserve` and `prompt` may be given in part.
        """
        if others := [name for name in changes if name not in _EDITABLE]:
            raise InvalidInputError(f"`{others[0]}` cannot be edited. These can: {', '.join(_EDITABLE)}.")
        fields = _receipt(receipt).model_dump()
        for name, value in changes.items():
            partly = isinstance(value, Mapping) and isinstance(fields[name], dict)
            fields[name] = fields[name] | dict(value) if partly else value
        edited = _receipt(fields)
        return self._drafted(
            lambda live, encoder: drafting.settled(self._engine, drafting.passage_of(live, edited), encoder, edited)
        )

    def approve(self, receipt: ReceiptInput, **changes: Any) -> RewriteReceipt:
        """As `edit`, and approved. The prompt in the receipt that this returns is the one that will be sent."""
        settled = self.edit(receipt, **changes)
        return settled.model_copy(update={"approval": settled.mark})

    def generate(self, approved: ReceiptInput, *, judge: bool = False) -> Rewrite:
        """Send the approved prompt, and audit the answer. `judge` has the auditor's model read it too."""
        receipt, judge = _receipt(approved), checked(bool, judge, "judge")
        if receipt.approval is None or receipt.prompt is None:
            raise InvalidInputError("The receipt is not approved. Read it, approve it, and send the approved one.")
        if receipt.approval != receipt.mark:
            raise InvalidInputError("The receipt was changed after it was approved. Approve it again.")
        with self._engine.reading(self._story) as live:
            passage = drafting.passage_of(live, receipt)
            caller = self._engine.caller("reply", live, passage.viewer.name)
        if judge:
            self._engine.roles.model("auditor")  # fail before the request is paid for
        pieces = caller.stream(prompts.request(receipt.prompt, receipt.max_tokens))
        answers = [piece for piece in pieces if isinstance(piece, Answer)]
        text = prompts.passage_in(answers[0].text, passage.event.details.name) if answers else ""
        if not text.strip():
            raise ModelError("The model wrote no passage. Ask again.", passing=True)
        result = self._audited(receipt, checked(Prose, text, "The model's answer"), judge)
        if answers[0].cut_short:
            result.warnings.append("The answer ran into `max_tokens`, so it may end in the middle.")
        return result

    def accept(self, rewrite: Rewrite | Mapping[str, Any], text: str | None = None) -> Revised:
        """Put the new text, or `text` of your own, in the passage's place. It is one revision, and can be undone."""
        result: Rewrite = checked(Rewrite, rewrite, "rewrite")
        text = checked(Prose, result.text if text is None else text, "text")
        with self._engine.changing(self._story, "rewrite") as draft:
            old = draft.live.timeline.events[draft.live.timeline.position(result.event)]
            if old.text != result.original:
                raise ConflictError("The passage has changed since it was rewritten. Prepare the rewrite again.")
            if old.details.parts and old.details.private:
                raise InvalidInputError(
                    "The passage's private parts were stated exactly, and would be lost. Revise it with new `parts`."
                )
            revised = editing.revise(draft, result.event, {"text": text, "parts": None})
        revised.warnings.extend(indexing.index(self._engine, self._story, [result.event]))
        return revised

    def _drafted(self, make: Callable[[LiveStory, Encoder], RewriteReceipt]) -> RewriteReceipt:
        def work(encoder: Encoder, warnings: list[str]) -> RewriteReceipt:
            with self._engine.reading(self._story) as live:
                receipt = make(live, encoder)
            return receipt.model_copy(update={"warnings": (*warnings, *receipt.warnings)})

        return self._engine.encoders.run(work)

    def _audited(self, receipt: RewriteReceipt, text: str, judge: bool) -> Rewrite:
        with self._engine.reading(self._story) as live:
            passage = Passage(live, receipt.event, receipt.viewpoint)
            new, changed = reviewing.as_rewritten(passage, text), receipt.basis != drafting.basis(live)
            missing, voice = [*reviewing.missing(passage, receipt, text)], [*reviewing.out_of_voice(passage, new)]
            listed = [*reviewing.secrets_named(passage, receipt, text)]
            barred = Screen([*receipt.forbidden, *passage.author_only], passage.names)
        speaker = passage.key if passage.event.kind == "line" else None
        audit = checking.check(self._engine, self._story, speaker, text, checking.Point(None, receipt.event), judge)
        findings = sorted([*audit.findings, *(f for f in listed if _is_news(f, audit.findings))], key=lambda f: f.start)
        fixed = barred.without(audit.fixed, passage.speaker)
        warnings = [*audit.warnings, *reviewing.privacy_lost(passage.event, new)]
        warnings += ["The story changed while the model was writing. The audit is of the story as it is now."] * changed
        ok, diff = audit.ok and not errors_in(listed) and not missing, reviewing.diff(receipt.passage, text)
        return Rewrite(
            receipt.event, receipt.passage, text, diff, ok, findings, missing, voice, fixed, audit.checks, warnings
        )


def _receipt(receipt: object) -> RewriteReceipt:
    # A copy made with `model_copy` has not been checked.
    fields = receipt.model_dump(warnings=False) if isinstance(receipt, RewriteReceipt) else receipt
    parsed: RewriteReceipt = checked(RewriteReceipt, fields, "receipt")
    return parsed


def _is_news(finding: Finding, known: list[Finding]) -> bool:
    return not any(f.type == "leak" and f.start < finding.stop and finding.start < f.stop for f in errors_in(known))
