import threading
import time

import pytest

import storyken
from tests.embedders import HashEmbedder

GROUP = {"cast": ["Mira", "Oren", "Tam"], "player": "Ash"}
SOLO = {"cast": ["Mira"], "player": "Ash"}


def say(speaker, text, **more):
    return {"speaker": speaker, "text": text, **more}


def evening():
    return [
        say("Mira", "Shut the door behind you."),
        say("Oren", "It is cold enough already."),
        say("Tam", "I brought the lamp oil."),
        say("Ash", "Good evening to you all."),
        {"text": "Tam leaves the room."},
        say("Ash", "The password is kestrel."),
        say("Mira", "I will not forget it."),
    ]


def chatter(count):
    return [say(("Ash", "Mira")[n % 2], f"We talk about the weather for hour {n}.") for n in range(count)]


def prompt(messages, briefing):
    """What a client would send, once it has done as it was told."""
    parts = {part.position: part.text for part in briefing.partial}
    kept = [parts.get(at, m["text"]) for at, m in enumerate(messages) if at not in briefing.hide]
    return "\n".join([*kept, briefing.memory])


def texts(library, story="chat"):
    return [event.text for event in library.story(story).events() if event.kind in ("line", "narration")]


def test_whoever_left_is_not_sent_what_was_said_after(library):
    tam = library.sync_chat("chat", evening(), "Tam", **GROUP)
    assert "kestrel" not in prompt(evening(), tam.briefing)
    assert {5, 6} <= set(tam.briefing.hide)
    assert tam.briefing.away
    assert {p.name: p.state for p in tam.people} == {"Ash": "here", "Mira": "here", "Oren": "here", "Tam": "away"}
    assert "kestrel" in prompt(evening(), library.sync_chat("chat", evening(), "Oren").briefing)


def test_a_whisper_is_cut_from_the_message_for_everyone_else(library):
    messages = [*evening()[:4], say("Ash", 'Fine weather. *whispers to Mira* "The key is in the well."')]
    [part] = library.sync_chat("chat", messages, "Oren", **GROUP).briefing.partial
    assert (part.position, "Fine weather" in part.text, "well" in part.text) == (4, True, False)
    assert "in the well" in prompt(messages, library.sync_chat("chat", messages, "Mira").briefing)


def test_repeating_a_sync_writes_nothing(library):
    first = library.sync_chat("chat", evening(), "Mira", **GROUP)
    revision = library.story("chat").history()[-1].revision
    again = library.sync_chat("chat", evening(), "Mira", **GROUP)
    assert (again.changes.added, again.briefing) == (0, first.briefing)
    assert library.story("chat").history()[-1].revision == revision


def test_edits_and_deletions_are_found_by_comparison(library):
    library.sync_chat("chat", evening(), **GROUP)
    ids = [event.id for event in library.story("chat").events()]
    changed = evening()
    changed[5] = say("Ash", "The password is plover.")
    del changed[1]
    changed.append(say("Oren", "Nor will I."))
    changes = library.sync_chat("chat", changed).changes
    assert (changes.added, changes.edited, changes.deleted) == (1, 1, 1)
    assert texts(library) == [message["text"] for message in changed]
    assert library.story("chat").event(ids[5]).text == "The password is plover."


def test_a_correction_outlives_an_edit_of_the_message(library):
    library.sync_chat("chat", evening(), **GROUP)
    story = library.story("chat")
    story.correct(story.events()[5].id, remove=["Oren"])
    changed = evening()
    changed[5] = say("Ash", "The password is plover.")
    assert 5 in library.sync_chat("chat", changed, "Oren").briefing.hide


def test_a_swipe_does_not_see_the_reply_that_it_replaces_and_keeps_a_marker_after_it(library):
    messages = [*chatter(40), say("Mira", "I buried the amber under the pear tree.")]
    library.sync_chat("chat", messages, **GROUP)
    library.story("chat").add({"kind": "leave", "who": "Mira"})
    briefing = library.sync_chat("chat", messages, "Mira", replacing=True, window=0).briefing
    assert "amber" not in prompt(messages, briefing)
    messages[-1] = say("Mira", "I sold it.")
    synced = library.sync_chat("chat", messages)
    assert synced.changes.edited == 1
    assert {p.name: p.state for p in synced.people}["Mira"] == "away"


