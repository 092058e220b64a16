"""Short ways to tell a story."""

import random

CAST = ["Mira", "Oren", "Tam"]
_WORDS = (
    "the the the a a of and and to in was had with that for at by river lantern ledger chapel harbour morning stone "
    "road bread letter horse window coat market winter bridge walked carried opened waited counted mended watched "
    "quiet old cold narrow bright heavy slowly again never before"
)


def line(speaker, text, present=CAST, **fields):
    return {"speaker": speaker, "text": text, "present": list(present), **fields}


def chatter(count, start=0, words=8, present=CAST):
    """Lines that are all different, with the ids `c0`, `c1` and so on."""

    def text(number):
        chosen = random.Random(number).choices(_WORDS.split(), k=words)
        return " ".join([f"Item {number}.", *(" ".join(chosen[at : at + 12]) + "." for at in range(0, words, 12))])

    return [line(present[n % len(present)], text(n), present, id=f"c{n}") for n in range(start, start + count)]


def told(library, *events, cast=CAST, **options):
    story = library.create_story(cast=cast, **options)
    story.add(list(events))
    return story


def bodies(story, name="Mira"):
    return [memory.body for memory in story.memories.list(name)]


def section(context, name):
    return "\n".join(item.text for part in context.sections if part.name == name for item in part.items)
