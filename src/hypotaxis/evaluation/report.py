"""From counts to the scores that users see."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from statistics import fmean
from typing import Any, Unpack

from hypotaxis.document import Document
from hypotaxis.errors import InputError
from hypotaxis.evaluation.agreement import kappas
from hypotaxis.evaluation.conll16 import conll16_f1
from hypotaxis.evaluation.counting import Choices, Options, count, pair, total
from hypotaxis.evaluation.counts import Counts, Totals, f1, names_under, percent, precision_recall_f1
from hypotaxis.evaluation.trees import LENGTHS, PARSEVAL_PARTS, SCOPES

Scores = dict[str, Any]


def evaluate(
    gold: Iterable[Document],
    predicted: Iterable[Document],
    *,
    by: Sequence[str] = (),
    confusion: bool = False,
    agreement: bool = False,
    **choices: Unpack[Choices],
) -> Scores:
    """Percentages for the layers that both sides have.

    `by` adds breakdowns: `relation`, `length`, `confidence`, `overall_confidence`, or any key of the gold
    `meta`. `agreement` adds Cohen's kappa.
    """
    options = Options(**choices)
    pairs = pair(gold, predicted)
    counts = [count(*documents, options) for documents in pairs]
    totals = total(counts)
    scores: Scores = {"signature": signature(pairs, options), **_averaged(counts, options)}
    if len(scores) == 1:
        raise InputError("the two sides have no annotated layer in common. Check both paths.")
    if agreement:
        scores["agreement"] = kappas(pairs, totals)
    if by:
        scores["by"] = {
            key: _breakdown(key, pairs, counts, options) for key in ([by] if isinstance(by, str) else by)
        }
    if confusion:
        scores["confusion"] = {
            layer: {
                row: {
                    column: totals["confusion", layer, row, column]
                    for column in names_under(totals, "confusion", layer, row)
                }
                for row in names_under(totals, "confusion", layer)
            }
            for layer in names_under(totals, "confusion")
        }
    return rounded(scores)


def rounded(scores: Scores, digits: int = 2) -> Scores:
    return {
        key: rounded(value, digits)
        if isinstance(value, dict)
        else round(value, digits)
        if isinstance(value, float)
        else value
        for key, value in scores.items()
    }


def signature(pairs: list[tuple[Document, Document]], options: Options) -> str:
    def units(document: Document) -> list[str]:
        return ["".join(edu.text.split()) for edu in document.edus or ()]

    parts = {
        "metrics": 2,
        "docs": len(pairs),
        "edus": "same" if all(units(a) == units(b) for a, b in pairs) else "differ",
        "parseval": options.parseval,
        "average": options.average,
        "labels": options.labels,
        "scheme": "+".join(sorted({gold.scheme for gold, _ in pairs})),
        "binarised": "right",
        "dependencies": options.dependencies,
        "senses": f"level{options.level}-{options.classes}",
    }
    return "|".join(f"{key}:{value}" for key, value in parts.items())


def figures(totals: Totals) -> Scores:
    """Micro-averaged scores. `totals` must answer 0 for a key that it lacks."""
    scores: Scores = {}
    if ("segmentation", "gold") in totals:
        scores["segmentation"] = precision_recall_f1(totals, "segmentation")
    if ("internal", "gold") in totals:
        scores["segmentation"]["internal_f1"] = f1(totals, "internal")
    if ("uas", "gold") in totals:
        scores["parseval"] = {part: f1(totals, "parseval", part) for part in PARSEVAL_PARTS}
        scores["attachment"] = {"uas": f1(totals, "uas"), "las": f1(totals, "las")}
    for scope in SCOPES:
        if gold := totals[scope, "full", "gold"]:
            scores[scope] = {part: f1(totals, scope, part) for part in PARSEVAL_PARTS}
            scores[scope] |= {
                "full_recall": percent(totals[scope, "full", "matched"], gold),
                "gold": int(gold),
            }
    if gold := totals["root", "gold"]:
        scores["root"] = {"right_sentence": percent(totals["root", "matched"], gold), "documents": int(gold)}
    if bins := _reliability(totals, "arcs").values():
        scores["calibration"] = {"error": _calibration_error(bins, "arcs")}
    if totals["connectives", "gold"]:
        scores["connectives"] = precision_recall_f1(totals, "connectives")
    for kind in ("implicit", "explicit"):
        if totals[kind, "gold"]:
            scores[kind] = _sense_figures(totals, kind)
    if gold := totals["rels", "gold"]:
        scores["rels"] = {
            "accuracy": percent(totals["rels", "matched"], gold),
            "unified_accuracy": percent(totals["rels_unified", "matched"], gold),
            "pairs_found": percent(totals["rels", "predicted"], gold),
            "gold": int(gold),
        }
    if names := names_under(totals, "end_to_end"):
        scores["end_to_end"] = {name: f1(totals, "end_to_end", name) for name in names}
        if names_under(totals, "conll16", "gold"):
            scores["end_to_end"] = {"conll16": conll16_f1(totals)} | scores["end_to_end"]
        if bins := _reliability(totals, "relations").values():
            scores["relation_calibration"] = {"error": _calibration_error(bins, "relations")}
    return scores


def _sense_figures(totals: Totals, kind: str) -> Scores:
    classes = {
        name: precision_recall_f1(totals, "sense", kind, name)
        for name in names_under(totals, "sense", kind)
        if totals["sense", kind, name, "gold"] + totals["sense", kind, name, "predicted"]
    }
    return {
        "macro_f1": fmean(row["f1"] for row in classes.values()),
        "accuracy": percent(totals[kind, "matched"], totals[kind, "gold"]),
        "arguments_found": percent(totals[kind, "predicted"], totals[kind, "gold"]),
        "classes": classes,
    }


def _reliability(totals: Totals, layer: str) -> Scores:
    return {
        f"{int(name) * 10}-{int(name) * 10 + 10}": {
            "confidence": totals["calibration", layer, name, "thousandths"] / size / 10,
            "right": percent(totals["calibration", layer, name, "right"], size),
            layer: int(size),
        }
        for name in names_under(totals, "calibration", layer)
        if (size := totals["calibration", layer, name, "size"])
    }


def _calibration_error(bins: Collection[Scores], layer: str) -> float:
    return fmean([abs(row["right"] - row["confidence"]) for row in bins], [row[layer] for row in bins])


def _averaged(counts: list[Counts], options: Options) -> Scores:
    scores = figures(total(counts))
    scored = [item for item in counts if item["parseval", "span", "gold"]]
    if options.average == "macro" and scored:
        scores["parseval"] = {
            part: fmean(f1(item, "parseval", part) for item in scored) for part in PARSEVAL_PARTS
        }
    return scores


def _breakdown(
    key: str, pairs: list[tuple[Document, Document]], counts: list[Counts], options: Options
) -> Scores:
    totals = total(counts)
    if key == "relation":
        return {name: precision_recall_f1(totals, key, name) for name in names_under(totals, key)}
    if key in ("confidence", "overall_confidence"):
        return _reliability(totals, "arcs" if key == "confidence" else "relations")
    if key == "length":
        return {
            name: {metric: percent(totals[key, name, metric, "matched"], gold) for metric in ("uas", "las")}
            | {"gold": gold}
            for name in LENGTHS
            if (gold := totals[key, name, "uas", "gold"])
        }
    if not any(key in gold.meta for gold, _ in pairs):
        raise InputError(
            f"no gold document has `{key}` in its meta. Use relation, length, confidence or a meta key."
        )
    groups = defaultdict(list)
    for (document, _), item in zip(pairs, counts, strict=True):
        groups[str(document.meta.get(key, "(none)"))].append(item)
    return {name: _averaged(groups[name], options) for name in sorted(groups)}
