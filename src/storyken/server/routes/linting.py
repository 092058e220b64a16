"""A whole story's continuity."""

from storyken.library.linting import Lint
from storyken.library.story import Story
from storyken.server.routing import STORY, Topic

topic = Topic("Continuity")


@topic.route("GET", f"{STORY}/lint")
def lint_story(story: Story) -> Lint:
    """Check a whole story's continuity

    Finds changed attributes, the dead who speak, knowledge too early, anachronisms, faults of the ledger and voices
    that drift. It asks no chat model. The reply is for the author alone.
    """
    return story.lint()
