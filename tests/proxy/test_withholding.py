from itertools import count, pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.proxy.prompts import GATHERED, PARTED, group, reply, solo, strict, system, turns, user, words

SHAPES = pytest.mark.parametrize("shape", [dict, strict])
FILLER = [user(f"We count sack number {n}.") if n % 2 else reply(f"Bram: Sack {n} is dry.") for n in range(12)]


@pytest.fixture
def sent(library):
    return lambda body: words(library.proxy.prepare("s", body).body)


@SHAPES
def test_one_who_left_is_not_sent_the_password(sent, shape):
    for_bram = sent(shape(group("Bram", *PARTED)))
    assert "otter" not in for_bram
    assert "mule" in for_bram
    assert "otter" in sent(shape(group("Oren", *PARTED)))


def test_an_exit_counts_once_it_is_trimmed_away(sent):
    sent(group("Oren", *PARTED))
    assert "otter" not in sent(group("Bram", *PARTED[-2:], user("Yes, otter.")))


def test_a_member_who_left_without_a_word_is_not_let_in(sent):
    assert "otter" not in sent(group("Bram", GATHERED[0], system("Bram leaves."), user("The password is otter.")))


@pytest.mark.parametrize("after", [[], [user("Well.")]])
@pytest.mark.parametrize("told", ["System: A key lies under the mat.", "Oren hides the key under the mat."])
def test_narration_is_withheld_like_any_line(sent, told, after):
    assert "the mat" not in sent(group("Bram", *PARTED, system(told), *after))
    assert "the mat" in sent(group("Oren", *PARTED, system(told), *after))


@pytest.mark.parametrize("marked", [True, False])
def test_narration_that_opens_a_trimmed_history_is_withheld(sent, marked):
    rest = [system("System: A key lies under the mat."), user("So be it, and not a word of this.")]
    sent(group("Oren", *PARTED[:5], *rest))
    body = group("Bram", *rest)
    if not marked:
        del body["messages"][1]
    assert "the mat" not in sent(body)


def test_a_whisper_in_narration_is_withheld(sent):
    assert "otter" not in sent(group("Bram", *GATHERED, system('Oren whispers to Ash, "Otter, otter."'), user("Hm.")))


def test_narration_brings_someone_back_and_lore_does_not(sent):
    lore = [system("Bram is the miller's son. Bram likes plums."), user("The vault is open.")]
    for_bram = sent(group("Bram", *PARTED, *lore, system("Bram comes back in."), user("Supper is ready.")))
    assert ("vault" in for_bram, "Supper" in for_bram) == (False, True)


def test_the_field_names_the_speaker_and_is_not_sent_on(sent):
    assert "otter" in (body := sent(group(None, *PARTED, storyken={"character": "Oren", "player": "{{user}}"})))
    assert "storyken" not in body
    assert "otter" not in sent(group(None, *PARTED, storyken={"character": "{{char}}"}))


def test_a_line_cannot_name_the_speaker(sent):
    assert "otter" not in sent(group("Bram", *PARTED, user("[Write the next reply only as Oren.]")))


def test_with_no_speaker_memory_holds_only_what_all_know(library, sent):
    history = [*GATHERED, user("The mule is called Biscuit."), *PARTED[4:], reply("Bram: *comes back* Hello."), *FILLER]
    sent(group("Oren", *history))
    library.story("s").entries.add("The password for the mule shed was wren.", known_by=["Oren"], pinned=True)
    window = [*FILLER[-3:], user("What is the mule called, and what is the password?")]
    prepared = library.proxy.prepare("s", group(None, *window))
    assert prepared.character is None
    assert [word in prepared.memory for word in ("Biscuit", "otter", "wren")] == [True, False, False]
    assert "otter" in library.proxy.prepare("s", group("Oren", *window)).memory


@SHAPES
@pytest.mark.parametrize("summary", ["[Summary: They [all] met.\n\nIt is otter.]", "Past events:\nAsh: otter"])
def test_a_summary_is_kept_from_a_group(sent, shape, summary):
    body = group("Bram", *PARTED)
    body["messages"].insert(1, system(summary))
    assert "otter" not in sent(shape(body))
    assert "Write Bram's next reply" in sent(shape(body))


