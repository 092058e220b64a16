from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.audit.test_lint import SCENE, found, line, tell  # noqa: F401

NEWS = "The stolen ledger is under the third flagstone of the chapel crypt."
DEED = "I hid the stolen ledger under the third flagstone of the chapel crypt."


@pytest.mark.parametrize(
    ("early", "late", "leaks"),
    [
        (DEED, NEWS, False),
        (DEED.replace("I hid", "I have buried"), NEWS, False),
        (DEED, DEED, True),
        (f"I learned {NEWS.lower()}", NEWS, True),
        (f"I hurried here because {NEWS.lower()}", NEWS, True),
    ],
)
def test_a_speakers_own_deed_is_theirs_to_tell(tell, early, late, leaks):  # noqa: F811
    story = tell(line("Oren", early, ["Oren", "Tam"]), SCENE, line("Mira", late, ["Mira", "Oren"]))
    story.entries.add(text=NEWS, known_by=["Mira"])
    assert [event for _, _, event, *_ in found(story)] == ["e1"] * leaks


def test_the_example_has_one_slip_and_no_false_alarm(library):
    assert found(library.create_example()) == [("contradiction", "error", "back", "eyes")]


def test_a_story_can_be_read_and_changed_while_it_is_linted(library):
    story = library.create_example()
    with ThreadPoolExecutor(1) as other:
        result = story.lint(lambda *_: other.submit(story.revise, "back", text="I am back.").result(20))
    assert not result.ok
    assert story.lint().ok