def test_taking_back_a_turn_takes_back_what_the_author_did_in_it(library):
    library.sync_chat("chat", evening(), **GROUP)
    story = library.story("chat")
    story.add({"kind": "disclose", "who": "Oren", "text": "The mayor is a forger."})
    assert "forger" in library.sync_chat("chat", evening(), "Oren").briefing.memory
    assert "forger" in library.sync_chat("chat", evening()[:6], "Oren").briefing.memory
    assert "forger" not in library.sync_chat("chat", evening()[:5], "Oren").briefing.memory


def test_a_fact_outside_the_window_comes_back_and_what_the_prompt_holds_does_not(library):
    messages = [say("Ash", "My sister keeps bees in Harrow."), *chatter(200), say("Ash", "What does my sister keep?")]
    briefing = library.sync_chat("chat", messages, "Mira", window=300, budget=400, **SOLO).briefing
    assert "bees" in briefing.memory
    assert "What does my sister" not in briefing.memory
    assert briefing.tokens <= 400
    assert next(line.position for line in briefing.recalled if "bees" in line.text) == 0


def test_a_hidden_message_is_still_remembered(library):
    messages = [say("Ash", "My sister keeps bees.", hidden=True), say("Ash", "What does my sister keep?")]
    assert "bees" in library.sync_chat("chat", messages, "Mira", **SOLO).briefing.memory


def test_reasoning_comments_and_empty_messages_are_not_story(library):
    messages = [
        *evening(),
        say("Mira", "<think>I stole the ring.</think> Lovely night."),
        say("Ash", "Tam is the thief", kind="comment"),
        say("Ash", ""),
    ]
    oren = library.sync_chat("chat", messages, "Oren", **GROUP).briefing
    assert texts(library)[-1] == "Lovely night."
    assert "ring" not in prompt(messages, oren).replace("bring", "")
    assert (8 in oren.hide, 9 in oren.hide) == (True, False)
    assert 9 in library.sync_chat("chat", messages, "Tam").briefing.hide


def test_directions_out_of_character_reach_the_model_only_in_a_solo_chat(library):
    messages = [say("Mira", "Hello."), say("Ash", "Hello again. (OOC: keep it short)")]
    assert "keep it short" in prompt(messages, library.sync_chat("solo", messages, "Mira", **SOLO).briefing)
    assert "keep it short" not in prompt(messages, library.sync_chat("group", messages, "Mira", **GROUP).briefing)


def test_a_member_who_has_not_spoken_is_there_for_the_first_question(library):
    messages = [say("Mira", "Welcome."), say("Ash", "Who wants tea?")]
    assert library.sync_chat("chat", messages, "Tam", **GROUP).briefing.hide == [0]


def test_a_muted_member_does_not_come_in(library):
    messages = [say("Mira", "Welcome."), say("Ash", "Who wants tea?")]
    assert library.sync_chat("chat", messages, "Tam", members=["Mira", "Oren"], **GROUP).briefing.hide == [0, 1]


@pytest.mark.parametrize("seen_before", [True, False])
def test_a_solo_chat_that_becomes_a_group_keeps_its_past_private(library, seen_before):
    solo = [say("Mira", "Well?"), say("Ash", "The password is kestrel."), say("Mira", "Noted.")]
    if seen_before:
        library.sync_chat("solo", solo, **SOLO)
    messages = [*solo, say("Ash", "Does anyone know the password?")]
    briefing = library.sync_chat("group", messages, "Oren", branch_of="solo", **GROUP).briefing
    assert briefing.hide == [0, 1, 2]
    assert "kestrel" not in briefing.memory


def test_someone_taken_out_of_the_group_hears_no_more(library):
    library.sync_chat("chat", evening()[:4], **GROUP)
    messages = [*evening()[:4], say("Ash", "The password is kestrel.")]
    library.sync_chat("chat", messages, cast=["Mira", "Tam"])
    assert 4 in library.sync_chat("chat", messages, "Oren", **GROUP).briefing.hide


def test_a_branch_inherits_its_past_with_no_model_call(minded, model):
    minded.sync_chat("chat", chatter(90), **SOLO)
    minded.story("chat").work.wait()
    calls = len(model.prompts)
    assert calls
    branched = minded.sync_chat("branch", chatter(89), "Mira", branch_of="chat", **SOLO)
    minded.story("branch").work.wait()
    assert (branched.changes.added, len(model.prompts)) == (0, calls)
    assert (len(texts(minded, "branch")), len(texts(minded))) == (89, 90)


