"""Short ways to ask what a viewer is told."""


def heard(story, viewer, **options):
    """The ids of the events in the viewer's history, with "gap" for each stretch that they missed."""
    sections = story.context(viewer, turns=1_000, **options).sections
    items = [item for section in sections if section.name == "recent" for item in section.items]
    return [item.id or item.kind for item in items if item.id or item.kind != "bridge"]


def bridges(story, viewer, **options):
    """The words of each bridge in the viewer's history."""
    sections = story.context(viewer, **{"turns": 1_000} | options).sections
    items = [item for section in sections for item in section.items if item.kind == "bridge"]
    return [item.text.removeprefix("<bridge>").removesuffix("</bridge>") for item in items]


def who_is_told(story, words, message=None):
    """Every viewer whose context holds these words."""
    viewers = [*story.info().cast, "@reader", "@narrator", "@author"]
    return {viewer for viewer in viewers if words in story.context(viewer, message).text}


def ids(story, **options):
    return [event.id for event in story.events(**options)]


def line(speaker, present=None, *, text="Well then.", id=None):
    return {"id": id, "speaker": speaker, "text": text, "present": present}
