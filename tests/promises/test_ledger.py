"""The ledger's secrets reach no context and no prompt, and the ledger is sealed and undone exactly."""

from dataclasses import asdict

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import storyken
from tests.embedders import HashEmbedder
from tests.scripted import ScriptedModel, text_of

PEOPLE = ["Mira", "Oren", "Bram"]
VIEWERS = [*PEOPLE, "reader", "narrator", "author"]
TOPICS = ["the deed in the chapel", "the ferry at dusk", "the poisoned miller"]
MESSAGE = f"Tell me of {', and '.join(TOPICS)}."
MARK = "quillwort"
ANSWERS = {
    "create": {"personality": "Dry.", "episodes": [{"i_remember": "I lost my boat."}]},
    "propose": {"claims": []},
    "place": {"moves": []},
}

quick = settings(
    phases=[Phase.generate],
    max_examples=12,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
topics, companies = st.sampled_from(TOPICS), st.lists(st.sampled_from(PEOPLE), min_size=1, unique=True)
SIZE = 5
stories = st.lists(st.tuples(topics, companies), min_size=SIZE, max_size=SIZE)
anchors = st.sampled_from([f"e{n}" for n in range(SIZE)])
holdings = st.fixed_dictionaries({"who": st.sampled_from([*PEOPLE, "reader"]), "since": st.none() | anchors})
claims = st.fixed_dictionaries(
    {"text": topics, "kind": st.sampled_from(["fact", "event", "setup", "motif"]), "first_seen": st.none() | anchors},
    optional={"held_by": st.lists(holdings, max_size=2), "valid_from": anchors, "keys": st.just(["chapel"])},
)


@pytest.fixture(scope="module")
def model():
    return ScriptedModel(**ANSWERS)


@pytest.fixture(scope="module")
def library(tmp_path_factory, model):
    with storyken.open(
        tmp_path_factory.mktemp("ledger"), embedder=HashEmbedder(), model=model, background=False
    ) as made:
        yield made


def tell(library, passages, **options):
    story = library.create_story(cast=[{"id": name, "name": name, "learns": True} for name in PEOPLE], **options)
    story.add(
        [
            {"id": f"e{n}", "speaker": present[0], "text": f"I saw {topic}, {n}.", "present": present}
            for n, (topic, present) in enumerate(passages)
        ]
    )
    return story


def numbered(written):
    return [claim | {"id": f"c{n}", "text": f"Claim {n}: {claim['text']}."} for n, claim in enumerate(written)]


def handed(story, viewer, as_of=None):
    context = story.context(viewer, MESSAGE, turns=1, as_of=as_of)
    return asdict(context) | {"receipt": None}, asdict(story.recall(viewer, MESSAGE, as_of=as_of))


def answers(story, as_of=None):
    ledger = story.ledger
    held = [(claim.id, claim.holders, claim.reader) for claim in ledger.claims.list(as_of=as_of)]
    return held, [handed(story, viewer, as_of) for viewer in VIEWERS]


@quick
@given(stories, st.lists(claims, min_size=1, max_size=4), anchors, st.sampled_from(["standard", "perspectives"]))
def test_no_secret_reaches_any_context_or_any_prompt(library, model, passages, written, anchor, mode):
    story, secret = tell(library, passages, effort="thorough", mode=mode), f"{MARK} {MESSAGE}"
    ledger = story.ledger
    ledger.claims.extend([claim | {"cause": secret} for claim in numbered(written)])
    ledger.claims.extend([claim | {"text": secret, "held_by": "author"} for claim in written])
    ledger.claims.extend([claim | {"text": secret, "review": "proposed"} for claim in written])
    ledger.claims.add(secret, id="taken back")
    story.add({"id": "gone", "speaker": "Mira", "text": "Listen.", "present": PEOPLE})
    ledger.release("taken back", [*PEOPLE, "reader"])
    story.rewind(f"e{SIZE - 1}")
    ledger.relations.add(kind="true_cause", source="c0", target="taken back", note=secret)
    for person in PEOPLE:
        story.characters.update(person, spine={"goal": "Get across.", "desire": secret})
        lists = {name: [secret, "taken back"] for name in ("must_not_know", "reader_knows", "author_knows", "warnings")}
        ledger.states.add(person, valid_from=anchor, disposition="Wary.", **lists)

    model.prompts.clear()
    story.add([{"speaker": PEOPLE[n % 3], "text": f"{MESSAGE} {n}", "present": PEOPLE} for n in range(SIZE)])
    story.add({"kind": "scene", "text": "Later."})
    story.add([{"speaker": PEOPLE[n % 3], "text": f"{n}. {MESSAGE * 5}", "present": PEOPLE} for n in range(12)])
    story.add({"kind": "sleep"})
    story.work.wait()
    story.reply("Mira", MESSAGE, speaker="Oren")
    story.reply("narrator")
    library.create_character("Oren", MESSAGE, story=story)
    ledger.propose(organizer=True)
    story.place()
    contexts = [story.context(viewer, MESSAGE, as_of=as_of) for viewer in VIEWERS for as_of in (None, anchor)]
    assert MARK not in repr([(c.text, c.messages) for c in contexts] + [story.recall(v, MESSAGE) for v in VIEWERS])
    assert "Wary." in contexts[0].text
    assert {"learn", "summarize", "reply", "create", "propose"} <= {prompt.purpose for prompt in model.prompts}
    assert not [prompt.purpose for prompt in model.prompts if MARK in text_of(prompt)]


@quick
@given(stories, st.lists(claims, max_size=4), st.lists(claims, min_size=1, max_size=4), st.data())
def test_claims_from_what_a_character_missed_or_given_to_others_change_nothing(library, passages, own, more, data):
    passages[2] = (passages[2][0], ["Mira"])
    story = tell(library, passages)
    story.ledger.claims.extend(numbered(own))
    before = handed(story, "Oren"), handed(story, "Oren", "e3")
    for claim in more:
        holders = data.draw(st.sampled_from([["witnesses"], ["witnesses", "Mira", "reader"], []]))
        story.ledger.claims.add(claim | {"first_seen": "e2", "held_by": holders})
    story.ledger.states.add("Mira", valid_from="e2", disposition=MESSAGE)
    for claim in numbered(own):
        if not claim.get("valid_from"):
            story.ledger.claims.update(claim["id"], valid_until="e2")
    assert (handed(story, "Oren"), handed(story, "Oren", "e3")) == before


@quick
@given(stories, st.lists(claims, min_size=1, max_size=4), anchors, anchors)
def test_the_ledger_is_undone_forked_and_exported_exactly(library, passages, written, anchor, cut):
    story = tell(library, passages)
    ledger = story.ledger
    ledger.claims.extend(numbered(written))
    ledger.states.add("Oren", id="wary", valid_from=anchor, disposition="Wary.", knows=["c0"])
    ledger.relations.add(kind="marks", source=anchor, target="c0")

    def whole(story):
        ledger = story.ledger
        return answers(story), ledger.states.list(), ledger.relations.list(), ledger.state("Oren"), ledger.validate()

    before, revision = whole(story), story.info().revision
    assert whole(story.fork()) == before
    with storyken.open(library.settings.folder / story.id, embedder=HashEmbedder()) as elsewhere:
        assert whole(elsewhere.story(elsewhere.import_data(story.export()).story)) == before

    ledger.release("c0", PEOPLE, anchor)
    ledger.states.remove("wary")
    then = answers(story, cut)
    story.rewind(cut)
    assert answers(story) == then
    story.restore(revision)
    assert whole(story) == before
