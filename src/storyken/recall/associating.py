"""One memory brings up another about the same people."""

from collections.abc import Sequence

from storyken.models.embedder import Vectors
from storyken.recall.corpus import Corpus
from storyken.recall.held import name_words

_BEST = 3


def about_the_same_people(corpus: Corpus, found: Sequence[int], rough: Vectors, count: int) -> list[int]:
    """Memories that are not yet found, and are about those whom the best hits are about. The likeliest are first."""
    memories, names = corpus.mind.memories, set[int]()
    for passage in found[:_BEST]:
        if passage < corpus.first:
            names.update(*map(name_words, memories.searched[passage].memory.about))
        else:
            speaker = corpus.viewpoint.voices.get(corpus.voice.item(passage))
            names.update(corpus.index.term_list(corpus.text.item(passage)), name_words(speaker.name if speaker else ""))
    names -= name_words(corpus.viewpoint.viewer.name)
    related = {at for name in names & memories.about.keys() for at in memories.about[name]}.difference(found)
    likelihood = rough[: corpus.first].clip(min=-1).tolist()
    return sorted(related, key=lambda at: (-likelihood[at], -at))[:count]
