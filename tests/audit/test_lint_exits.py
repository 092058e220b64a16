BOOK = """# Chapter 1

Mira Vale stood at the window of the mill.

"He is late," said Mira.

"He is always late," Oren said.

Captain Hale came in out of the rain. "The bridge is down," said Hale.

Oren left the room to see to the horses.

"I buried the silver crown beneath the old walnut tree," Mira told Hale.

"Tell nobody," said Hale.

# Chapter 2

Mira and Oren walked home. "It is bitter," said Oren.

"Yes," said Mira.

"You buried the silver crown beneath the walnut tree," said Oren.
"""


def test_it_is_the_one_who_left_the_room_who_knows_too_much(library):
    story = library.story(library.import_data(BOOK.encode(), name="book.md").story)
    assert [(finding.type, finding.character) for finding in story.lint().findings] == [("leak", "Oren")]
