import pytest

import storyken
from tests.scripted import memory

LINES = {
    "a": "I hid the ledger under the chapel.",
    "b": "I will meet you at the ford.",
    "c": "I moved the ledger to the mill.",
}


@pytest.fixture
def elsewhere(tmp_path, embedder):
    with storyken.open(tmp_path / "elsewhere", embedder=embedder) as library:
        yield library


@pytest.fixture
def learned(minded, model):
    """A story in which Mira has learned an episode, a plan and two facts, of which one supersedes the other."""
    model.answers["learn"] = {
        "memories": [memory(LINES["a"], title="The chapel", emotion="fear", intensity=2)],
        "facts": [{"quote": LINES[event], "subject": "The ledger", "fact": LINES[event]} for event in "ac"],
        "plans": [{"quote": LINES["b"], "plan": "I will go to the ford."}],
    }
    story = minded.create_story(cast=["Mira", "Oren"])
    story.add([{"id": event, "speaker": "Mira", "text": text, "present": ["Oren"]} for event, text in LINES.items()])
    story.minds.learn("Mira")
    return story
