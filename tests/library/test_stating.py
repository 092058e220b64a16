"""Saying exactly who was there and what each perceived, when an event is told or afterwards."""

import pytest

import storyken
from tests.viewpoints import heard, line, who_is_told

RAIN = {"text": "It rains."}
PARTS = [
    {"kind": "action", "text": "She bars the door."},
    {"kind": "speech", "text": "Sit down."},
    {"kind": "thought", "text": "He suspects."},
    {"kind": "whisper", "text": "Run at dawn.", "to": "Tam"},
    {"kind": "ooc", "text": "Back in five."},
]


@pytest.fixture
def story(library):
    story = library.create_story(cast=["Mira", "Oren", "Sela"], player="Tam")
    story.add(line("Mira", ["Oren", "Tam"], id="start"))
    return story


def last(story, viewer):
    return story.context(viewer).sections[-1].items[-1].text


def test_each_part_reaches_only_those_who_could_perceive_it(story):
    story.add({"speaker": "Mira", "parts": PARTS, "hearing": ["Sela"]})
    assert {viewer: last(story, viewer) for viewer in ("Mira", "Tam", "Oren", "Sela", "reader")} == {
        "Mira": "Mira: She bars the door. Sit down. He suspects. Run at dawn.",
        "Tam": "Mira: She bars the door. Sit down. Run at dawn.",
        "Oren": "Mira: She bars the door. Sit down. [Mira whispers to Tam.]",
        "Sela": "Mira: Sit down.",
        "reader": "Mira: She bars the door. Sit down. He suspects. Run at dawn. Back in five.",
    }


def test_the_message_being_answered_is_perceived_like_any_line(story):
    story.entries.add({"text": "Nightshade grows by the mill.", "keys": ["poison"]})
    plain = story.context("Oren", "Have some tea.")
    assert story.context("Oren", "Have some tea. <think>The poison is in it.</think>") == plain
    whisper = '*whispers to Mira* "Fetch the poison."'
    assert [v for v in ("Mira", "Oren", "reader") if "Fetch" in repr(story.context(v, whisper).messages)] == [
        "Mira",
        "reader",
    ]


def test_a_message_from_nobody_in_particular_loses_its_private_parts_too(library):
    context = library.create_story(cast=["Mira"]).context("Mira", "Good evening. ((OOC: be brief))")
    assert context.messages[-1]["content"] == "Good evening."


def test_a_newcomer_can_be_the_speaker_of_a_message(story):
    story.add(line("Bram"))
    assert story.context("Oren", "Any news?", speaker="Bram").messages[-1]["content"].endswith("Bram: Any news?")


def test_saying_who_listens_in_wakes_nobody(story):
    story.add([line("Mira") | {"asleep": ["Oren"]}, line("Mira") | {"hearing": ["Sela"]}])
    assert heard(story, "Oren") == ["start", "gap"]


def test_the_end_of_a_call_does_not_bring_the_caller_in(story):
    story.add([line("Mira") | {"hearing": ["Sela"]}, line("Mira") | {"asleep": []}])
    assert story.events()[-1].hearing == ["Sela"]
    assert story.add(line("Mira") | {"hearing": []})[0].present == ["Mira", "Oren", "Tam"]


def test_a_remark_out_of_character_does_not_bring_its_speaker_back(story):
    story.add({"kind": "leave", "who": "Tam"})
    story.add(line("Tam", text="((OOC: carry on without me))"))
    assert story.add(RAIN)[0].present == ["Mira", "Oren"]


def test_stating_parts_afterwards_keeps_the_spacing_and_new_text_needs_new_parts(story):
    story.add(line("Mira", id="a", text="Sit down.\n\nHe suspects."))
    assert story.revise("a", parts=PARTS[1:3]).event.text == "Sit down.\n\nHe suspects."
    assert last(story, "Oren") == "Mira: Sit down."
    with pytest.raises(storyken.InvalidInputError, match="Send new `parts`"):
        story.revise("a", "Stand up.")
    assert story.revise("a", parts=None).event.perception == "inferred"


def test_correcting_one_event_carries_downstream_and_can_be_undone(story):
    story.add([RAIN | {"id": name} for name in "abc"])
    assert story.correct("b", remove=["Oren"], add=["Sela"])[0].presence == "given"
    assert (heard(story, "Oren"), heard(story, "Sela")) == (["start", "a", "gap"], ["gap", "b", "c"])
    story.undo()
    assert heard(story, "Oren") == ["start", "a", "b", "c"]


def test_correcting_a_range_overrides_what_was_given_in_it(story):
    story.add([RAIN | {"id": "a"}, {"kind": "note", "text": "Slower."}, line("Mira", ["Oren"], id="b")])
    assert [event.present for event in story.correct("a", "b", present=["Tam"])] == [["Tam"], [], ["Mira", "Tam"]]
    with pytest.raises(storyken.InvalidInputError, match="comes before"):
        story.correct("b", "a", present=[])


def test_an_answer_is_redone_only_when_the_text_it_rested_on_changes(story):
    story.add([{"id": "exit", "text": "Oren left the room."}, RAIN | {"id": "rain"}, {"text": "Bram walked in."}])
    told = story.events()
    story.characters.add("Bram")
    assert story.events() == told
    assert "Oren" not in story.event("rain").present
    story.revise("exit", "Oren left the key.")
    assert "Oren" in story.event("rain").present


@pytest.mark.parametrize("cast", [["Oren"], ["Oren", "Mira"]])
def test_purging_an_exit_lets_nobody_in(library, cast):
    story = library.create_story(cast=cast, player="Tam")
    story.add([line("Tam", ["Oren"]), {"id": "out", "kind": "leave", "who": "Oren"}, {"kind": "enter", "who": "Tam"}])
    story.add([line("Tam", text="The heir lives."), line("Tam", text="The heir is here.")])
    story.purge("out")
    assert "Oren" not in who_is_told(story, "heir")
