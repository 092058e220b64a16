"""Fits the ranking weights on labelled recall cases, and reports cross-validated recall.

    uv run python benchmarks/fit_ranking.py CASES [--write]

CASES is a folder with recall-chat.json.gz and recall-tales.json.gz. The model is linear, and is fitted by
maximising the likelihood of the evidence among each query's candidates.
"""

import argparse
import gzip
import json
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

import storyken
from storyken.library.engine import configured_embedder
from storyken.library.settings import Settings
from storyken.recall import ranking, signals
from storyken.recall.query import ask

CITED = {"recall-chat": 10, "recall-tales": 3}
# No sign of a match may count against a passage, and the one that holds the words must beat its neighbours.
# Without these bounds the fit suits these questions a little better, and short or quoted queries much worse.
LEAST = {"words": 2.5, "match": 5.0, "asks": -5, "length": -5}
FOLDS = 5
FIRST_POOL = 200


class Probe(NamedTuple):
    task: str
    fold: int
    corpus: object
    query: object
    survey: signals.Survey
    evidence: np.ndarray  # each passage's share of the evidence


class SentencesOnly:
    """The default model as an embeddings server would give it: with no vectors for words."""

    def __init__(self, embedder):
        self.embedder, self.name = embedder, "sentences"

    def embed(self, texts):
        return [storyken.Embedding(embedding.parts) for embedding in self.embedder.embed(texts)]


def probes(library, folder):
    engine = library._engine
    encoder = engine.encoders.run(lambda encoder, _: encoder)
    for task in CITED:
        cases = json.loads(gzip.decompress((folder / f"{task}.json.gz").read_bytes()))
        for number, case in enumerate(cases):
            story = library.create_story(cast=case["cast"])
            story.add(case["events"])
            for probe in case["probes"]:
                with engine.reading(story.id) as live:
                    corpus = live.lenses.corpus(live.lenses.lens(live.cast.viewer(probe["character"]), None), encoder)
                    wanted = [live.timeline.position(e) for e in set(probe["evidence"]) if e in live.timeline.by_id]
                evidence = np.isin(corpus.views, wanted) / len(set(probe["evidence"]))  # every event here is seen
                # No story, or no tale of the one long story, is in two folds.
                fold = (number if len(cases) > 1 else corpus.scene[evidence.argmax()]) % FOLDS
                query = ask(probe["query"], encoder)
                yield Probe(task, fold, corpus, query, signals.survey(corpus, query), evidence)


def fit(features, evidence):
    """The best weights that keep to LEAST."""
    names = (signals.BROAD + signals.CLOSE)[: features.shape[2]]
    least = np.array([LEAST.get(name, 0) for name in names], float)
    free, weights = np.ones(len(names), bool), least.copy()
    while True:
        weights[free] = newton(features[:, :, free], evidence, features[:, :, ~free] @ least[~free])
        if not (low := weights < least).any():
            return weights
        free[low], weights[low] = False, least[low]


def newton(features, evidence, fixed):
    """Newton's method on queries x candidates x signals, with a light pull towards zero."""
    features = features - features.mean(axis=1, keepdims=True)
    scale = features.std(axis=(0, 1)) + 1e-6
    features = features / scale
    flat, total = features.reshape(-1, len(scale)), evidence.sum(axis=1, keepdims=True)
    weights, pull = np.zeros(len(scale)), 5.0
    for _ in range(14):
        scores = features @ weights + fixed
        chance = np.exp(scores - scores.max(axis=1, keepdims=True))
        chance /= chance.sum(axis=1, keepdims=True)
        mean = np.einsum("qc,qcs->qs", chance, features)
        slope = (chance * total - evidence).ravel() @ flat + pull * weights
        curve = (flat * (chance * total).reshape(-1, 1)).T @ flat - (mean * total).T @ mean
        step = np.linalg.solve(curve + pull * np.eye(len(scale)), slope)
        weights -= step / max(1, 3 * np.linalg.norm(step))  # a full early step overshoots
    return weights / scale


def fit_method(found):
    start = np.array([{"words": 1, "meaning": 2, "heading": 0.3}.get(name, 0.1) for name in signals.BROAD])
    pools = [ranking.best(start @ p.survey.signals, FIRST_POOL) for p in found]
    features = np.array([p.survey.signals[:, pool].T for p, pool in zip(found, pools, strict=True)])
    broad = fit(features, np.array([p.evidence[pool] for p, pool in zip(found, pools, strict=True)]))

    pools = [ranking.best(broad @ p.survey.signals, ranking.CANDIDATES) for p in found]
    pairs = list(zip(found, pools, strict=True))
    features = np.array([signals.examine(p.corpus, p.query, p.survey, pool).T for p, pool in pairs])
    evidence = np.array([p.evidence[pool] for p, pool in pairs])

    folds, tasks = np.array([p.fold for p in found]), np.array([p.task for p in found])
    scores = np.zeros(evidence.shape)
    for fold in range(FOLDS):
        scores[folds == fold] = features[folds == fold] @ fit(features[folds != fold], evidence[folds != fold])
    ranked = np.take_along_axis(evidence, np.argsort(-scores, axis=1), axis=1)
    cuts = [(task, k) for task, cited in CITED.items() for k in (cited, 1)]
    figures = ", ".join(f"{task}@{k} {ranked[tasks == task, :k].sum(axis=1).mean():.3f}" for task, k in cuts)

    def named(names, weights):
        return dict(zip(names, weights.round(2).tolist(), strict=True))

    close = named(signals.BROAD + signals.CLOSE, fit(features, evidence))
    return {"broad": named(signals.BROAD, broad), "close": close}, figures


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the package's weights.json")
    arguments = parser.parse_args()
    model, fitted = configured_embedder(Settings()), {}
    for method, embedder in {
        "word vectors": model,
        "sentence vectors": SentencesOnly(model),
        "keywords": "none",
    }.items():
        with tempfile.TemporaryDirectory() as folder, storyken.open(folder, embedder=embedder) as library:
            fitted[method], figures = fit_method(list(probes(library, arguments.cases)))
        print(f"{method}, cross-validated: {figures}", flush=True)
    if arguments.write:
        Path(ranking.__file__).with_name("weights.json").write_text(json.dumps(fitted, indent=2) + "\n")


if __name__ == "__main__":
    main()
