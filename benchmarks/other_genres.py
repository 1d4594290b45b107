"""The bundled models outside GUM, on SciDTB's abstracts. Its labels differ, so only structure is scored."""

import common
from accuracy import reading_each_text_once

import hypotaxis


def structure_scores(model, gold):
    parser = hypotaxis.load(model)
    with reading_each_text_once():
        raw, given = (hypotaxis.evaluate(gold, parser.parse_many(gold, keep=keep)) for keep in (None, "edus"))
    return [raw["segmentation"]["f1"], raw["attachment"]["uas"], given["attachment"]["uas"]]


def main():
    options = common.arguments(__doc__, "scidtb").parse_args()
    gold = list(hypotaxis.read_all(options.scidtb, split="dev"))
    rows = [[f"`{model}`", *structure_scores(model, gold)] for model in ("fast", "default", "accurate")]
    header = [f"{len(gold)} abstracts", "Segmentation", "UAS, raw text", "UAS, gold EDUs"]
    common.publish(options, "models.md", "other_genres", common.table(header, rows))


if __name__ == "__main__":
    main()
