from concurrent.futures import ThreadPoolExecutor

import pytest

import storyken
from storyken.mind.asking import size
from tests.scripted import Pause, text_of

ALL = ["Mira", "Oren", "Tam"]
GONE = "Oren takes the north road alone."
COMES = "The fog gives up Oren at last."


def line(speaker, text, **fields):
    return {"speaker": speaker, "text": text, **fields}


def told(text, **fields):
    return {"kind": "narration", "text": text, **fields}


def moves(*each):
    return {"moves": [dict(zip(("person", "move", "quote"), move, strict=True)) for move in each]}


def tell(library, *events):
    story = library.create_story(cast=ALL)
    for number, event in enumerate(events):
        story.add({"id": str(number), **event})
    return story


def with_oren(story):
    return [int(event.id) for event in story.events() if "Oren" in event.present]


@pytest.fixture
def parting(minded, model):
    model.answers["place"] = moves(("Oren", "leaves", GONE))
    return tell(
        minded,
        line("Mira", "We have a long night ahead.", present=ALL),
        told(GONE),
        line("Mira", "The ledger is under the chapel."),
        line("Tam", "Then we dig tonight."),
    )


def test_a_missed_departure_is_stated_once_and_can_be_undone(parting):
    before = parting.events()
    assert with_oren(parting) == [0, 1, 2, 3]
    assert [(event.id, event.presence) for event in parting.place()] == [("2", "given"), ("3", "inferred")]
    assert "chapel" not in parting.context("Oren").text
    parting.undo()
    assert parting.events() == before


def test_placing_again_changes_nothing(parting):
    parting.place()
    history = parting.history()
    assert not parting.place()
    assert parting.history() == history


@pytest.mark.parametrize(
    "back", [line("Oren", "The road was shut."), {"kind": "enter", "who": "Oren"}, told("Rain falls.", present=ALL)]
)
def test_speaking_a_marker_or_given_presence_brings_someone_back(parting, back):
    parting.add([{"id": "4", **back}, {"id": "5", **line("Mira", "Sit by the fire.")}])
    stated = parting.event("4").presence
    parting.place()
    assert with_oren(parting) == [0, 1, 4, 5]
    assert parting.event("4").presence == stated


@pytest.mark.parametrize(
    "move",
    [
        ("Oren", "leaves", "Oren slams the door behind him."),
        ("Tam", "leaves", GONE),
        ("Nobody", "leaves", GONE),
        ("Mira", "leaves", "We have a long night ahead."),
        ("Mira", "is elsewhere", "The ledger is under the chapel."),
        ("Oren", "flies", GONE),
    ],
)
def test_a_move_that_the_words_do_not_bear_out_is_dropped_and_logged(parting, model, move):
    model.answers["place"] = moves(move)
    placed = parting.place()
    assert not placed
    assert "did not pass" in placed.warnings[0]
    assert len(parting.work.calls()[-1].drops) == 1


def test_someone_named_in_narration_is_let_in_where_nobody_was_placed(minded, model):
    story = tell(minded, told("Mist lies on the quay."), told(COMES), told("A bell rings twice."))
    assert with_oren(story) == []
    model.answers["place"] = moves(("Oren", "arrives", COMES))
    story.place()
    assert with_oren(story) == [1, 2]


def test_nobody_is_let_into_what_the_model_did_not_read(minded, model):
    story = tell(minded, told(COMES), told("A bell rings twice."), told("The tide turns."))
    model.answers["place"] = moves(("Oren", "arrives", COMES))
    story.place("0", "1")
    assert with_oren(story) == [0, 1]


def test_someone_let_in_still_leaves_by_the_rules(minded, model):
    story = tell(minded, told(COMES), told("Oren leaves."), told("The tide turns."))
    model.answers["place"] = moves(("Oren", "arrives", COMES))
    story.place()
    assert 2 not in with_oren(story)


@pytest.mark.parametrize(
    ("events", "quote"),
    [
        ([line("Mira", "I wish that Oren would come in.")], "Oren would come in"),
        ([told("The fog gives up Oren's horse.")], "The fog gives up Oren's horse."),
        ([told("Somebody comes up the stairs, unlike Oren.")], "Somebody comes up the stairs"),
        ([{"kind": "leave", "who": "Oren"}, told(COMES)], COMES),
        ([line("Mira", "Well?", present=["Tam"]), told(COMES)], COMES),
    ],
)
def test_letting_in_needs_more_than_a_real_quote(minded, model, events, quote):
    story = tell(minded, *events)
    model.answers["place"] = moves(("Oren", "arrives", quote))
    assert not story.place()


def test_thoughts_and_remarks_out_of_character_place_nobody(minded, model):
    aside = "Cold tonight. `Oren has gone for good.` (OOC: Oren walks out here.)"
    story = tell(minded, line("Tam", "Well?", present=ALL), line("Mira", aside), line("Tam", "It is."))
    model.answers["place"] = moves(("Oren", "leaves", "Oren has gone for good"), ("Oren", "leaves", "Oren walks out"))
    assert not story.place()
    assert "for good" not in text_of(model.prompts[0])
    assert "walks out" not in text_of(model.prompts[0])


def test_a_sleeper_stays_asleep(minded, model):
    story = tell(minded, line("Mira", "Hush.", present=ALL, asleep=["Tam"]), told(GONE), line("Mira", "At last."))
    model.answers["place"] = moves(("Oren", "leaves", GONE))
    assert [(event.present, event.asleep) for event in story.place()] == [(["Mira"], ["Tam"])]


def test_a_departure_in_the_last_passage_is_pointed_out(parting):
    parting.rewind("1")
    assert "add a `leave` event" in parting.place().warnings[0]


def test_given_presence_costs_no_request(minded, model):
    assert not tell(minded, told(GONE, present=ALL), line("Mira", "So.", present=ALL)).place()
    assert not minded.create_story().place()
    assert not model.prompts


def test_the_latest_passages_are_read_in_a_few_requests_that_fit(tmp_path, model):
    model.answers["place"] = moves()
    with storyken.open(tmp_path, embedder="none", model=model, model_context=3000, background=False) as library:
        story = library.create_story(cast=ALL)
        story.add([line(ALL[n % 3], f"Tale {n}. " + "The rain fell on the barley. " * 12) for n in range(60)])
        story.place()
    read = "".join(map(text_of, model.prompts))
    assert 1 < len(model.prompts) <= 4
    assert ("Tale 19." in read, "Tale 20." in read, "Tale 59." in read) == (False, True, True)
    assert all(size(text_of(prompt)) + prompt.max_tokens <= 3000 for prompt in model.prompts)


def test_a_failed_request_or_a_backward_range_writes_nothing(parting, model):
    model.answers["place"], history = "no idea", parting.history()
    with pytest.raises(storyken.ModelError):
        parting.place()
    with pytest.raises(storyken.InvalidInputError):
        parting.place("3", "1")
    assert parting.history() == history


def test_a_change_in_mid_request_is_a_conflict(parting, model):
    pause = model.answers["place"] = Pause(model.answers["place"])
    with ThreadPoolExecutor() as pool:
        placing = pool.submit(parting.place)
        assert pause.reached.wait(30)
        parting.revise("1", "Oren pours the tea.")
        pause.release.set()
        with pytest.raises(storyken.ConflictError):
            placing.result()
    assert with_oren(parting) == [0, 1, 2, 3]
