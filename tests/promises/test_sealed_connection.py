"""The first promise, over MCP: nothing that a bound connection can get depends on what its character missed."""

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from storyken.server.mcp.serving import create_server
from tests.mcp_client import connected
from tests.promises.material import QUERIES, words

CAST = [{"id": name.lower(), "name": name} for name in ("Mira", "Oren", "Tam")]
PROBES = ("*walks in* Bram, Sela, come here!", "(to Sela) Psst.", '"Who is there?" *Tam comes in.*')
others = st.sampled_from(["Mira", "Tam", "Bram", "Sela", "Oren Vale"])

# Each is what Oren perceives, or does, at one step. `missed` is an absence, which he may know of.
steps = st.one_of(
    st.tuples(st.just("heard"), words),
    st.tuples(st.just("missed"), st.none()),
    st.tuples(st.just("says"), words | st.sampled_from(PROBES)),
)
passages = st.fixed_dictionaries({"speaker": others, "text": words, "present": st.lists(others, max_size=2)})
unnoticed = st.one_of(
    st.fixed_dictionaries({"kind": st.just("note"), "text": words}),
    st.fixed_dictionaries({"kind": st.just("disclose"), "who": st.just("Mira"), "text": words}),
)
secrets = st.fixed_dictionaries(
    {
        "missed": st.lists(passages, min_size=1, max_size=3),
        "unnoticed": st.lists(unnoticed, max_size=2),
        "thought": words,
        "listening": st.sampled_from([[], ["Tam"]]),
        "entries": st.lists(words, max_size=2),
    }
)

ASKED = [
    ("context", {}),
    *(("context", {"about": about, "budget": 300}) for about in (*QUERIES, "*whispers to Sela* silver key")),
    *(("recall", {"query": query, "limit": 3}) for query in QUERIES),
    # What an author could ask, and ids that exist in only one of the two stories.
    *(("context", {name: "e3"}) for name in ("as_of", "replacing")),
    *(("context", {name: "Bram"}) for name in ("character", "speaker")),
    ("say", {"text": "Hello.", "id": "e3"}),
    ("say", {"text": "Hello.", "present": ["Oren", "Bram"]}),
    *((tool, {}) for tool in ("check", "who_knows", "list_events", "story_info", "ledger_claims", "rewind", "undo")),
]


def everything_oren_gets(library, plan):
    story = library.create_story(cast=CAST)

    def add(events):
        for event in events:  # ids count the events, as many clients' do
            story.add({"id": f"e{story.info().events}", **event})

    with connected(create_server(library, story.id, "Oren")) as oren:
        got = [tool.model_dump_json() for tool in oren.tools().values()]
        for (step, text), hidden in plan:
            add(hidden["unnoticed"])
            for entry in hidden["entries"]:
                story.entries.add(text=entry, owner="Mira", known_by="owner")
                story.ledger.claims.add(entry)
            if step == "heard":
                parts = [{"kind": "speech", "text": text}, {"kind": "thought", "text": hidden["thought"]}]
                add([{"speaker": "Mira", "parts": parts, "present": ["Mira", "Oren"], "hearing": hidden["listening"]}])
            elif step == "missed":
                add(hidden["missed"])
            else:
                got.append(oren.result("say", text=text).model_dump_json())
            got.append(oren.result("context").model_dump_json())
        got += [oren.result(tool, **arguments).model_dump_json() for tool, arguments in ASKED]
    return got


@settings(max_examples=25, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(steps, secrets, secrets), min_size=3, max_size=8))
def test_a_bound_connection_gets_the_same_bytes_whatever_its_character_missed(library, plan):
    one, other = ([(step, hidden[which]) for step, *hidden in plan] for which in range(2))
    assert everything_oren_gets(library, one) == everything_oren_gets(library, other)
