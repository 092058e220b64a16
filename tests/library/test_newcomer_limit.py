import pytest

import storyken


def test_a_flood_of_unknown_speakers_is_refused_whole(library):
    story = library.create_story(cast=["Mira"])
    with pytest.raises(storyken.TooLargeError, match="speakers"):
        story.add([{"speaker": f"Visitor {n}", "text": "Hello."} for n in range(1001)])
    assert story.events() == []
