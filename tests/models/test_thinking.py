import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyken.models.served.thinking import Speech


def heard(pieces, may_start_thinking=False):
    speech = Speech(["\nTom:"], structured=False, may_start_thinking=may_start_thinking)
    return "".join(map(speech.add, pieces)) + speech.finish(), speech.text


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("<think>Hm.</think>\n\nHi.", "Hi."),
        ("\n<Thinking>Hm.</THINKING>Hi.", "Hi."),
        ("[THINK]Hm.[/THINK]Hi.", "Hi."),
        ("<reasoning>Use <thought>x</thought>?</reasoning>Hi.", "Hi."),
        ("Hi. <thought>He lies.</thought>Come in.", "Hi. Come in."),
        ("Hi. <think>And now", "Hi."),
        ("<think>\nTom: said so</think>Hi.\nTom: Bye.", "Hi."),
        ("<think>Hm.</think>Hi.</think>", "Hi."),
        ("I <3 you, <i>truly</i> [thin] <thi", "I <3 you, <i>truly</i> [thin] <thi"),
        ("Hi.\nTom", "Hi.\nTom"),
    ],
)
def test_thinking_is_left_out_whole_or_letter_by_letter(written, said):
    assert heard([written]) == heard(written) == (said, said)


def test_thinking_with_only_an_end_is_left_out_of_the_text():
    assert heard("Hm.</think> Hi.")[1] == "Hi."
    assert heard("Hm.</think> Hi.", may_start_thinking=True) == ("Hi.", "Hi.")


@given(st.lists(st.sampled_from(["<think>", "</think>", "<", "/", "think", ">", "ing>", " ", "\n", "Tom", ":", "İ"])))
def test_where_the_pieces_break_makes_no_difference(pieces):
    _, text = heard(["".join(pieces)])
    assert heard(pieces)[1] == text
    assert heard(pieces, may_start_thinking=True) == (text, text)
