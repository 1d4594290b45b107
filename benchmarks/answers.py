"""How far the rates of `stats` and the central claim of `outline` can be trusted, from raw text."""

from collections import defaultdict

import common
import numpy as np

import hypotaxis


def counts(documents, layer, level):
    """For each label, its count in each document."""
    place = {document.id: index for index, document in enumerate(documents)}
    found = defaultdict(lambda: np.zeros(len(documents)))
    for row in hypotaxis.stats(documents, "id", layer=layer, level=level):
        found[row["label"]][place[row["group"]]] = row["count"]
        for kind in ("explicit", "implicit") if layer == "relations" and level == 1 else ():
            if row["label"][0].isupper():
                found[f"{row['label']}, {kind}"][place[row["group"]]] = row[kind]
    return found


def words(documents):
    return sum(len(document.text.split()) for document in documents)


def bias_table(gold, parses, layer, level):
    truth, guess = counts(gold, layer, level), counts(parses, layer, level)
    resamples = np.random.default_rng(1).integers(len(gold), size=(5000, len(gold)))
    sizes = np.array([words([document]) for document in gold])
    rows = []
    for label in sorted({*truth, *guess}):
        if level == 2 and "." not in label:
            continue
        real, found = truth[label], guess[label]
        low, high = np.percentile(
            1000 * (found - real)[resamples].sum(1) / sizes[resamples].sum(1), [2.5, 97.5]
        )
        rates = [1000 * float(column.sum()) / sizes.sum() for column in (real, found)]
        ratio = f"{found.sum() / real.sum():.2f}" if real.any() else ""
        match = f"{np.corrcoef(real / sizes, found / sizes)[0, 1]:.2f}" if real.any() and found.any() else ""
        bias = f"{rates[1] - rates[0]:+.1f} [{low:.1f}, {high:.1f}]"
        rows.append([label, int(real.sum()), *rates, bias, ratio, match])
    header = ["Label", "Gold count", "Gold rate", "Predicted", "Bias", "Ratio", "r"]
    return common.table(header, rows)


def shape_table(gold, parses):
    rows = {"Gold": hypotaxis.stats(gold)[0], "Predicted": hypotaxis.stats(parses)[0]}
    cells = [[name, f"{row['units_per_sentence']:.2f}", row["tree_depth"]] for name, row in rows.items()]
    return common.table(["", "Units per sentence", "Tree depth"], cells)


def claim_row(name, gold, parses):
    """The gold claim is the highest unit of prose in the gold tree. A sentence is right if it holds that."""
    outcomes = []
    for truth, parse in zip(gold, parses, strict=True):
        start = truth.edus[hypotaxis.outline(truth).claim.edu].start
        found = hypotaxis.outline(parse, len(parse.edus))
        first = min(found.entries, key=lambda entry: entry.span)
        holds = [entry.span[0] <= start < entry.span[1] for entry in (first, found.claim, *found.candidates)]
        outcomes.append([holds[0], holds[1], any(holds[1:]), found.is_unsure, found.confidence])
    return [name, len(gold), *(f"{share:.0%}" for share in np.mean(outcomes, 0))]


def main():
    cli = common.arguments(__doc__, "gum")
    cli.add_argument("--microtexts", metavar="PATH", help="the rs3 files of the argumentative microtexts")
    cli.add_argument("--model", default="default")
    cli.add_argument("--split", default="test")
    options = cli.parse_args()
    parser = hypotaxis.load(options.model)
    gold = list(hypotaxis.read_all(options.gum, split=options.split))
    parses = list(parser.parse_many(gold))
    for section, layer, level in (
        ("tree", "tree", 1),
        ("classes", "relations", 1),
        ("senses", "relations", 2),
    ):
        common.publish(options, "counts.md", section, bias_table(gold, parses, layer, level))
    common.publish(options, "counts.md", "shape", shape_table(gold, parses))
    rows = [claim_row(f"GUM, {options.split}", gold, parses)]
    if options.microtexts:
        texts = list(hypotaxis.read_all(options.microtexts))
        rows.append(claim_row("Microtexts", texts, parser.parse_many(texts)))
    header = [
        "Texts",
        "Number",
        "First sentence",
        "Our claim",
        "With the candidates",
        "Unsure",
        "Mean confidence",
    ]
    common.publish(options, "outline.md", "claims", common.table(header, rows))


if __name__ == "__main__":
    main()
