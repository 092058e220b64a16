import pytest

import storyken
from tests.scripted import text_of

SECRET = "The ledger is under the chapel."


@pytest.fixture
def story(minded, model):
    model.answers["audit"] = {"problems": []}
    story = minded.create_story(cast=["Mira", "Oren", "Tam"], player="Tam")
    story.add({"id": "secret", "speaker": "Mira", "text": SECRET, "present": ["Mira"]})
    story.add({"id": "fair", "speaker": "Tam", "text": "The boat sails on Friday.", "present": ["Mira", "Oren", "Tam"]})
    return story


def problem(kind, quote="boat sails on Monday", against="The boat sails on Friday"):
    return {"problems": [{"quote": quote, "against": against, "kind": kind, "why": "He was told otherwise."}]}


@pytest.mark.parametrize(
    ("draft", "character", "fixed"),
    [
        (f"*He sits.* {SECRET} Pass the salt.", "Oren", "*He sits.* Pass the salt."),
        (f'"Good morning. {SECRET[:-1]}," said Oren. He sat down.', None, '"Good morning," said Oren. He sat down.'),
        (f'Rain fell. "{SECRET[:-1]}," said Oren. Mira frowned.', None, "Rain fell. Mira frowned."),
        (f"Oren: Hello. {SECRET}\nMira: {SECRET}", None, f"Oren: Hello.\nMira: {SECRET}"),
        (SECRET, "Oren", ""),
    ],
)
def test_a_leak_is_mended_with_the_least_change(story, draft, character, fixed):
    audit = story.check(draft, character, judge=False)
    assert (audit.ok, audit.fixed) == (False, fixed)
    assert [(f.type, f.character, draft[f.start : f.stop] == f.quote) for f in audit.findings] == [
        ("leak", "Oren", True)
    ]


def test_with_no_model_the_reply_says_which_checks_were_skipped(library):
    audit = library.create_story(cast=["Mira"]).check("Good morning.", "Mira")
    assert (audit.ok, audit.fixed) == (True, "Good morning.")
    assert [name for name, outcome in audit.checks.items() if outcome == "skipped"] == ["memories", "unsupported"]


def test_a_slip_is_an_error_with_its_evidence(story, model):
    model.answers["audit"] = problem("slip")
    audit = story.check("Hello. The boat sails on Monday.", "Oren")
    [finding] = audit.findings
    assert (finding.type, finding.evidence[0].id, audit.ok, audit.fixed) == ("contradiction", "fair", False, "Hello.")


def test_a_lie_on_purpose_is_only_a_warning(story, model):
    model.answers["audit"] = problem("lie")
    audit = story.check("The boat sails on Monday.", "Oren")
    assert (audit.ok, audit.findings[0].deliberate, audit.fixed) == (True, True, "The boat sails on Monday.")


def test_a_lie_does_not_excuse_a_leak(story, model):
    model.answers["audit"] = problem("lie", SECRET)
    assert not story.check(SECRET, "Oren").ok


def test_the_judge_is_shown_nothing_that_the_speaker_missed(story, model):
    story.check("Where is the ledger?", "Oren")
    assert "Friday" in text_of(model.prompts[-1])
    assert "chapel" not in text_of(model.prompts[-1])


@pytest.mark.parametrize(
    "answer", ["{broken", {}, problem("slip", against="words never said"), storyken.ModelError("it is down")]
)
def test_a_failed_check_is_never_ok(story, model, answer):
    model.answers["audit"] = answer
    audit = story.check("The boat sails on Monday.", "Oren")
    assert (audit.ok, audit.checks["memories"], audit.checks["leaks"]) == (False, "failed", "ran")
    assert audit.warnings


def test_a_checked_reply_shows_and_stores_only_the_mended_text(story, model):
    model.answers["reply"] = f"Good morning. {SECRET}"
    replying = story.stream_reply("Oren", "Hello.", check=True)
    assert list(replying) == ["Good morning."]
    assert story.events()[-1].text == "Good morning."
    assert replying.reply.audit.findings[0].type == "leak"


def test_a_reply_that_is_all_leak_is_written_again_without_naming_the_secret(story, model):
    answers = iter([SECRET, "I have no idea."])
    model.answers["reply"] = lambda _: next(answers)
    assert story.reply("Oren", "Where is it?", check=True).text == "I have no idea."
    assert "chapel" not in text_of(model.asked("reply")[-1])


@pytest.mark.parametrize("answers", [{"reply": SECRET}, {"audit": storyken.ModelError("it is down")}])
def test_a_reply_that_cannot_be_passed_is_not_stored(story, model, answers):
    model.answers |= answers
    with pytest.raises(storyken.ModelError):
        story.reply("Oren", check=True)
    assert story.events()[-1].id == "fair"


@pytest.mark.parametrize("draft", [f'Oren said, "{SECRET}" Mira sighed.', f'Oren leaned in. "{SECRET}" Mira gasped.'])
def test_a_reaction_to_a_quote_does_not_make_it_the_listeners(story, draft):
    assert [finding.character for finding in story.check(draft, judge=False).findings] == ["Oren"]


def test_what_a_written_view_left_out_is_a_leak_and_what_it_kept_is_not(minded, model):
    story = minded.create_story(cast=["Mira", "Oren"], mode="perspectives")
    model.answers["perceive"] = dict.fromkeys(["Mira", "Oren"], "Mira puts a copper cup down on the table.")
    text = "Mira sets a copper cup on the table. A folded letter slips behind the cupboard."
    story.add({"text": text, "present": ["Mira", "Oren"]})
    assert not story.check("A folded letter slipped behind the cupboard.", "Oren", judge=False).ok
    assert story.check("Mira set a copper cup on the table.", "Oren", judge=False).ok


def test_a_view_that_is_not_written_yet_raises_no_alarm_in_narration(minded):
    story = minded.create_story(cast=["Mira", "Oren"], mode="perspectives")
    story.add({"speaker": "Mira", "text": SECRET, "present": ["Mira", "Oren"]})
    assert story.check(f'"{SECRET[:-1]}," said Oren.', judge=False).ok
