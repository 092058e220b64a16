"""Sealed and exact undo, for a story that mirrors a chat."""

import itertools

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

PEOPLE = ["Mira", "Oren", "Tam"]
GROUP = {"cast": PEOPLE, "player": "Ash"}
GREETINGS = [{"speaker": name, "text": f"Greetings from house {n}."} for n, name in enumerate(PEOPLE)]
WORDS = ["ok", "The well is dry.", "Bring the amber.", "*leaves the room*", '*whispers to Mira* "Kestrel."', ""]
NARRATION = ["Tam leaves.", "Oren comes back in.", "Rain falls.", "The next morning, Mira wakes."]

message = st.one_of(
    st.fixed_dictionaries({"speaker": st.sampled_from([*PEOPLE, "Ash"]), "text": st.sampled_from(WORDS)}),
    st.fixed_dictionaries({"text": st.sampled_from(NARRATION)}),
)
splice = st.tuples(st.integers(0, 12), st.integers(0, 3), st.lists(message, max_size=4))
quick = settings(max_examples=40, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
names = (f"chat{n}" for n in itertools.count())


def answers(library, story, messages):
    briefings = [library.sync_chat(story, messages, name, window=30, **GROUP).briefing for name in PEOPLE]
    return [(b.memory, b.hide, b.partial, b.away) for b in briefings]


@quick
@given(st.lists(splice, min_size=1, max_size=6), st.booleans())
def test_a_chat_answers_the_same_however_it_came_to_be(library, splices, branching):
    story, messages = next(names), []
    for at, count, new in splices:
        messages[at : at + count] = new
        parent, story = story, next(names) if branching else story
        library.sync_chat(story, [*GREETINGS, *messages], branch_of=parent, **GROUP)
    assert answers(library, story, [*GREETINGS, *messages]) == answers(library, next(names), [*GREETINGS, *messages])


secrets = st.lists(st.sampled_from(["The well is dry.", "Amber, amber.", "Greetings. " * 40]), min_size=1, max_size=5)


@quick
@given(st.lists(message, max_size=6), secrets, secrets, st.integers(0, 80))
def test_a_speakers_prompt_depends_on_nothing_that_they_missed(library, before, one, other, window):
    def sent(missed):
        private = [{"speaker": "Ash", "text": text, "present": ["Ash", "Mira"]} for text in missed]
        last = {"speaker": "Ash", "text": "What of the amber and the well?", "present": ["Ash", "Tam"]}
        messages = [*GREETINGS, *before, *private, last]
        briefing = library.sync_chat(next(names), messages, "Tam", window=window, **GROUP).briefing
        parts = {part.position: part.text for part in briefing.partial}
        kept = [parts.get(at, m["text"]) for at, m in enumerate(messages) if at not in briefing.hide]
        return kept, briefing.memory

    assert sent(one) == sent(other)
