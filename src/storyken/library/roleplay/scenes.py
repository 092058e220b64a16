"""A Talemate scene, put into a story that may hold an earlier save of it."""

from collections.abc import Iterable

from storyken.formats.talemate.reading import Scene
from storyken.formats.talemate.setting import PREFIX
from storyken.library import editing, layering
from storyken.library.draft import Draft
from storyken.library.roleplay import merging
from storyken.library.roleplay.chats import OLDER
from storyken.story.events import PASSAGES, Event
from storyken.story.sent import NewEvent


def tell(draft: Draft, scene: Scene) -> tuple[int, list[str]]:
    """Returns how many events were added, and the warnings."""
    live = draft.live
    held = [(at, event) for at, event in enumerate(live.timeline.events) if event.id.startswith(PREFIX)]
    if _length(scene.events) < _length(event for _, event in held):
        return 0, [OLDER]
    current = {entry.id for entry in scene.entries}
    gone = [e for e in live.cast.setting.entries.values() if e.id.startswith(PREFIX) and e.id not in current]
    warnings = merging.into_story(draft, merging.Merge([*scene.characters, *scene.entries], gone, []))
    if scene.player and not live.options.player:
        layering.configure(draft, {"player": scene.player})
        draft.save()

    pairs = enumerate(zip(held, scene.events, strict=False))
    same = next((n for n, ((_, old), new) in pairs if old.id != new.id), min(len(held), len(scene.events)))
    start = held[same][0] if same < len(held) else len(live.timeline)
    # What was added here stays, after what the file has in place of the rest.
    own = [event for event in live.timeline.events[start:] if not event.id.startswith(PREFIX)]
    draft.put_events(start, len(live.timeline), own)
    draft.save()
    warnings += editing.insert(draft, start, scene.events[same:]).warnings
    before = {event.id for _, event in held}
    return sum(event.id not in before for event in scene.events), warnings


def _length(events: Iterable[Event | NewEvent]) -> int:
    return sum(event.kind in (*PASSAGES, "note") for event in events)
