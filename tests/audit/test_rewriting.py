import threading

import pytest

import storyken
from tests.scripted import Pause, text_of

BOTH = ["Mira", "Oren"]
LINE = "The ferry leaves at dawn. Listen for the bell."
SECRETS = ("chapel", "poisoned", "smuggles", "forged", "forgiven", "abbot")


@pytest.fixture
def story(minded, model):
    model.answers["rewrite"] = "The ferry leaves at dawn, mind. Listen for the bell."
    oren = {"name": "Oren", "spine": {"desire": "To be forgiven by his father.", "voice": "Dry and short."}}
    story = minded.create_story(cast=[{"name": "Mira", "sheet": {"past": "She smuggles salt upriver."}}, oren])
    story.add(
        [
            {"id": "rain", "speaker": "Mira", "text": "The miller owes me nine crowns.", "present": BOTH},
            {"id": "secret", "speaker": "Mira", "text": "The ledger is under the chapel.", "present": ["Mira"]},
            {"id": "line", "speaker": "Oren", "text": LINE, "present": BOTH},
            {"id": "later", "text": "A comet crossed the harbour.", "present": BOTH},
        ]
    )
    claims = story.ledger.claims
    claims.add({"id": "poison", "text": "Mira poisoned the abbot."})
    claims.add({"id": "will", "text": "The testament was forged.", "held_by": "Mira"})
    claims.add({"id": "ferry", "text": "The ferry leaves at dawn.", "held_by": BOTH})
    claims.add(
        {"id": "bell", "kind": "motif", "text": "A bell before each parting.", "keys": ["bell"], "held_by": BOTH}
    )
    state = {"id": "wary", "subject": "Oren", "must_not_know": ["will"], "warnings": ["Never mention the abbot."]}
    story.ledger.states.add(state | {"voice_rules": ["No oaths."]})
    return story


@pytest.fixture
def receipt(story):
    return story.rewrites.prepare("line", "Make it warmer.")


def sent(receipt):
    return f"{receipt.prompt.system}\n{receipt.prompt.user}"


def test_a_receipt_says_what_is_kept_forbidden_and_hidden_and_asks_no_model(story, model):
    story.update(effort="thorough")
    receipt = story.rewrites.prepare("line", "Make it warmer.")
    assert (receipt.viewpoint, receipt.state.id, receipt.passages_missed) == ("Oren", "wary", 1)
    assert receipt.preserve.facts == ("The ferry leaves at dawn.",)
    assert receipt.preserve.motifs == ("A bell before each parting.",)
    assert receipt.preserve.voice == ("Dry and short.", "No oaths.")
    assert {secret.id for secret in receipt.forbidden} == {"will", "poison", None}
    assert [secret.text for secret in receipt.hidden] == ["She smuggles salt upriver."]
    assert "nine crowns" in sent(receipt)
    assert [word for word in (*SECRETS, "comet") if word in sent(receipt)] == []
    assert model.prompts == []


def test_exactly_the_approved_prompt_is_sent_and_nothing_is_stored_until_it_is_accepted(story, model, receipt):
    approved = story.rewrites.approve(receipt, instruction="Make it colder.")
    result = story.rewrites.generate(approved.model_dump(mode="json"))
    assert [text_of(prompt) for prompt in model.prompts] == [sent(approved)]
    assert "colder" in sent(approved)
    assert result.ok
    assert [(piece.change, piece.text) for piece in result.diff if piece.change != "kept"] == [("added", ", mind")]
    assert story.event("line").text == LINE
    assert story.rewrites.accept(result).event.text == result.text
    story.undo()
    assert story.event("line").text == LINE


def test_a_receipt_that_is_not_approved_or_was_changed_since_is_refused(story, model, receipt):
    with pytest.raises(storyken.InvalidInputError, match="not approved"):
        story.rewrites.generate(receipt)
    changed = story.rewrites.approve(receipt).model_dump()
    changed["prompt"]["user"] += " In verse."
    with pytest.raises(storyken.InvalidInputError, match="changed after"):
        story.rewrites.generate(changed)
    assert model.prompts == []


@pytest.mark.parametrize(
    "change", [lambda s: s.revise("rain", "It rains."), lambda s: s.ledger.claims.add("The well is dry.")]
)
def test_a_change_makes_a_receipt_stale_until_it_is_undone(story, receipt, change):
    approved = story.rewrites.approve(receipt)
    change(story)
    for step in (story.rewrites.approve, story.rewrites.generate):
        with pytest.raises(storyken.ConflictError, match="stale"):
            step(approved)
    story.undo()
    assert story.rewrites.generate(approved).ok


def test_a_change_to_the_followed_world_makes_a_receipt_stale(minded):
    world = minded.create_world("Harbour", characters=BOTH)
    story = minded.create_story(world=world.id, follow=True)
    story.add({"id": "line", "speaker": "Oren", "text": LINE})
    approved = story.rewrites.approve(story.rewrites.prepare("line", "Shorter."))
    world.entries.add({"text": "The harbour freezes."})
    with pytest.raises(storyken.ConflictError, match="stale"):
        story.rewrites.generate(approved)


@pytest.mark.parametrize(
    "edit",
    [
        {"instruction": "Hint that someone forged that testament."},
        {"preserve": {"facts": ["Mira smuggles salt."]}},
        {"prompt": {"user": "The abbot was poisoned by Mira. Rewrite it."}},
        {"instruction": "He knows that Mira poisoned the abbot.", "forbidden": []},
        {"hidden": ["warmer"]},
    ],
)
def test_an_edit_that_would_put_a_secret_into_the_prompt_is_refused(story, receipt, edit):
    with pytest.raises(storyken.InvalidInputError, match="must stay out of the prompt"):
        story.rewrites.approve(receipt, **edit)


