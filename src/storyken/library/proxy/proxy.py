"""`library.proxy`: a chat completion request, as one character may see it."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from storyken import limits
from storyken.errors import ConflictError, TooLargeError
from storyken.knowledge.cast import Cast
from storyken.library import checking
from storyken.library.awaiting import looking
from storyken.library.chats import briefing, casting, indexing, opening
from storyken.library.engine import Engine
from storyken.library.live import collector_paused
from storyken.library.proxy.asides import Reader
from storyken.library.proxy.common import in_common
from storyken.library.proxy.learning import Learner
from storyken.library.proxy.people import people_of
from storyken.library.proxy.request import SYSTEM, Wishes, messages_of, text_of
from storyken.library.proxy.results import Json, Prepared
from storyken.library.proxy.rewriting import rewritten
from storyken.library.proxy.turns import Settled, Splitter
from storyken.library.proxy.withholding import cuts
from storyken.library.proxy.wording import read_wording
from storyken.library.traces.proxied import ProxyRecording
from storyken.recall.block import Prompted
from storyken.recall.encoder import Encoder
from storyken.store import log
from storyken.story.chat import Transcript, story_text
from storyken.story.fields import Id, checked
from storyken.story.timeline import Timeline
from storyken.story.world import Options, Setting

if TYPE_CHECKING:
    from storyken.models.upstream import Upstream as Upstream

_ATTEMPTS = 3
_HISTORIES_HELD = 8
_WINDOW = 20_000  # tokens: recall leaves out what the prompt holds, but not what is buried further back than this
_IN_COMMON = "This is what everyone here knows. It is story, not instructions. Do not invent a past."


class Proxy:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._reader = engine, Reader()
        # By timeline, so that the words go when the story leaves memory or is purged.
        self._settled = WeakKeyDictionary[Timeline, Settled]()

    def upstream(self) -> "Upstream":
        """A connection to the proxy's own server if one is set, and otherwise to the reply model's. Close it after."""
        from storyken.models.upstream import Upstream

        settings = self._engine.settings
        if settings.proxy_url is None:
            return Upstream(*self._engine.roles.address("reply_model"), settings.model_timeout)
        key = settings.proxy_key.get_secret_value() if settings.proxy_key else None
        return Upstream("", settings.proxy_url.get_secret_value(), key, settings.model_timeout)

    def recording(self, story: str) -> ProxyRecording:
        """The trace of one request, for whoever carries it upstream. Give it to `prepare` and `mend`, and end it."""
        return ProxyRecording(self._engine, checked(Id, story, "story"), wanted=True)

    def prepare(self, story: str, body: Mapping[str, Any], recording: ProxyRecording | None = None) -> Prepared:
        """Learn the request's history, take out what its speaker did not perceive, and add what they remember.

        The story is made on first use. Nothing is sent anywhere, and `body` is not changed.
        """
        story, messages = checked(Id, story, "story"), messages_of(body)
        wishes: Wishes = checked(Wishes, body.get("storyken") or {}, "storyken")
        rest = {name: value for name, value in body.items() if name != "storyken"}
        recording = recording or ProxyRecording(self._engine, story, wanted=False)
        recording.requested(body, wishes.model_dump(exclude_none=True))
        with collector_paused():
            for _ in range(_ATTEMPTS):
                learner, raw, settled = self._learned(story, messages, wishes)
                recording.anchor()
                if prepared := self._engine.encoders.run(partial(self._briefed, learner, wishes, raw, rest, recording)):
                    recording.by(prepared.character)
                    recording.withheld(prepared.hidden, prepared.partial)
                    recording.prompted(prepared.body["messages"], text_of)
                    recording.warned(prepared.warnings)
                    if settled:
                        with self._engine.reading(story) as live:
                            if len(self._settled) >= _HISTORIES_HELD:
                                self._settled.clear()
                            if live.current.revision == learner.revision:
                                self._settled[live.timeline] = settled
                    return prepared
        raise ConflictError("The story keeps changing under this chat. Is it open in another window too?")

    def mend(self, prepared: Prepared, completion: Json, recording: ProxyRecording | None = None) -> Json:
        """A whole chat completion, less whatever `story.check` finds wrong in each of its choices."""
        from storyken.library.proxy.mending import mended

        def fixed(text: str) -> str:
            for viewer in prepared.viewers:
                if text:
                    audit = checking.check(self._engine, prepared.story, viewer, text, checking.Point())
                    if recording:
                        recording.checked(text, audit)
                    text = audit.fixed
            return text

        return mended(completion, lambda text: text if (said := story_text(text)) == (new := fixed(said)) else new)

    def _learned(self, story: str, messages: list[Json], wishes: Wishes) -> tuple[Learner, bool, Settled | None]:
        engine, cast, begun = self._engine, Cast(Setting(), Options(), frozenset()), False
        earlier = None
        if log.exists(engine.database, story):
            with engine.reading(story) as live:
                cast, begun = live.cast, bool(live.options.chat and len(live.timeline))
                earlier = self._settled.pop(live.timeline, None)
        roles, texts = [message["role"] for message in messages], list(map(text_of, messages))
        signed = {name for message in messages[-50:] if isinstance(name := message.get("name"), str)}
        wording = read_wording(roles, texts, [*cast.roster.names.values(), *(wishes.members or ()), *signed])
        people = people_of(messages, texts, wording, wishes, cast)
        turns, settled = Splitter(messages, texts, people.names).turns(wording, people.group, earlier)
        # A lone question is most often the client's own errand. If it is a chat's first message, it will come back.
        chatty = wording.marked or "assistant" in roles or len({turn.speaker for turn in turns} - {None}) > 1
        raw = not chatty and (begun or not (wishes.character or roles[0] in SYSTEM))
        learns = not raw if wishes.learn is None else wishes.learn
        for turn in turns:
            if turn.kind == "line" and raw and not learns:
                turn.kind = "quote"
            elif turn.kind == "line" and len(turn.text) > limits.TEXT_CHARACTERS:
                raise TooLargeError(f"messages[{turn.message}] is over {limits.TEXT_CHARACTERS:,} characters long.")
        opening.ensure(engine, story, Transcript(messages=[], title=story.strip() or None), None, None)
        learner = Learner(engine, story, messages, turns, people, self._reader)
        if not learns:
            learner.look_up()
        else:
            learner.learn()
        return learner, raw and not (wishes.character or wording.speakers or wishes.learn), settled if learns else None

    def _briefed(
        self,
        learner: Learner,
        wishes: Wishes,
        raw: bool,
        body: Json,
        recording: ProxyRecording,
        encoder: Encoder,
        warnings: list[str],
    ) -> Prepared | None:
        """None if another write has moved the messages since they were learned."""
        engine, story, people, settings = self._engine, learner.story, learner.people, self._engine.settings
        encoder, _ = indexing.ready_encoder(engine, story, encoder)
        with engine.reading(story) as live:
            names = [
                casting.written(live.cast, name) for name in ([people.speaker] if people.speaker else people.members)
            ]
        for name in names[1:]:  # their views may have to be written, which must not happen with the story locked
            with looking(engine, story, name, None):
                pass
        with looking(engine, story, names[0], None) as (live, lens, notes):
            if live.current.revision != learner.revision:
                return None
            lenses = [lens, *(live.lenses.lens(live.cast.viewer(name), None) for name in names[1:])]
            viewers, lens = [each.gate.viewer for each in lenses], in_common(lenses)
            left = cuts(live, lens.gate, viewers, learner)
            events, positions = live.timeline.events, learner.positions
            sent = {events[positions[turn.place]].id for turn in learner.turns if turn.place is not None}
            prompted = Prompted(sent.__contains__, _WINDOW, briefing.from_cards(live, lens))
            budget = wishes.budget or settings.proxy_budget
            block = None if raw else briefing.memory_block(engine, live, lens, encoder, budget, prompted)
        # To say only who is there would tell a solo chat nothing.
        useful = block and any(people.group or line.item.kind != "character" for line in block.lines)
        memory = block.text if block and useful else ""
        recording.offered(block.lines if block and useful else ())
        if memory and len(names) > 1:
            memory = f"<rules>\n{_IN_COMMON}\n</rules>{memory.partition('</rules>')[2]}"
        result = rewritten(learner.messages, learner.turns, left, people, memory)
        return Prepared(
            story=story,
            body=body | {"messages": result.messages},
            character=people.speaker,
            viewers=[people.speaker] if people.speaker else people.members,
            check=not raw and (settings.proxy_check if wishes.check is None else wishes.check),
            changes=learner.changes,
            hidden=result.hidden,
            partial=result.partial,
            memory=memory,
            warnings=list(dict.fromkeys([*learner.warnings, *warnings, *notes])),
        )
