import storyken


def test_sizes_match_the_stories_after_every_kind_of_change_and_the_last_changed_is_first(library):
    story = library.create_story("The Ferry", cast=["Mira"])
    story.add([{"id": f"e{n}", "speaker": "Mira", "text": f"Line {n}."} for n in range(9)])
    story.add([{"speaker": "Mira", "text": "One more."}])
    fork = story.fork(title="The Other Ferry")
    library.create_story("Empty")
    library.game.event("slot", "combat_started", "Rain.", npc={"id": "smith", "name": "Brenna"})
    story.revise("e1", "Changed.")
    story.retract("e2")
    story.undo()
    story.purge("e3")
    story.rewind("e6")
    listed = library.shelf().items
    assert {s.id: s.events for s in listed} == {s.id: library.story(s.id).info().events for s in library.stories()}
    assert [s.changed for s in listed] == sorted((s.changed for s in listed), reverse=True)
    assert [(s.id, s.source) for s in library.shelf("ferry OTHER", kind="fork").items] == [(fork.id, "The Ferry")]
    assert [s.title for s in library.shelf(kind="save").items] == ["slot"]
    with storyken.open(library.settings.folder, embedder="none") as fresh:
        assert (fresh.shelf(limit=3).next, fresh.shelf(limit=3).total) == (3, 4)
