"""Two NPCs and a few facts to try a mod with. All of it is model-written."""

from dataclasses import dataclass

from storyken.library.engine import Engine
from storyken.library.game.lore import Bios, Facts
from storyken.story.lore import Bio, Fact

_BIOS = [
    {
        "id": "odile",
        "name": "Odile Fenwick",
        "text": "I run the ferry at Tansy Crossing, as my mother did. I am blunt, fair, and never give credit.",
    },
    {
        "id": "corwin",
        "name": "Corwin Tull",
        "text": "I keep bees above Tansy Crossing and sell the candles. I am cheerful, and I cannot resist gossip.",
    },
]
_FACTS = [
    {
        "id": "example-market",
        "title": "Market",
        "text": "The market is in the town square, and sells spices and cloth.",
    },
    {"id": "example-ferry", "title": "Ferry", "text": "The ferry crosses the river at noon and costs two coppers."},
    {
        "id": "example-wolves",
        "title": "Wolves",
        "text": "Wolves have been seen on the north road since the first snow.",
    },
    {"id": "example-strongbox", "npc": "odile", "text": "My strongbox is buried under the third mooring post."},
    {"id": "example-debt", "npc": "corwin", "text": "I owe the miller forty silver, and I have told nobody."},
]


@dataclass(frozen=True)
class ExampleAdded:
    """What was missing, and has now been added."""

    bios: list[Bio]
    facts: list[Fact]


def add_example(engine: Engine) -> ExampleAdded:
    bios = Bios(engine).extend(_BIOS, skip_existing=True)
    return ExampleAdded(list(bios), list(Facts(engine).extend(_FACTS, skip_existing=True)))
