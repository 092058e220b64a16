"""Makes a receipt, and its prompt, without asking any model."""

from collections.abc import Sequence
from functools import partial

from storyken import limits
from storyken.audit.screening import Screen, terms
from storyken.errors import ConflictError, InvalidInputError, TooLargeError
from storyken.knowledge.written import HAND_OUT_OF_DATE, MISSING, OUT_OF_DATE
from storyken.library.engine import Engine
from storyken.library.live import LiveStory
from storyken.library.rewrites.guarding import Guard
from storyken.library.rewrites.standing import Passage
from storyken.mind import asking
from storyken.mind.offers import from_mind
from storyken.mind.prompts import rewrite
from storyken.recall import tokens
from storyken.recall.compose import Chosen, Request, compose
from storyken.recall.encoder import Encoder
from storyken.recall.query import ask
from storyken.story.learned import fingerprint
from storyken.story.rewrite import ActiveState, RewriteMode, RewritePrompt, RewriteReceipt, Secret

_GROWTH = {"rewrite": 2, "expand": 4}
_SPARE_TOKENS = 100
_TURNS, _MOMENTS = 6, 20


def basis(live: LiveStory) -> str:
    """It follows content, so an undo revives a receipt. Of what is learned, only a forgetting takes anything away."""
    events, setting = live.timeline.number.values.tobytes().hex(), [piece.number for piece in live.pieces]
    return fingerprint(live.id, events, setting, live.current.world_version, live.learned.counts["forgetting"])


def passage_of(live: LiveStory, receipt: RewriteReceipt) -> Passage:
    if receipt.basis != basis(live):
        raise ConflictError(
            "The receipt is stale: the story, its ledger or its world has changed since, or it is another story's. "
            "Prepare the rewrite again."
        )
    return Passage(live, receipt.event, receipt.viewpoint)


def first_receipt(
    engine: Engine, passage: Passage, encoder: Encoder, instruction: str, mode: RewriteMode, max_tokens: int | None
) -> RewriteReceipt:
    size, text = tokens.estimate(passage.event.text), passage.event.text
    most = min(_GROWTH[mode] * size + _SPARE_TOKENS, (engine.settings.model_context - size) // 2, limits.REPLY_TOKENS)
    # What the story has already told this viewpoint is no secret from them, wherever else it is written down.
    unknown = passage.unknown()
    screen = Screen(unknown, passage.names)
    told = [offer.item.text for offer in _context(engine, passage, encoder, text, engine.settings.model_context).taken]
    known = {naming.secret for each in told for naming in screen.namings(each)}
    known.update(naming.secret for naming in screen.namings(text, passage.speaker))
    receipt = RewriteReceipt(
        event=passage.id,
        passage=text,
        viewpoint=passage.viewer.name if _names_them(passage) else passage.key,
        mode=mode,
        instruction=instruction,
        forbidden=_nearest(passage.forbidden(), text),
        hidden=_nearest([secret for secret in unknown if secret not in known], text),
        max_tokens=max_tokens or max(most, _SPARE_TOKENS),
        basis=basis(passage.live),
    )
    return settled(engine, passage, encoder, receipt.model_copy(update={"preserve": passage.preserved}))


def settled(engine: Engine, passage: Passage, encoder: Encoder, receipt: RewriteReceipt) -> RewriteReceipt:
    """The receipt with a prompt that answers to it and names no secret. It is not approved."""
    forbidden, hidden = (tuple(map(passage.resolved, listed)) for listed in (receipt.forbidden, receipt.hidden))
    secrets = [*forbidden, *hidden, *passage.author_only]
    guard = Guard(passage, encoder, secrets)
    guard.admit("The instruction", receipt.instruction)
    preserve = guard.preserved(receipt.preserve)
    if not (text := guard.screen.without(passage.event.text, passage.speaker)):
        named = guard.screen.namings(passage.event.text, passage.speaker)[0].secret
        raise InvalidInputError(f"All of the passage names {guard.described(named)}")
    if text != passage.event.text:
        guard.warnings.append("The passage names a secret, so the model gets it without the sentences that do.")

    build = partial(rewrite.build, passage=text, mode=receipt.mode, instruction=receipt.instruction, preserve=preserve)
    budget = min(_room(engine, build(""), receipt.max_tokens, limits.LEAST_BUDGET), limits.DEFAULT_BUDGET)
    prompt = build(guard.context(_context(engine, passage, encoder, text, budget)))
    built = prompt.mark
    if receipt.prompt and receipt.by_hand:
        _room(engine, receipt.prompt, receipt.max_tokens, 0)
        ours = {*prompt.system.splitlines(), *prompt.user.splitlines()}
        lines = [*receipt.prompt.system.splitlines(), *receipt.prompt.user.splitlines()]
        guard.admit("The prompt", "\n".join(line for line in lines if line not in ours))
        guard.warnings.append("The prompt was edited by hand, so other edits do not change it. Clear it to rebuild it.")
        prompt, built = receipt.prompt, ""

    state, written = passage.state, passage.lens.gate.written
    if written and (lacking := len(written.lacking(MISSING, OUT_OF_DATE, HAND_OUT_OF_DATE))):
        guard.warnings.append(f"{lacking:,} of {passage.viewer.name}'s views are unfinished, and are left out.")
    fields = {
        "passage": passage.event.text,
        "state": state and ActiveState(**state.model_dump(include=set(ActiveState.model_fields))),
        "preserve": preserve,
        "forbidden": forbidden,
        "hidden": hidden,
        "passages_missed": passage.lens.withheld.passages,
        "warnings": tuple(dict.fromkeys(guard.warnings)),
    }
    return receipt.model_copy(update=fields | {"prompt": prompt, "built": built, "approval": None})


def _context(engine: Engine, passage: Passage, encoder: Encoder, text: str, budget: int) -> Chosen:
    """Unlike `reading.context`, this never has a view written or a choice refined, which would be requests."""
    lens, lenses = passage.lens, passage.live.lenses
    minding = partial(from_mind, lens.viewpoint, lens.mind, partial(engine.psyche, encoder))
    request = Request(text, None, min(budget, limits.DEFAULT_BUDGET), _TURNS, _MOMENTS)
    return compose(lenses.corpus(lens, encoder), lenses.catalogue(lens, encoder), minding, ask(text, encoder), request)


def _room(engine: Engine, prompt: RewritePrompt, max_tokens: int, least: int) -> int:
    room = engine.settings.model_context - max_tokens - asking.size(prompt.system, prompt.user)
    if room < least:
        raise TooLargeError(
            "The prompt and its answer do not fit the model's context. "
            "Lower `max_tokens`, split the passage, or raise STORYKEN_MODEL_CONTEXT."
        )
    return room


def _names_them(passage: Passage) -> bool:
    return passage.live.cast.roster.matching(passage.viewer.name) == [passage.key]


def _nearest(secrets: Sequence[Secret], text: str) -> tuple[Secret, ...]:
    """A world may hold more than anyone could read. The gate keeps the rest out, listed or not."""
    said = set(terms(text))
    return tuple(sorted(secrets, key=lambda secret: -len(said.intersection(terms(secret.text))))[: limits.LIST_ITEMS])