def test_a_new_chat_starts_clean_or_continues_another(library):
    library.sync_chat("first", evening(), **GROUP)
    messages = [say("Mira", "Back again?"), say("Ash", "What is the password?")]
    assert "kestrel" not in library.sync_chat("clean", messages, "Mira", **GROUP).briefing.memory
    assert "kestrel" in library.sync_chat("next", messages, "Mira", continues="first", **GROUP).briefing.memory
    tam = library.sync_chat("next", messages, "Tam", continues="first", **GROUP).briefing
    assert ("kestrel" in tam.memory, tam.hide) == (False, [])
    library.sync_chat("next", [])
    assert len(texts(library, "next")) == len(evening())


def test_presence_that_the_client_states_wins_and_can_change(library):
    messages = evening()
    messages[5]["present"] = ["Ash", "Tam"]
    assert 5 in library.sync_chat("chat", messages, "Mira", **GROUP).briefing.hide
    messages[5]["present"] = ["Ash", "Mira"]
    assert 5 not in library.sync_chat("chat", messages, "Mira").briefing.hide


def card(name, description, **more):
    return {"file": f"{name}.png", "card": {"name": name, "description": description, **more}}


def test_cards_are_registered_once_and_left_to_the_clients_own_prompt(library):
    messages = [say("Mira", "Hello.", card="Mira.png")]
    briefing = library.sync_chat("chat", messages, "Mira.png", cards=[card("Mira", "A smuggler.")]).briefing
    assert (briefing.character, "smuggler" in briefing.memory) == ("Mira", False)
    story = library.story("chat")
    story.characters.update("Mira", aliases=["the Captain"], sheet={"secret": "She cannot swim."})
    briefing = library.sync_chat("chat", messages, "Mira.png", cards=[card("Mira", "A pilot.")]).briefing
    mira = story.characters.get("the Captain")
    assert (mira.sheet["description"].text, "cannot swim" in briefing.memory) == ("A pilot.", True)


def test_two_cards_and_a_persona_may_share_a_name(library):
    cards = [card("Ash", "The elder."), {**card("Ash", "The younger."), "file": "Ash2.png"}]
    messages = [say("Ash", "One.", card="Ash.png"), say("Ash", "Two.", card="Ash2.png"), say("Ash", "Three.")]
    assert library.sync_chat("chat", messages, "Ash2.png", cards=cards, player="Ash").briefing.hide == [0]
    assert len(library.story("chat").characters) == 3


@pytest.mark.parametrize(
    "wrong", [{"messages": [say("@author", "Hi.")]}, {"messages": [{"txt": "Hi."}]}, {"continues": "nowhere"}]
)
def test_a_refused_chat_leaves_no_story(library, wrong):
    with pytest.raises(storyken.StorykenError):
        library.sync_chat("chat", **{"messages": [], **wrong})
    assert not library.stories()


def test_a_long_first_sync_reports_progress_and_does_not_wait_for_the_embedder(tmp_path):
    class Slow(HashEmbedder):
        go = threading.Event()

        def embed(self, texts):
            assert len(texts) == 1 or self.go.wait(60)
            return super().embed(texts)

    messages = [say("Ash", "My sister keeps bees."), *chatter(2100), say("Ash", "What does my sister keep?")]
    with storyken.open(tmp_path, embedder=Slow()) as library:
        first = library.sync_chat("chat", messages, "Mira", wait=False, **SOLO)
        assert (first.ready, first.briefing, 0 < first.progress.read < len(messages)) == (False, None, True)
        second = library.sync_chat("chat", messages, "Mira", wait=False)
        assert (second.ready, second.progress.unindexed > 0, "bees" in second.briefing.memory) == (True, True, True)
        Slow.go.set()
        while (last := library.sync_chat("chat", messages, "Mira")).progress.unindexed:
            time.sleep(0.05)
        assert "bees" in last.briefing.memory


def test_by_default_a_short_chat_is_taken_to_be_in_the_prompt_and_is_not_repeated(library):
    assert "weather" not in library.sync_chat("chat", chatter(40), "Mira", **SOLO).briefing.memory
