"""How characters speak."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from storyken.cli.parameters import AsOf, StoryKey
from storyken.cli.report import Report, Table, glimpse
from storyken.cli.shell import Shell
from storyken.cli.topic import Topic

if TYPE_CHECKING:
    from storyken.story.voice import Fingerprint, Voice

topic = Topic("Voices and rewriting")
_COLUMNS = ("Words", "Length", "Fragments", "Questions", "Contracts", "Pet words")


@topic.command("voices")
def voices(
    shell: Shell,
    story: StoryKey,
    character: Annotated[
        str | None, typer.Argument(metavar="CHARACTER", help="Show this one's voice state by state.")
    ] = None,
    as_of: AsOf = None,
) -> Report:
    """Measure how each character speaks, and show where that drifts."""
    measured = shell.library.story(story).voices
    if character is None:
        everyone = measured.list(as_of=as_of)
        rows = [(voice.character, *_cells(voice.fingerprint)) for voice in everyone]
        return Report(
            {"voices": everyone}, [Table(("Character", *_COLUMNS), rows, "Nobody speaks."), *_drift(everyone)]
        )
    voice = measured.get(character, as_of=as_of)
    rows = [(p.title or p.state or f"from {p.first}", *_cells(p.fingerprint)) for p in voice.periods]
    return Report(
        voice, [Table(("When", *_COLUMNS), [*rows, ("In all", *_cells(voice.fingerprint))]), *_drift([voice])]
    )


def _cells(voice: "Fingerprint") -> list[str]:
    shares = (
        "" if share is None else f"{share:.0%}" for share in (voice.fragments, voice.questions, voice.contractions)
    )
    return [f"{voice.words:,}", f"{voice.sentence_length:g} ± {voice.spread:g}", *shares, ", ".join(voice.pet_words)]


def _drift(everyone: list["Voice"]) -> Iterator[str]:
    for drift in (each for voice in everyone for each in voice.drift):
        yield ""
        yield f"{'Drift' if drift.alarm else 'Change'} from {drift.events[0]} to {drift.events[-1]}. {drift.why}"
        yield f"  {drift.event}: {glimpse(drift.quote)}"
