"""The evidence that a clause gives a secret away."""

import math

import numpy as np
from numpy.typing import ArrayLike

from storyken.audit.leaking.echoes import SAME_WORD, Echo
from storyken.audit.leaking.salience import BUSINESS, NAME, salience
from storyken.audit.leaking.sources import Sources
from storyken.models.embedder import Vectors
from storyken.recall import words

# Whether each speaks for a leak or against one. A "gain" is what the secret matches and no known text does, and an
# "edge" is the same against the one closest known text. "Of all" takes the closest secrets, or known texts, together.
# "News" is the edge again, but a word that the known text has counts as known in any sense.
SIGNALS = {
    "cover": 1,
    "mass": 1,
    "second_best": 1,
    "best_gain": 1,
    "edge": 1,
    "news": 1,
    "news_share": 1,
    "gain_share_of_all": 1,
    "gain_of_all": 1,
    "unheard": 1,
    "unheard_of_all": 1,
    "proper": 1,
    "proper_of_all": 1,
    "phrase_share": 1,
    "phrases": 1,
    "word_for_word": 1,
    "secret_told": 1,
    "meaning": 1,
    "meaning_edge": 1,
    "names_owner": 1,
    "names_any_owner": 1,
    "to_you": 1,
    "of_self": -1,
    "asks": -1,
    "known_meaning": -1,
    "known_gain": -1,
    "known_cover": -1,
    "known_cover_of_all": -1,
    "unmatched": -1,
    "untold": -1,
    "only_a_clause": -1,
    "slight": -1,
    "secrets": -1,  # the more there are, the more match by chance
}
_SLIGHT = 0.65  # less than one rare word, or two everyday ones


def signals(sources: Sources, echo: Echo) -> Vectors:
    """For each span of the sentence, each secret and each of SIGNALS."""
    sentence, matched, size = echo.sentence, echo.in_secrets, len(echo.weight)
    found = np.empty((len(SIGNALS), len(sentence.spans), len(echo.secrets)), np.float32)
    if not found.size:
        return found.transpose(1, 2, 0)
    edges, order = np.array(sentence.spans), np.arange(size)
    within = (edges[:, :1] <= order) & (order < edges[:, 1:2])
    weights = within * echo.weight
    total, mass, covers = weights.sum(axis=1, keepdims=True), weights @ matched.T, weights @ echo.in_known.T
    known = echo.in_known.max(axis=0)
    gain = np.maximum(matched - np.maximum(known, echo.is_name), 0)
    gained = weights @ gain.max(axis=0)[:, None]
    closest = np.maximum(echo.in_known, echo.is_name)[covers.argmax(axis=1)]
    telling = within * echo.tells * (echo.tells > BUSINESS)
    lacking = np.where(echo.in_known >= SAME_WORD, 0, np.maximum(matched[:, None] - echo.in_known, 0))
    shared, news = telling @ matched.T, (lacking @ telling.T).min(axis=1).T

    unheard = np.logical_or.reduceat(echo.same, echo.firsts) & echo.unheard[:size] & ~echo.is_name
    any_unheard, proper = unheard.any(axis=0, keepdims=True).T, weights * sentence.proper
    following = np.zeros((len(echo.words), size - 1), bool)
    following[:-1] = echo.same[:-1, :-1] & echo.same[1:, 1:]
    paired = np.logical_or.reduceat(following, echo.firsts)
    pairs = within[:, :-1] & within[:, 1:]
    pair_weights = pairs * np.minimum(echo.weight[:-1], echo.weight[1:])
    phrased = pair_weights @ (paired & echo.unheard[size:]).T

    # The other way round: how much of each secret the span tells.
    worth = salience(echo.words, sources.name_terms, NAME) * (echo.words != words.END)
    reached = np.array([echo.alike[:, first:last].max(axis=1) for first, last, _, _ in sentence.spans])
    told, whole = np.add.reduceat(reached * worth, echo.firsts, axis=1), np.add.reduceat(worth, echo.firsts)

    values: dict[str, ArrayLike] = {
        "cover": mass / total,
        "mass": np.log1p(mass),
        "second_best": np.sort(weights[:, None] * matched)[:, :, -2] if size > 1 else 0,
        "best_gain": (weights[:, None] * gain).max(axis=2),
        "edge": np.log1p((np.maximum(matched - closest[:, None], 0) * weights[:, None]).sum(axis=2)),
        "news": np.minimum(news, 2),
        "news_share": news / (shared + 0.01),
        "gain_share_of_all": gained / total,
        "gain_of_all": np.log1p(gained),
        "unheard": np.log1p(weights @ unheard.T),
        "unheard_of_all": np.log1p(weights @ any_unheard),
        "proper": np.log1p(proper @ unheard.T),
        "proper_of_all": np.log1p(proper @ any_unheard),
        "phrase_share": phrased / (pair_weights.sum(axis=1, keepdims=True) + 0.5),
        "phrases": np.log1p(phrased),
        "word_for_word": ~(pairs @ ~paired.T) * np.log1p(phrased),
        "secret_told": told / (whole + 0.2),
        "meaning": echo.meaning,
        "meaning_edge": echo.meaning - echo.known_meaning,
        "names_owner": within @ echo.owned.T,
        "names_any_owner": within @ echo.owned.any(axis=0, keepdims=True).T,
        "to_you": sentence.to_you,
        "of_self": sentence.of_self,
        "asks": sentence.asks,
        "known_meaning": echo.known_meaning,
        "known_gain": np.log1p(weights @ np.maximum(known - matched, 0).T),
        "known_cover": covers.max(axis=1, keepdims=True) / total,
        "known_cover_of_all": weights @ known[:, None] / total,
        "unmatched": np.log1p(np.maximum(total - mass, 0)),
        "untold": np.log1p(np.maximum(whole - told, 0)),
        "only_a_clause": 1 - total / total[0],
        "slight": shared < _SLIGHT,
        "secrets": math.log(len(sources.hidden) + 10) / 5,
    }
    for number, name in enumerate(SIGNALS):
        found[number] = values[name]
    return found.transpose(1, 2, 0)
