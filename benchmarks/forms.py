"""How far the small models agree with `accurate` on invented texts of forms that GUM lacks."""

from collections import defaultdict
from pathlib import Path

import common

import hypotaxis


def main():
    cli = common.arguments(__doc__)
    cli.add_argument("--models", nargs="+", default=["fast", "default"])
    options = cli.parse_args()
    texts, by_form = hypotaxis.read_all(Path(__file__).with_name("forms")), defaultdict(list)
    for parse in hypotaxis.load("accurate").parse_many(texts):
        by_form[parse.id.partition("-")[0]].append(parse)
    by_form["all"] = [parse for own in by_form.values() for parse in own]
    parsers = [hypotaxis.load(model) for model in options.models]
    rows = [
        [
            form,
            sum(len(parse.edus) for parse in own),
            *(hypotaxis.evaluate(own, parser.parse_many(own))["parseval"]["full"] for parser in parsers),
        ]
        for form, own in by_form.items()
    ]
    header = ["Full, against `accurate`", "EDUs", *(f"`{model}`" for model in options.models)]
    common.publish(options, "models.md", "forms", common.table(header, rows))


if __name__ == "__main__":
    main()
