from dataclasses import asdict


def test_a_page_is_a_chapter(library):
    manuscript = library.create_example().manuscript
    page = manuscript.page("isbet-out")
    assert ([start.chapter for start in page.contents], page.number) == ([1, 2, 3], 1)
    assert [(each.id, each.speaker) for each in page.passages[:3]] == [("two", None), ("rod", None), ("oil", "Nell")]
    assert [(each.id, each.chapter) for each in manuscript.excerpts(["back", "gone", "inn"])] == [
        ("inn", 1),
        ("back", 3),
    ]


def test_a_story_with_no_chapters_is_cut_into_parts(library):
    story = library.create_story()
    assert story.manuscript.page().contents == []
    story.add([{"id": f"e{n}", "text": "Rain."} for n in range(300)])
    page = story.manuscript.page("e299")
    assert [start.title for start in page.contents] == ["The story, part 1", "The story, part 2"]
    assert len(story.manuscript.page().passages) + len(page.passages) == 300


def test_the_graph_is_the_same_with_and_without_secrets_until_they_are_asked_for(library):
    ledger = library.create_example().ledger
    before = asdict(ledger.graph())
    ledger.claims.add("The captain lives.", id="lives")
    ledger.claims.update("paid", cause="The bank wrote.")
    ledger.relations.add(kind="marks", source="welcome", target="lives")
    ledger.relations.add(kind="remembers", source="Isbet", target="lives")
    ledger.relations.add(kind="true_cause", source="lit", target="dark")
    assert asdict(ledger.graph()) == before
    assert "insured" not in str(before)
    assert "falsified" not in str(before)

    whole = ledger.graph(author_only=True)
    assert {node.id for node in whole.nodes if node.author_only} == {"claim:insured", "claim:lives", "cause:paid"}
    assert sum(edge.author_only for edge in whole.edges) == 5
    ledger.release("lives", "reader")
    assert {"claim:lives", "event:welcome", "character:Isbet"} <= {node.id for node in ledger.graph().nodes}