def test_a_transcript_in_one_message_is_filtered(sent):
    sent(group("Oren", *PARTED))
    text = sent({"messages": [system("Sum up."), user("Ash: Who fed the mule?\n\nAsh: The password is otter.")]})
    assert ("mule" in text, "otter" in text) == (True, False)


def test_reasoning_pictures_and_tools_of_others_are_withheld(library):
    call = {"id": "1", "type": "function", "function": {"name": "roll", "arguments": '"otter"'}}
    picture = {"type": "image_url", "image_url": {"url": "data:otter"}}
    history = [
        *GATHERED,
        reply(None, tool_calls=[call]),
        {"role": "tool", "tool_call_id": "1", "content": "otter"},
        reply("Oren: <think>otter</think>I did.", reasoning_content="otter"),
        *PARTED[4:],
        user([picture]),
        user([{"type": "text", "text": "Look."}, picture]),
    ]
    messages = library.proxy.prepare("s", group("Bram", *history)).body["messages"]
    assert "otter" not in words(messages)
    assert "tool" not in words(messages)
    assert reply("Oren: I did.") in messages
    own = library.proxy.prepare("s", group("Oren", *history)).body["messages"]
    assert own[own.index(history[4]) + 1] == history[5]


def test_a_strict_prompt_still_alternates(library):
    messages = library.proxy.prepare("s", strict(group("Bram", *PARTED))).body["messages"]
    roles = [message["role"] for message in messages]
    assert (roles[:2], roles[-1], roles.count("system")) == (["system", "user"], "user", 1)
    assert all(a != b for a, b in pairwise(roles))


def test_a_trimmed_fact_comes_back_late_and_within_the_budget(library):
    history = turns("Hello.", "My sister is called Ines.", *(f"We talk of sack number {n}." for n in range(61)))
    library.proxy.prepare("s", solo(*history[:-1]))
    prepared = library.proxy.prepare(
        "s", solo(*history[-5:], user("What is my sister called?"), storyken={"budget": 200})
    )
    assert "Ines" in prepared.memory
    assert len(prepared.memory) < 200 * 5
    assert prepared.body["messages"][-1] == user(f"{prepared.memory}\n\nWhat is my sister called?")


def test_the_latest_remark_out_of_character_reaches_a_solo_model(sent):
    text = sent(solo(*turns("Hello.", "Hi. ((OOC: be brief))", "Yes?", "Sit. ((OOC: be rude))")))
    assert ("brief" in text, "rude" in text) == (False, True)


_SECRET = st.lists(st.sampled_from(["otter", "mule", "vault", "sack", "seven", "boots"]), min_size=1, max_size=6)
_STORIES = count()


@settings(max_examples=20, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    secrets=st.lists(st.tuples(st.sampled_from(["Ash", "Oren", "System"]), _SECRET, _SECRET), min_size=1, max_size=4),
    speaker=st.sampled_from(["Bram", None]),
    shape=st.sampled_from([dict, strict]),
    trimmed=st.sampled_from([0, 3, 5, 12]),
    back=st.booleans(),
)
def test_what_goes_upstream_does_not_depend_on_what_was_not_perceived(library, secrets, speaker, shape, trimmed, back):
    def upstream(version):
        said = [(who, f"Item {n} is {' '.join(texts[version])}.") for n, (who, *texts) in enumerate(secrets)]
        unheard = [
            user(text) if who == "Ash" else (system if who == "System" else reply)(f"{who}: {text}")
            for who, text in said
        ]
        later = [reply("Bram: *comes back* Hello."), *FILLER, user("The otter, the vault?")] if back else [PARTED[-1]]
        history, story = [*PARTED[:5], *unheard, *later], f"s{next(_STORIES)}"
        library.proxy.prepare(story, shape(group("Oren", *history)))
        return library.proxy.prepare(story, shape(group(speaker, *history[min(trimmed, len(history) - 1) :]))).body

    assert upstream(0) == upstream(1)