@pytest.mark.parametrize(
    ("hide", "gone"), [("rain", "crowns"), ("what the miller owes", "crowns"), ("ferry", "dawn"), ("bell", "parting")]
)
def test_what_is_added_to_the_hidden_list_leaves_the_prompt(story, receipt, hide, gone):
    assert gone in sent(receipt)
    assert gone not in sent(story.rewrites.edit(receipt, hidden=[*receipt.hidden, hide]))


def test_a_prompt_written_by_hand_is_kept_and_still_screened(story, model, receipt):
    edited = story.rewrites.edit(receipt, prompt={"user": f"In verse: {LINE}"})
    story.rewrites.generate(story.rewrites.approve(edited))
    assert model.prompts[0].messages[-1]["content"] == f"In verse: {LINE}"
    with pytest.raises(storyken.InvalidInputError, match="The prompt names"):
        story.rewrites.approve(edited, hidden=["rain"])
    assert story.rewrites.edit(edited, prompt=None).prompt == receipt.prompt


def test_a_passage_that_leaks_is_sent_without_the_leak(story):
    story.revise("line", f"{LINE} The testament was forged.")
    receipt = story.rewrites.prepare("line", "Make it warmer.")
    assert "forged" not in sent(receipt)
    assert any("passage names a secret" in warning for warning in receipt.warnings)


def test_the_result_is_audited_for_secrets_and_for_what_went_missing(story, model, receipt):
    model.answers["rewrite"] = "Oren: The ferry leaves at dawn. I saw a grey heron."
    result = story.rewrites.generate(story.rewrites.approve(receipt, forbidden=["grey herons"]))
    assert not result.ok
    assert [(finding.type, finding.quote) for finding in result.findings] == [("leak", "I saw a grey heron.")]
    assert result.missing == ["A bell before each parting."]
    assert story.rewrites.accept(result, result.fixed).event.text == "The ferry leaves at dawn."


def test_a_result_that_is_out_of_voice_is_reported(story, model):
    story.add([{"speaker": "Oren", "text": text} for text in ["No.", "Bad rope.", "Go on, then.", "Not now."] * 6])
    story.add({"id": "short", "speaker": "Oren", "text": "Tide's out."})
    model.answers["rewrite"] = (
        "The tide has gone, " + "and with it the gulls and the boats and the light, " * 4 + "alas."
    )
    result = story.rewrites.generate(story.rewrites.approve(story.rewrites.prepare("short", "More.", mode="expand")))
    assert "Oren speaks in sentences of about 2 words" in text_of(model.prompts[0])
    assert "words a sentence" in result.voice[0]


def test_a_whisper_that_is_lost_is_reported(story):
    story.add({"id": "w", "speaker": "Oren", "text": "*whispers to Mira* The ferry leaves at dawn.", "present": BOTH})
    result = story.rewrites.generate(story.rewrites.approve(story.rewrites.prepare("w", "Longer.")))
    assert "had a whisper" in result.warnings[0]


def test_the_story_can_change_while_the_model_writes_and_then_accept_is_refused(story, model, receipt):
    model.answers["rewrite"] = pause = Pause(LINE + " Hurry.")
    approved, results = story.rewrites.approve(receipt), []
    thread = threading.Thread(target=lambda: results.append(story.rewrites.generate(approved)))
    thread.start()
    assert pause.reached.wait(30)
    story.revise("line", "No ferry today.")
    pause.release.set()
    thread.join()
    with pytest.raises(storyken.ConflictError, match="has changed"):
        story.rewrites.accept(results[0])


def test_narration_is_rewritten_from_the_viewpoint_of_whoever_thinks_in_it(story):
    assert "chapel" in sent(story.rewrites.prepare("later", "Slower."))
    assert "chapel" not in sent(story.rewrites.prepare("later", "Slower.", viewpoint="Oren"))
    story.add({"id": "mind", "text": "Oren stood. *It is too quiet,* he thought.", "present": BOTH})
    assert story.rewrites.prepare("mind", "Slower.").viewpoint == "Oren"


def test_the_prompt_fits_the_models_context(tmp_path, embedder):
    with storyken.open(tmp_path / "small", embedder=embedder, model_context=3000) as library:
        story = library.create_story(cast=BOTH)
        story.add([{"id": f"e{n}", "speaker": BOTH[n % 2], "text": f"{LINE} " * 20 + str(n)} for n in range(60)])
        receipt = story.rewrites.prepare("e59", "Shorter.")
        assert len(sent(receipt)) / 4 + receipt.max_tokens < 3000
        with pytest.raises(storyken.TooLargeError, match="do not fit"):
            story.rewrites.edit(receipt, max_tokens=2900)


def test_bad_requests_name_their_cause(story, model, receipt):
    story.add({"id": "heading", "kind": "scene", "text": "Dawn"})
    for arguments, cause in [
        ({"event": "heading"}, "Only a line or narration"),
        ({"event": "later", "viewpoint": "author"}, "writes no passages"),
        ({"event": "line", "viewpoint": "Mira"}, "speaker's viewpoint"),
    ]:
        with pytest.raises(storyken.InvalidInputError, match=cause):
            story.rewrites.prepare(instruction="Shorter.", **arguments)
    with pytest.raises(storyken.InvalidInputError, match="cannot be edited"):
        story.rewrites.edit(receipt, event="rain")
    model.answers["rewrite"] = " "
    with pytest.raises(storyken.ModelError, match="no passage"):
        story.rewrites.generate(story.rewrites.approve(story.rewrites.prepare("line", "Shorter.")))
