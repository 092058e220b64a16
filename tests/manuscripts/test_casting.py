from tests.manuscripts.books import TEXT, find, imported

HOUSE = """
Sir Edwin Thorne came down from Leeds aboard the Marigold. He had read The Silver Key twice on the way to Thorne Hall.

'Is the fire lit?' asked Sir Edwin. He pulled off his gloves.

'It's lit, Sir Edwin,' said Mr. Pike.

Mrs. Pike nodded. She had lived in Leeds herself, and the Marigold had brought her too.

'We don't see many from Leeds at Thorne Hall,' said Mrs. Pike.

'No,' said Pike. He took the bags.

Smiling, Ada came in with the tea. She set it down.

'Hey, thank you, Ada,' said Sir Edwin. 'Hey, I will take sugar, if you will.'

Will grinned. He passed the bowl. Will nodded at the clock.
"""
TOLD = """
I found Maud Ferris in the boathouse. She was mending a net, and Tom was holding the lamp.

"Where were you last night, Nell?" said Maud.

"At home," I said. I knew that the key was in the well. It had been there since Easter.

"You look pale, Nell," said Tom. He lowered the lamp.

I shook my head, and I wondered whether Tom had seen me on the bridge.

I left the boathouse and walked up to the churchyard.

The sexton had left a red spade by the gate.
"""


def cast(result):
    return {c.name: (set(c.aliases), c.pronouns) for c in result.manuscript.characters}


def test_people_are_proposed_with_aliases_and_pronouns_and_things_are_not(library):
    story, result = imported(library, HOUSE)
    assert cast(result) == {
        "Sir Edwin Thorne": ({"Sir Edwin"}, "he/him"),
        "Mr. Pike": ({"Pike"}, "he/him"),
        "Mrs. Pike": (set(), "she/her"),
        "Will": (set(), "he/him"),
        "Ada": (set(), "she/her"),
    }
    assert result.manuscript.narrator is None
    assert story.manuscript.chapters() == []
    assert "Mrs. Pike speaks." in find(story, "see many").reasons


def test_a_character_knows_only_the_chapters_that_they_are_in(library):
    story, _ = imported(library)
    assert "under the font" in story.context("Bram").text
    assert "under the font" not in story.context("Oren").text


def test_the_authors_cast_takes_the_place_of_the_proposal(library):
    _, result = imported(library, cast="Mira Vale=the miller, Oren")
    assert cast(result) == {"Mira Vale": ({"the miller"}, None), "Oren": (set(), None)}


def test_a_corrected_cast_places_people_once_the_book_is_read_again(library):
    story, _ = imported(library, cast=["Mira Vale", "Oren"])
    story.characters.add("Bram")
    assert "Bram" not in find(story, "Nobody will").present
    story.manuscript.reread()
    assert "Bram" in find(story, "Nobody will").present
    again = story.manuscript.reread()
    assert again.revision == again.previous


def test_the_narrator_is_whom_others_address_and_speaks_as_i(library):
    story, result = imported(library, TOLD)
    assert result.manuscript.narrator == "Nell"
    assert "Nell speaks." in find(story, "At home").reasons
    assert all("Nell" in event.present for event in story.events())


def test_a_narrators_mind_and_errands_are_their_own(library):
    story, _ = imported(library, TOLD)
    own, other = story.context("Nell").text, story.context("Tom").text
    for secret in ("in the well", "since Easter", "on the bridge", "red spade"):
        assert secret in own
        assert secret not in other
    assert "At home" in other
    assert "shook my head" in other


def test_a_narrator_whom_nobody_names_is_asked_for_and_can_be_given(library):
    nameless = TOLD.replace(", Nell", "")
    story, result = imported(library, nameless)
    assert any("Name the narrator" in warning for warning in result.warnings)
    assert "in the well" not in story.context("Tom").text
    story.manuscript.reread(narrator="The Cook")
    assert "in the well" in story.context("The Cook").text
    assert imported(library, nameless, narrator="Nell")[1].manuscript.narrator == "Nell"


def test_a_sentence_in_italics_stays_a_thought(library):
    story, _ = imported(library, TEXT + "\nBram smiled. *I will sell it by Sunday.* He *did* mean it.\n", "book.md")
    assert story.events()[-1].text == "Bram smiled. *I will sell it by Sunday.* He did mean it."
    assert "by Sunday" in story.context("Bram").text
    assert "by Sunday" not in story.context("Mira").text
