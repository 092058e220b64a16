"""Tells the demo's story to a throwaway library, and keeps what the engine answers."""

import tempfile
import tomllib
from dataclasses import dataclass
from importlib import resources

import storyken
from storyken import Context, Moved, Recall, StoryEvent
from storyken.library.checking import Audit

_HITS = 2


@dataclass(frozen=True, slots=True)
class Answer:
    """What the question brings to one character's mind."""

    context: Context
    recall: Recall


@dataclass(frozen=True, slots=True)
class Played:
    """`secret` lists the events that the witness was present for and the absentee was not."""

    title: str
    events: list[StoryEvent]
    secret: list[str]
    question: str
    witness: Answer
    absentee: Answer
    draft: str
    audit: Audit
    rewound_to: StoryEvent
    rewind: Moved
    witness_after: Answer


def play() -> Played:
    script = tomllib.loads(resources.files("storyken.cli.demo").joinpath("story.toml").read_text(encoding="utf-8"))
    demo = script["demo"]
    with (
        tempfile.TemporaryDirectory(prefix="storyken-demo-") as folder,
        # STORYKEN_DATABASE_URL would otherwise win over the folder, and the user's chat model would be called.
        storyken.open(folder, database_url=f"sqlite:///{folder}/demo.db", background=False, effort="off") as library,
    ):
        story = library.create_story(**script["story"])
        events = story.add(script["events"]).events

        def ask(name: str) -> Answer:
            context = story.context(name, demo["question"], turns=demo["turns"], moments=demo["moments"])
            return Answer(context, story.recall(name, demo["question"], _HITS))

        witness, absentee = ask(demo["witness"]), ask(demo["absentee"])
        audit = story.check(demo["draft"], demo["absentee"], judge=False)
        rewind = story.rewind(demo["rewind_to"])
        return Played(
            title=story.info().title,
            events=events,
            secret=[e.id for e in events if demo["witness"] in e.present and demo["absentee"] not in e.present],
            question=demo["question"],
            witness=witness,
            absentee=absentee,
            draft=demo["draft"],
            audit=audit,
            rewound_to=story.event(demo["rewind_to"]),
            rewind=rewind,
            witness_after=ask(demo["witness"]),
        )
