from tests.scripted import memory


def test_an_edited_memory_lies_dormant_without_a_passage_that_it_drew_on(minded, model):
    story = minded.create_story(cast=["Mira", "Oren"])
    both = ["Mira", "Oren"]
    story.add({"id": "a", "speaker": "Mira", "text": "Come in out of the rain.", "present": both})
    story.add({"id": "b", "speaker": "Mira", "text": "The password is swordfish.", "present": both})
    model.answers["learn"] = {"memories": [memory("Come in out of the rain", "She let me in, and said swordfish.")]}
    story.minds.learn("Oren")
    story.memories.update(story.memories.list("Oren")[0].id, importance=5)

    story.revise("b", present=["Mira"])
    assert "swordfish" not in story.context("Oren", "What did she say?").text
    story.undo()
    assert [(held.origin, held.status) for held in story.memories.list("Oren")] == [("edited", "active")]
