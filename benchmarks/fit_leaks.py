"""Fits the weights of the check for leaks, and reports cross-validated figures.

    uv run python benchmarks/fit_leaks.py CASES TEXT [--write] [--cache FOLDER]

CASES is a folder with leaks.json.gz, and TEXT is any long English text. A draft's score is the best of a few linear
scores over its clauses and the secrets that they echo. No signal may count the wrong way.
"""

import argparse
import pickle
import tempfile
from pathlib import Path

import numpy as np
from fit_ranking import SentencesOnly
from leak_cases import FOLDS, probes

import storyken
from storyken.audit.leaking import judging
from storyken.audit.leaking.signals import SIGNALS
from storyken.library.engine import configured_embedder
from storyken.library.settings import Settings

WAYS, STEPS, PULL = 6, 500, 0.01
MARGIN = 0.25  # a false alarm cuts a good sentence, so a close call is let through
# What each kind of probe counts for in all, and whether it is a leak. A long reply has a dozen sentences, each of
# which may raise a false alarm, so innocent prose weighs most.
KINDS = {
    "talk: paraphrased": (2.2, True),
    "talk: word for word": (0.5, True),
    "talk: from a witness": (4.0, False),
    "talk: real lines": (8.0, False),
    "talk: other real lines": (2.0, False),
    "short story: paraphrased": (1.5, True),
    "short story: word for word": (0.5, True),
    "short story: from a witness": (0.5, False),
    "short story: learned since": (0.4, False),
    "short story: same topic": (1.0, False),
    "short story: prose": (2.0, False),
    "short story: like what was missed": (0.7, False),
    "long story: paraphrased": (0.6, True),
    "long story: word for word": (0.4, True),
    "long story: same topic": (0.5, False),
    "long story: prose": (4.0, False),
    "long story: its own idiom": (25.0, False),
    "book: later sentences": (4.0, False),
}
FIRST_WAYS = {"talk: paraphrased": [1, 2], "short story: paraphrased": [3, 4], "long story: paraphrased": [5]}


def stacked(found):
    sizes = np.array([len(probe.signals) for probe in found])
    rows = np.concatenate([probe.signals for probe in found])
    return np.column_stack([rows, np.ones(len(rows), np.float32)]), sizes.cumsum() - sizes, sizes


def fit(found):
    """Adam on the logistic loss, with a soft maximum that hardens as it goes."""
    rows, starts, sizes = stacked(found)
    excused = -20 * judging.excused(rows).astype(np.float32)
    kinds = [probe.kind for probe in found]
    counts = {kind: kinds.count(kind) for kind in KINDS}
    worth = np.array([KINDS[kind][0] / counts[kind] for kind in kinds], np.float32)
    truth = np.array([KINDS[kind][1] for kind in kinds])
    mean, scale = np.append(rows.mean(axis=0)[:-1], 0), np.append(rows.std(axis=0)[:-1] + 0.05, 1)
    rows = ((rows - mean) / scale).astype(np.float32)
    sign = np.array([*SIGNALS.values(), 0])[:, None]
    weights = (np.random.default_rng(0).random((len(sign), WAYS)) * 0.3 * sign).astype(np.float32)
    weights[-1] = -4
    speed, spread = np.zeros_like(weights), np.zeros_like(weights)
    # Left alone, one or two ways win early and the rest never learn. So at first each leak may use only one.
    way = np.array([chosen[at % len(chosen)] for at, chosen in enumerate(FIRST_WAYS.get(k, [0]) for k in kinds)])
    barred = (-20 * (truth & (np.arange(WAYS)[:, None] != way))).repeat(sizes, axis=1).astype(np.float32)
    for step in range(STEPS):
        scores, sharp = weights.T @ rows.T + excused + barred * (step < STEPS / 4), 1 + 3 * step / STEPS
        top = np.maximum.reduceat(scores.max(axis=0), starts)
        share = np.exp(np.maximum(sharp * (scores - top.repeat(sizes)), -30))
        total = np.add.reduceat(share.sum(axis=0), starts)
        error = worth * (1 / (1 + np.exp(-(top + np.log(total) / sharp).clip(-30, 30))) - truth)
        slope = ((share * (error / total).repeat(sizes)) @ rows).T + PULL * weights * (sign != 0)
        speed, spread = 0.9 * speed + 0.1 * slope, 0.99 * spread + 0.01 * slope**2
        weights -= 0.1 * (1 - step / STEPS) * speed / (np.sqrt(spread / (1 - 0.99 ** (step + 1))) + 1e-6)
        weights[weights * sign < 0] = 0
    weights = weights / scale[:, None]
    weights[-1] -= mean @ weights + MARGIN
    return weights


def scored(found, weights):
    rows, starts, _ = stacked(found)
    return np.maximum.reduceat(judging.weighed(rows[:, :-1], weights), starts)


def cross_validated(found):
    scores, folds = np.full(len(found), -np.inf), np.array([probe.fold for probe in found])
    live = np.array([len(probe.signals) > 0 for probe in found])
    for fold in range(FOLDS):
        weights = fit([found[at] for at in np.flatnonzero(live & (folds != fold))])
        held = np.flatnonzero(live & (folds == fold))
        scores[held] = scored([found[at] for at in held], weights)
    return scores


def gathered(method, embedder, arguments):
    kept = arguments.cache and arguments.cache / f"{method}.pickle"
    if kept and kept.exists():
        return pickle.loads(kept.read_bytes())
    with tempfile.TemporaryDirectory() as folder, storyken.open(folder, embedder=embedder) as library:
        found = list(probes(library, arguments.cases, arguments.text))
    if kept:
        kept.write_bytes(pickle.dumps(found))
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("text", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the package's weights.json")
    parser.add_argument("--cache", type=Path, help="a folder in which to keep the signals between runs")
    arguments = parser.parse_args()
    model, fitted = configured_embedder(Settings()), {}
    embedders = {"word vectors": model, "sentence vectors": SentencesOnly(model), "keywords": "none"}
    for method, embedder in embedders.items():
        found = gathered(method, embedder, arguments)
        flagged, kinds = cross_validated(found) > 0, np.array([probe.kind for probe in found])
        print(f"{method}, share flagged, cross-validated:")
        for kind in KINDS:
            print(f"  {kind}: {flagged[kinds == kind].mean():.3f} of {np.sum(kinds == kind)}", flush=True)
        weights = fit([probe for probe in found if len(probe.signals)])
        fitted[method] = dict(zip((*SIGNALS, "constant"), weights.astype(float).round(2).tolist(), strict=True))
    if arguments.write:
        blocks = (
            f'  "{method}": {{\n' + ",\n".join(f'    "{name}": {row}' for name, row in rows.items()) + "\n  }"
            for method, rows in fitted.items()
        )
        Path(judging.__file__).with_name("weights.json").write_text("{\n" + ",\n".join(blocks) + "\n}\n")


if __name__ == "__main__":
    main()
