"""A model trained on a folder of trees, on that folder's test split, beside a right-branching baseline."""

import common

import hypotaxis


def main():
    cli = common.arguments(__doc__, "corpus")
    cli.add_argument("--model", required=True, metavar="DIR")
    options = cli.parse_args()
    parser, gold = hypotaxis.load(options.model), list(hypotaxis.read_all(options.corpus, split="test"))
    parses = {
        "Right-branching, gold EDUs": common.attach_to_previous(
            gold, hypotaxis.read_all(options.corpus, split="train")
        ),
        "Trained, gold EDUs": parser.parse_many(gold, keep="edus"),
        "Trained, raw text": parser.parse_many(gold),
    }
    rows = [common.tree_row(name, hypotaxis.evaluate(gold, side)) for name, side in parses.items()]
    common.publish(
        options,
        "training.md",
        "own_treebank",
        common.table([f"{len(gold)} test documents", *common.TREE_COLUMNS], rows),
    )


if __name__ == "__main__":
    main()
