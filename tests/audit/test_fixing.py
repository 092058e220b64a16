import re

import pytest

from storyken.audit.findings import Finding
from storyken.audit.fixing import mended


def without_secrets(draft):
    return mended(draft, [Finding("leak", "Oren Pike", m[0], "", m.start()) for m in re.finditer("secret", draft)])


@pytest.mark.parametrize(
    ("draft", "fixed"),
    [
        ("**A secret.** Morning.", "Morning."),
        ("**Hello. A secret.** Morning.", "**Hello.** Morning."),
        ("_A secret._ Morning.", "Morning."),
        ("Morning. (A secret.) Tea?", "Morning. Tea?"),
        ("Morning. (Well. A secret.) Tea?", "Morning. (Well.) Tea?"),
        ("I *know* a secret. Tea?", "Tea?"),
        ("A secret lies in the *chapel*. Tea?", "Tea?"),
        ("*sits* A secret. *drinks*", "*sits* *drinks*"),
        ("Ask Mr. Vale for the secret. Tea?", "Tea?"),
        ("Hi. A secret.\n\nTea?", "Hi.\n\nTea?"),
        ("Hi.\r\n\r\nA secret.\r\n\r\nTea?", "Hi.\r\n\r\nTea?"),
        ("Hi.  Well.  \nA secret.\nTea?", "Hi.  Well.  \nTea?"),
        ("Oren: A secret. Tea?\nMira: Yes.", "Oren: Tea?\nMira: Yes."),
        ("Mira: Hi.\n**Oren:** A secret.\nMira: Yes.", "Mira: Hi.\nMira: Yes."),
        ("Listen: a secret. Tea?", "Tea?"),
        ('"Hi. A secret. Another secret." He sat.', '"Hi." He sat.'),
        ('"A secret. Another secret," he said. He sat.', "He sat."),
        ('"A secret!" Oren said. Mira sighed.', "Mira sighed."),
        ('He sat.\n"Hi. A secret.', 'He sat.\n"Hi.'),
        ("他说：“secret。”然后走了。", "然后走了。"),
    ],
)
def test_what_is_left_keeps_its_marks_lines_and_speakers(draft, fixed):
    assert without_secrets(draft) == fixed


def test_a_long_draft_with_thousands_of_errors_is_mended():
    assert without_secrets('Hi. "A secret." ' * 6000) == ("Hi. " * 6000).strip()
