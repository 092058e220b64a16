import copy
import threading

import pytest

from storyken import InvalidInputError
from tests.proxy.prompts import GATHERED, PARTED, group, reply, solo, strict, system, turns, user, words

LINES = [f"This is the {n}th thing that was said, about topic{n}." for n in range(30)]


@pytest.fixture
def send(library):
    def send(body):
        before = copy.deepcopy(body)
        library.proxy.prepare("s", body)
        assert body == before
        return [event.text for event in library.story("s").events() if event.text]

    return send


def test_history_is_learned_and_prompts_are_not(library, send):
    body = solo(reply("You are late."), system("Lore: bees sleep."), user("Sorry."), system("Keep it short."))
    assert send(body) == ["You are late.", "Sorry."]
    assert [event.speaker for event in library.story("s").events()] == ["Mira Vale", "Ash"]
    assert "bees" not in str(library.story("s").context("@author", "bees").text)


def test_a_swipe_writes_nothing(library, send):
    send(solo(*turns(*LINES[:4])))
    revision = library.story("s").info().revision
    send(solo(*turns(*LINES[:4])))
    assert library.story("s").info().revision == revision


@pytest.mark.parametrize("kept", [range(10, 22), [*range(4), *range(8, 22)], [0, *range(17, 22)], range(19, 22)])
def test_trimmed_or_hidden_history_is_not_deleted(send, kept):
    history = turns(*LINES)
    send(solo(*history[:20]))
    assert send(solo(*(history[at] for at in kept))) == LINES[:22]


@pytest.mark.parametrize("first", [0, 5])
def test_an_old_message_is_edited_in_place(send, first):
    send(solo(*turns(*LINES[:10])))
    edited = [*LINES[:5], LINES[5].replace("said", "shouted"), *LINES[6:12]]
    assert send(solo(*turns(*edited)[first:])) == edited


def test_a_continued_reply_is_one_message_without_its_reasoning(send):
    send(solo(*turns("Hello.", "Go on.", "It began"), system("[Continue your last message.]")))
    body = solo(*turns("Hello.", "Go on.", "<think>Lie.</think>\n It began in May. ", "And?"))
    assert send(body) == ["Hello.", "Go on.", "It began in May.", "And?"]


def test_a_long_rewind_leaves_a_checkpoint(library, send):
    send(solo(*turns(*LINES)))
    assert send(solo(*turns(*LINES[:3], "Another way."))) == [*LINES[:3], "Another way."]
    assert [checkpoint.events for checkpoint in library.story("s").checkpoints] == [30]


@pytest.mark.parametrize("window", [5, 100])
def test_short_messages_may_repeat(send, window):
    said = [text for n in range(12) for text in (LINES[n] if n % 4 == 0 else f"Hm {n % 3}.", "ok")]
    for end in range(2, len(said) + 1, 2):
        assert send(solo(*turns(*said[:end])[-window:])) == said[:end]


@pytest.mark.parametrize("greeting", [LINES[0], "Well met."])
def test_a_new_chat_erases_nothing(send, greeting):
    send(solo(*turns(*LINES[:20])))
    send(solo(*turns(greeting, "Hi.")))
    assert send(solo(*turns(greeting, "Hi.", "Sit.", "Thanks."))) == [*LINES[:20], greeting, "Hi.", "Sit.", "Thanks."]


def test_prefills_examples_and_errands_are_not_learned(library, send):
    examples = [user("Any honey?"), reply("None."), system("[Start a new chat]")]
    assert send({"messages": [*examples, *turns(*LINES[:2]), reply("Sure, here goes:")]}) == LINES[:2]
    errand = {"model": "m", "messages": [system("Summarize."), user("Name a fish.")]}
    assert send(errand) == LINES[:2]
    assert library.proxy.prepare("s", errand).body == errand


def test_a_merged_history_is_the_same_story(send):
    told = send(group("Oren", *PARTED))
    assert send(strict(group("Oren", *PARTED))) == told
    assert "leaves" not in words(told)


def test_replies_that_a_client_joins_are_not_doubled(send):
    send(solo(*turns(*LINES[:3]), reply(LINES[3]), user(LINES[4])))
    assert send(solo(*turns(*LINES[:2]), reply(f"{LINES[2]}\n\n{LINES[3]}"), user(LINES[4]))) == LINES[:5]


def test_an_unsigned_reply_belongs_to_whoever_was_asked(library, send):
    history = [user("Who is there?")]
    send({"messages": history, "storyken": {"character": "Oren", "members": ["Oren", "Bram"]}})
    send({"messages": [*history, reply("Only me."), user("Good.")], "storyken": {"character": "Bram"}})
    assert [event.speaker for event in library.story("s").events() if event.text] == ["User", "Oren", "User"]


def test_a_character_who_is_named_late_keeps_their_past(library, send):
    send({"messages": turns(*LINES[:4])})
    body = {"messages": turns(*LINES[:6]), "storyken": {"character": "Oren"}}
    assert library.proxy.prepare("s", body).hidden == []


def test_an_exit_is_taken_back_with_its_turn(library, send):
    send(group("Oren", *PARTED))
    assert "mule is fed" in words(library.proxy.prepare("s", group("Bram", *GATHERED, user("The mule is fed."))).body)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ([], "messages"),
        ({"messages": [{"role": "chorus"}]}, "role"),
        ({"messages": [user(3)]}, "content"),
        ({"messages": [user("Hi")], "storyken": {"charcter": "Oren"}}, "charcter"),
        ({"messages": [user("Hi")], "storyken": {"character": "@author"}}, "reserved"),
        ({"messages": [user("Hi")], "storyken": {"budget": 1}}, "budget"),
        (solo(*turns("Hi", "x" * 100_001)), "100"),
    ],
)
def test_bad_input_is_refused_before_a_story_is_made(library, body, cause):
    with pytest.raises(InvalidInputError, match=cause):
        library.proxy.prepare("s", body)
    assert library.stories() == []


def test_a_long_first_request_does_not_wait_for_embedding(library, embedder, monkeypatch):
    embed, answered, late = embedder.embed, threading.Event(), []

    def held_up(texts):
        if any("topic" in text for text in texts):
            late.append(answered.wait(20))
        return embed(texts)

    monkeypatch.setattr(embedder, "embed", held_up)
    prepared = library.proxy.prepare("s", solo(*turns(*(f"{n}. {LINES[0] * 20}" for n in range(60)))))
    answered.set()
    assert (prepared.changes.added, all(late)) == (60, True)
