"""A logistic regression over the features of each place, and its cross-validation by repository."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np
from scipy import optimize, sparse, special

from training.pairs import INVENTED, Pair, Place
from tuiapp.core.link.wording.score import POSSIBLE

Weights = dict[str, float]

PENALTY = 2.0
FAR_PENALTY = 3.0
"""On large weights, and the further factor for cues that stand far from the name."""
FAR_PLACES = {"section", "heading", "outer lead-in", "target"}
AGAINST = {"not", "advice", "say", "example", "related", "peer", "aside", "next steps", "contrast", "part", "back"}
AGAINST |= {"another's duty"}
AGAINST |= {"source", "past", "told", "when not to use", "is", "user", "timing", "another's work", "another's brief"}
FOR = {"firm verb", "routing", "must", "step"}
INVENTED_WEIGHT = 3.0
LEAST_REPOS = 3
LEAST_WEIGHT = 0.1


def fit(pairs: list[Pair]) -> Weights:
    rows = [(place, pair, weight) for pair in pairs for place, weight in _lessons(pair)]
    # Generated files repeat their lines, which must not count as so many opinions.
    copies = Counter((pair.repo, frozenset(place.features)) for place, pair, _ in rows)
    rows = [(place, pair, weight / copies[pair.repo, frozenset(place.features)] ** 0.5) for place, pair, weight in rows]
    kept = _general_features(((place, pair.repo) for place, pair, _ in rows))
    weights = _regress(rows, kept)
    # Fitting again without the faint features keeps the table short.
    return _regress(rows, {feature for feature, weight in weights.items() if abs(weight) >= LEAST_WEIGHT})


def _lessons(pair: Pair) -> list[tuple[Place, float]]:
    """A call is known only at its labelled lines. A pair that is none is known at every place."""
    places = [each for each in pair.places if each.exact is None and (not pair.is_call or each.line in pair.lines)]
    if pair.is_arguable or not places:
        return []
    return [(each, INVENTED_WEIGHT if pair.repo == INVENTED else len(places) ** -0.5) for each in places]


def _general_features(places: Iterable[tuple[Place, str]]) -> set[str]:
    """Those that several authors share."""
    repos = defaultdict(set)
    for place, repo in places:
        for feature in place.features:
            repos[feature].add(repo)
    return {feature for feature, seen in repos.items() if len(seen) >= LEAST_REPOS or INVENTED in seen}


def _regress(rows: list[tuple[Place, Pair, float]], kept: set[str]) -> Weights:
    names = sorted(kept)
    columns = {name: at for at, name in enumerate(names)}
    cells = np.array([(at, columns[each]) for at, (place, _, _) in enumerate(rows) for each in place.features & kept])
    table = sparse.csr_array((np.ones(len(cells)), tuple(cells.T)), shape=(len(rows), len(names)))
    truth = np.array([pair.is_call for _, pair, _ in rows], dtype=float)
    shares = np.array([share for _, _, share in rows])
    penalty = np.array([_penalty(name) for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = table @ weights
        value = shares @ (np.logaddexp(0, scores) - truth * scores) + penalty @ weights**2 / 2
        return value, table.T @ (shares * (special.expit(scores) - truth)) + penalty * weights

    best = optimize.minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=list(map(_bounds, names)))
    return {name: round(float(weight), 2) for name, weight in zip(names, best.x, strict=True)}


def _penalty(feature: str) -> float:
    place = feature.partition(":")[0]
    return 0 if place == "always" else PENALTY * (FAR_PENALTY if place in FAR_PLACES else 1)


def _bounds(feature: str) -> tuple[float | None, float | None]:
    """What we know of a cue limits its sign, so that one author's habit cannot turn "never" into a reason to call."""
    place, _, cue = feature.partition(": ")
    if place == "passage" or cue in AGAINST:
        return None, 0
    return (0, None) if cue in FOR else (None, None)


def best_score(pair: Pair, weights: Weights) -> float:
    """One calling place makes a pair a call."""
    return max((place_score(each, weights) for each in pair.places), default=-np.inf)


def place_score(place: Place, weights: Weights) -> float:
    if place.exact is None:
        score = sum(weights.get(each, 0) for each in place.features)
        return min(score, POSSIBLE) if "passage: not live" in place.features else score
    return np.inf if place.exact else -np.inf


def cross_validate(pairs: list[Pair]) -> list[tuple[Pair, Weights]]:
    """Each measured pair, with the weights learned from all other repositories."""
    found = []
    for repo in sorted({each.repo for each in pairs if each.is_measured}):
        weights = fit([each for each in pairs if each.repo != repo])
        found += [(each, weights) for each in pairs if each.repo == repo and each.is_measured]
    return found
