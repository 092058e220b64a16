"""As of an event, names mean what they would after a rewind to it."""

import pytest

import storyken
from tests.viewpoints import heard, line


@pytest.fixture
def story(library):
    story = library.create_story(cast=["Luc Moreau", "Oren"])
    story.add([line("BRAM", ["Luc"], id="early")])
    story.add([line("Luc Besson"), line("Bram"), line("Reader")])
    return story


@pytest.mark.parametrize("viewer", ["Luc", "Bram", "reader"])
def test_later_newcomers_do_not_change_whom_a_name_means(story, viewer):
    assert story.context(viewer, as_of="early") == story.fork("early").context(viewer)
    assert heard(story, viewer, as_of="early") == ["early"]


def test_someone_who_has_not_yet_appeared_is_not_in_the_cast(story):
    with pytest.raises(storyken.NotFoundError):
        story.recall("Luc Besson", "well", as_of="early")
