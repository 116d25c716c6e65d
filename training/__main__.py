"""Cross-validate the call reader, and write its table of weights: `python -m training CORPUS LABELS`."""

import argparse
from collections import Counter
from pathlib import Path

from training.fit import Weights, best_score, cross_validate, fit
from training.pairs import Pair, invented_pairs, labelled_pairs, read_labels
from tuiapp.core.link.wording.score import CALL, POSSIBLE, WEIGHTS

HEADER = "# Log-odds that a name is called, summed over its features. Written by `python -m training`.\n"


def figures(scored: list[tuple[Pair, float]], least: float, *, strict: bool) -> str:
    """A strict count takes an arguable pair for no call. A lenient one leaves it out."""
    counts = Counter((pair.is_call, score >= least) for pair, score in scored if strict or not pair.is_arguable)
    right = counts[True, True]
    return f"precision {right / (right + counts[False, True]):.3f} recall {right / (right + counts[True, False]):.3f}"


def report(held_out: list[tuple[Pair, Weights]]) -> None:
    scored = [(pair, best_score(pair, weights)) for pair, weights in held_out]
    print(f"{sum(pair.is_call for pair, _ in scored)} calls in {len({pair.repo for pair, _ in scored})} repositories")
    for name, least in (("calls", CALL), ("with possible calls", POSSIBLE)):
        lenient, strict = (figures(scored, least, strict=each) for each in (False, True))
        print(f"{name:20} lenient: {lenient}   strict: {strict}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with each repository as OWNER+NAME")
    parser.add_argument("labels", type=Path, help="the labels to train on and to measure by")
    parser.add_argument(
        "--extra",
        type=Path,
        nargs="*",
        default=[Path(__file__).with_name("labels.jsonl")],
        help="labels that are only trained on",
    )
    arguments = parser.parse_args()
    rows = read_labels(arguments.labels, measured=True)
    rows += (row for path in arguments.extra for row in read_labels(path, measured=False))
    pairs = [*labelled_pairs(arguments.corpus, rows), *invented_pairs()]
    report(cross_validate(pairs))
    weights = fit(pairs)
    WEIGHTS.write_text(HEADER + "".join(f"{weights[each]:+.2f}\t{each}\n" for each in sorted(weights)), "utf-8")
    print(f"Wrote {len(weights)} weights to {WEIGHTS}")


if __name__ == "__main__":
    main()
