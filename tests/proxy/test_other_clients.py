"""Groups as clients other than SillyTavern send them."""

import pytest

import storyken
from tests.proxy.prompts import reply, system, user, words

EXIT = "I must fetch oil. *leaves the room*"


def request(character, *history, **wishes):
    wishes |= {"character": character, "members": "Mira, Tam"}
    return {"messages": [system("Play your part."), *history], "storyken": wishes}


def history(label="{}: "):
    mira, tam = label.format("Mira"), label.format("Tam")
    return [
        reply(f"{mira}Evening."),
        user("And you?"),
        reply(f"{tam}Fine, thanks."),
        user("The lamp is low."),
        reply(tam + EXIT),
        user("The password is kestrel."),
        reply(f"{mira}Kestrel it is."),
        user("Good."),
    ]


def knows(library, body):
    return "kestrel" in words(library.proxy.prepare("s", body).body).lower()


@pytest.mark.parametrize("label", ["**{}:** ", "**{}**: ", "[{}]: "])
def test_a_name_in_bold_or_brackets_says_who_speaks(library, label):
    assert not knows(library, request("Tam", *history(label)))
    assert knows(library, request("Mira", *history(label)))


@pytest.mark.parametrize("learned", [0, 4, 5])
def test_history_that_is_not_learned_is_still_withheld(library, learned):
    library.proxy.prepare("s", request("Mira", *history()[:learned]))
    assert not knows(library, request("Tam", *history(), learn=False))
    assert knows(library, request("Mira", *history(), learn=False))


def test_a_nameless_reply_keeps_its_speaker_over_a_restart(tmp_path):
    with storyken.open(tmp_path / "home", embedder="none") as first:
        first.proxy.prepare("s", request("Tam", user("The lamp is low.")))
    later = [user("The lamp is low."), reply(EXIT), user("The password is kestrel.")]
    with storyken.open(tmp_path / "home", embedder="none") as second:
        assert knows(second, request("Mira", *later))
        assert not knows(second, request("Tam", *later))


def test_replies_whose_speaker_cannot_be_told_are_warned_of_once(library):
    body = request("Tam", *history(""))
    assert "bear no name" in "".join(library.proxy.prepare("s", body).warnings)
    assert not library.proxy.prepare("s", body).warnings


@pytest.mark.parametrize(("prompt", "end"), [("You are Mira, a keeper.", []), ("Play.", [reply("Mira:")])])
def test_the_speaker_is_found_in_a_first_request_with_name_fields(library, prompt, end):
    said = [reply("Evening.", name="Mira"), reply("Hello.", name="Tam"), user("Well?")]
    assert library.proxy.prepare("s", {"messages": [system(prompt), *said, *end]}).character == "Mira"


def test_bold_headings_do_not_make_a_solo_chat_a_group(library):
    said = [user("Hello."), reply("**Location:** Harbour"), user("Walk on."), reply("**Time:** Noon"), user("Rest.")]
    assert not library.proxy.prepare("s", {"messages": said, "storyken": {"character": "Mira"}}).hidden


def test_agents_who_see_each_other_as_named_users_share_one_story(library):
    log = [("Ash", "Evening all."), ("Mira", "Evening."), ("Tam", EXIT), ("Ash", "The password is kestrel.")]

    def seen_by(agent, count):
        said = (reply(text) if who == agent else user(text) | {"name": who} for who, text in log[:count])
        return request(agent, *said, player="Ash")

    assert not knows(library, seen_by("Mira", 1))
    assert library.proxy.prepare("s", seen_by("Tam", 2)).changes.added == 1
    assert not knows(library, seen_by("Tam", 4))
    assert knows(library, seen_by("Mira", 4))


def test_narration_that_was_synced_is_neither_lost_nor_doubled(library):
    chat = [
        {"speaker": "Tam", "text": "The lamp is low."},
        {"text": "Tam leaves the room."},
        {"speaker": "Ash", "text": "The password is kestrel."},
        {"text": "Mira writes kestrel on her hand."},
    ]
    library.sync_chat("s", chat, cast=["Mira", "Tam"], player="Ash")
    said = [reply("Tam: The lamp is low."), system(chat[1]["text"]), user(chat[2]["text"]), system(chat[3]["text"])]
    assert not knows(library, request("Tam", *said, user("Good.")))
    texts = [event.text for event in library.story("s").events() if event.kind != "enter"]
    assert texts == [*(message["text"] for message in chat), "Good."]
