import pytest

CAST = [{"name": "Mira", "pronouns": "she"}, {"name": "Oren", "pronouns": "he"}, {"name": "Tam", "pronouns": "he"}]
ALL = ["Mira", "Oren", "Tam"]
SCENE = {"kind": "scene", "text": "Elsewhere"}
SECRET = "The stolen ledger lies under the third flagstone of the chapel crypt."


def line(speaker, text, present=ALL, **more):
    return {"kind": "line", "speaker": speaker, "text": text, "present": present, **more}


@pytest.fixture
def tell(library):
    def tell(*events):
        story = library.create_story(cast=CAST)
        told = [{"kind": "narration", "text": event} if isinstance(event, str) else event for event in events]
        story.add([{"id": f"e{n}", **event} for n, event in enumerate(told, 1)])
        return story

    return tell


def found(story):
    return [(f.type, f.severity, f.event, *(e.id for e in f.evidence)) for f in story.lint().findings]


def test_a_story_with_nothing_in_it_is_sound(library):
    assert library.create_story().lint().ok


def test_the_odd_one_out_of_an_attribute_is_reported(tell):
    story = tell("Mira shut her blue eyes.", "Mira's grey eyes opened.", "Mira had gray eyes.")
    assert found(story) == [("contradiction", "error", "e1", "e2")]
    assert not story.lint().ok


@pytest.mark.parametrize(
    "events",
    [
        ("Mira combed her black hair.", "Mira dyed her hair red.", "Mira's red hair shone."),
        ("Mira combed her black hair.", "Thirty years later the mill was gone.", "Mira's white hair shone."),
        ("Tam was twelve years old.", {"kind": "time", "text": "ten years"}, "Tam was twenty-two years old."),
        ("Mira's dark eyes opened.", "Mira's brown eyes shut."),
    ],
)
def test_a_change_that_the_story_explains_is_no_error(tell, events):
    assert found(tell(*events)) == []


def test_a_newcomer_is_known_by_a_description_that_comes_before_their_name(tell):
    story = tell(
        "A stranger came up the path. He was a thin man with green eyes.",
        '"I am Tam," he said. Tam bowed.',
        "Tam rubbed his brown eyes.",
    )
    assert [finding[:2] for finding in found(story)] == [("contradiction", "warning")]


def test_the_dead_are_caught_in_narration_and_in_lines(tell):
    story = tell("Oren died at dawn.", "Oren poured the tea.", line("Oren", "More?"), "Mira remembered how Oren sang.")
    assert found(story) == [("contradiction", "error", "e2", "e1"), ("contradiction", "error", "e3", "e1")]


def test_someone_outside_the_cast_can_die_too(tell):
    assert found(tell("That winter Jasper died.", "In May Jasper opened the shop.")) == [
        ("contradiction", "error", "e2", "e1")
    ]


def test_a_flashback_and_a_death_that_is_taken_back_raise_no_alarm(tell):
    assert found(tell("Rain.", "Oren died at dawn.", SCENE | {"flashback": "e1"}, "Oren poured the tea.")) == []
    assert found(tell("Oren was dead.", SCENE, "Oren sat up. Oren was alive!", "Oren poured the tea.")) == []


def test_a_name_said_before_it_is_learned_is_found(tell):
    story = tell(
        '"We must find Valcourt," said Mira.', SCENE, '"A man called Valcourt sent it," said Oren. Mira nodded.'
    )
    assert found(story) == [("leak", "error", "e1", "e3")]


def test_a_name_that_its_speaker_explains_is_theirs_to_tell(tell):
    assert found(tell('"I know a man called Valcourt," said Mira.', SCENE, '"Valcourt is late," said Oren.')) == []


def test_a_line_that_restates_a_missed_one_is_found_unless_it_was_passed_on(tell):
    hidden, echo = (
        line("Mira", SECRET, ["Mira", "Tam"]),
        line("Oren", "The ledger is under a flagstone in the chapel crypt."),
    )
    assert found(tell(hidden, SCENE, echo)) == [("leak", "error", "e3", "e1")]
    assert found(tell(hidden, SCENE, line("Tam", SECRET), echo)) == []
    assert found(tell(hidden, {"kind": "disclose", "who": "Oren", "text": SECRET}, echo)) == []


def test_a_line_that_restates_later_news_is_found(tell):
    story = tell(line("Oren", SECRET, ["Oren", "Tam"]), SCENE, line("Mira", SECRET, ["Mira", "Oren"]))
    story.entries.add(text=SECRET, known_by=["Mira"])
    assert found(story) == [("leak", "error", "e1", "e3")]


def test_the_ledger_has_the_last_word_on_what_it_types(tell):
    story = tell("Mira shut her blue eyes.", "Mira's blue eyes opened.", "Mira had grey eyes.")
    story.ledger.claims.add(id="eyes", subject="Mira", attribute="eye colour", value="grey", held_by="reader")
    assert found(story) == [("contradiction", "error", "e1", "eyes"), ("contradiction", "error", "e2", "eyes")]


def test_a_contradiction_held_open_raises_no_alarm(tell):
    story = tell("Oren died at dawn.", "Oren poured the tea.")
    story.ledger.relations.add(kind="contradicts", source="e1", target="e2", held_open=True)
    assert found(story) == []


def test_a_claim_told_before_it_is_held_is_a_leak(tell):
    story = tell(
        line("Oren", "The mayor poisoned the well."), "Night fell.", line("Oren", "The mayor poisoned the well.")
    )
    story.ledger.claims.add(
        id="well", text="The mayor poisoned the well.", held_by=["Mira", {"who": "Oren", "since": "e2"}]
    )
    assert found(story) == [("leak", "error", "e1", "well")]


def test_faults_of_the_ledger_are_reported(tell):
    story = tell("Rain.")
    story.ledger.claims.extend([{"subject": "Tam", "attribute": "age", "value": age} for age in ("12", "40")])
    assert [finding[:2] for finding in found(story)] == [("ledger", "error")]


def test_a_word_before_its_time_is_reported_once(tell):
    story = tell(SCENE | {"date": "May 1820"}, "Mira picked up the telephone.", "The telephone was cold.")
    assert found(story) == [("anachronism", "error", "e2", None)]


def test_a_story_is_linted_over_http(library, tell):
    from starlette.testclient import TestClient

    from storyken.server import create_app

    story = tell("Oren died at dawn.", "Oren poured the tea.")
    with TestClient(create_app(library, "a-token-for-tests"), "http://127.0.0.1:7411") as client:
        reply = client.get(f"/v1/stories/{story.id}/lint", headers={"Authorization": "Bearer a-token-for-tests"})
    assert [finding["quote"] for finding in reply.json()["findings"]] == ["Oren poured the tea."]
