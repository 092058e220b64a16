import pytest

BOTH = ["Mira", "Oren"]
EVENTS = [
    {"id": "e1", "kind": "line", "speaker": "Mira", "text": "Good morning, Oren.", "present": BOTH},
    {"id": "e2", "kind": "line", "speaker": "Mira", "text": "The deed is under the chapel floor.", "present": ["Mira"]},
    {"id": "e3", "kind": "line", "speaker": "Oren", "text": "The ferry leaves at dusk.", "present": BOTH},
]


@pytest.fixture
def story(library):
    story = library.create_story(cast=[{"name": "Mira Vale", "aliases": ["Mira"]}, "Oren"])
    story.add(EVENTS)
    return story


@pytest.fixture
def ledger(story):
    return story.ledger
