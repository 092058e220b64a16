"""`story.window` and its route."""

import pytest

import storyken


@pytest.fixture
def example(library):
    return library.create_example()


def rows(story, viewer=None):
    return {row.event.id: row for row in story.window(viewer, 200).rows}


def missed(row):
    return [span.text.strip() for span in row.spans if span.missed]


def test_a_window_is_the_latest_events_or_those_by_one(library):
    story = library.create_story(cast=["Mira"])
    assert story.window("Mira").rows == []
    story.add([{"id": str(n), "speaker": "Mira", "text": f"Line {n}."} for n in range(10)])

    def ids(**where):
        return "".join(row.event.id for row in story.window(limit=3, **where).rows)

    assert [ids(), ids(before="2"), ids(before="0"), ids(after="2"), ids(after="9")] == ["789", "01", "", "345", ""]
    assert [ids(around=at) for at in "059"] == ["012", "456", "789"]
    assert [ids(start=0), ids(start=50)] == ["012", "789"]
    with pytest.raises(storyken.InvalidInputError, match="at most one"):
        ids(before="2", start=0)


def test_what_is_not_marked_as_missed_is_the_viewers_view(example):
    example.add({"speaker": "Nell", "text": '*lifts the 🔔* "Listen." *rings it*', "hearing": ["Isbet"], "id": "door"})
    for name in example.info().cast:
        for row in rows(example, name).values():
            assert "".join(span.text for span in row.spans) == row.event.text
            if row.event.kind in ("line", "narration"):
                view = next((v.text for v in example.views.of(row.event.id) if v.character == name), "")
                assert all(
                    (span.text.strip(' "') in view) != span.missed for span in row.spans if span.text.strip(' "')
                )
    corvin, isbet = rows(example, "Corvin"), rows(example, "Isbet")
    assert [corvin[at].reach for at in ("asked", "whisper", "confession")] == ["whole", "part", "away"]
    assert "fog bell" in missed(corvin["whisper"])[0]
    assert missed(isbet["whisper"]) == []
    assert (isbet["door"].reach, missed(isbet["door"])) == ("heard", ["*lifts the 🔔*", "*rings it*"])
    assert missed(corvin["tavish-in"])
    assert not missed(rows(example, "Tavish")["tavish-in"])


def test_it_says_why_a_whole_event_was_missed(example):
    example.add(
        [
            {"id": "nap", "speaker": "Nell", "text": "He snores.", "asleep": ["Corvin"]},
            {"id": "lose", "kind": "forget", "who": "Corvin", "events": ["asked"]},
        ]
    )
    example.views.write("burned", "Corvin", "")
    example.views.write("inn", "Corvin", "A fire.")
    example.views.write("nervous", "Corvin", "Tea.")
    example.revise("nervous", "Coffee, miss?")
    corvin = rows(example, "Corvin")
    reaches = [corvin[at].reach for at in ("nap", "lose", "asked", "burned", "nervous")]
    assert reaches == ["asleep", "offstage", "barred", "private", "unwritten"]
    assert (corvin["inn"].view.text, corvin["inn"].view.by) == ("A fire.", "hand")
    assert [view.state for view in rows(example)["nervous"].unfinished] == ["out_of_date"]
    assert (example.window().unfinished, example.window().first_unfinished) == (1, "nervous")


def test_comings_and_goings_are_listed_with_or_without_markers(example):
    example.add({"id": "goes", "text": "Corvin leaves the room."})
    example.add({"id": "alone", "speaker": "Nell", "text": "Good."})
    example.add({"id": "comes", "text": "Corvin comes back in."})
    found = rows(example)
    [back] = found["tavish-in"].arrivals
    assert (back.character, back.seconds, back.company) == ("Tavish", 2 * 86_400, ["Corvin", "Nell"])
    assert back.note.startswith("You are soaked")
    assert [(a.character, a.note, a.takes_note) for at in ("three", "comes") for a in found[at].arrivals] == [
        ("Corvin", None, False),
        ("Corvin", None, True),
    ]
    assert [at for at in found if found[at].exits] == [
        "corvin-out",
        "isbet-out",
        "tavish-out",
        "isbet-out-again",
        "goes",
    ]
    for at, row in found.items():
        assert example.window(limit=1, around=at).rows == [row]


def test_a_crowd_is_counted(library):
    guards = [f"Guard {number}" for number in range(20)]
    story = library.create_story(cast=["Mira", *guards])
    story.add([{"speaker": "Mira", "text": "Help!", "present": []}, {"kind": "enter", "who": guards}])
    assert [(row.crowd, row.arrivals) for row in story.window().rows] == [(0, []), (20, [])]
    assert (story.window(limit=0).rows, story.window(limit=0).events) == ([], 2)


def test_a_synced_chat_says_which_text_is_the_clients(library):
    library.sync_chat("chat", [{"speaker": "Mira", "text": "Hello."}], "Mira", cast=["Mira"], player="Ash")
    story = library.story("chat")
    earlier = story.window()
    story.add({"text": "Rain falls."})
    now = story.window()
    assert (now.source, [row.synced for row in now.rows][-2:]) == ("chat", [True, False])
    assert earlier.version != now.version == story.window().version


def test_the_route_takes_a_viewer_and_a_place(call, client, story):
    window = call("GET", f"{story}/window?viewer=oren&after=a&limit=1")
    assert (window["viewer"], window["events"], [row["reach"] for row in window["rows"]]) == ("Oren", 3, ["away"])
    assert client.get(f"{story}/window?limit=201").is_client_error
    assert client.get(f"{story}/window?viewer=Zed").status_code == 404
