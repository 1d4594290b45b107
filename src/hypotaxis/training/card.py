"""The model card: what a model learnt from, under which licences, and where it fails."""

from hypotaxis.corpora.corpus import Corpus
from hypotaxis.evaluation.report import Scores
from hypotaxis.model.recipe import Recipe
from hypotaxis.text.scripts import count_words

_SETTINGS = {
    "raw_text": "From raw text",
    "gold_edus": "With gold EDUs",
    "gold_arguments": "With gold arguments",
}
_FIGURES = {
    "raw_text": ("segmentation.f1", "parseval.full", "attachment.uas", "connectives.f1", "end_to_end.exact"),
    "gold_edus": ("parseval.full", "attachment.uas", "attachment.las"),
    "gold_arguments": ("explicit.accuracy", "implicit.accuracy", "implicit.macro_f1"),
}


def headline_figures(scores: Scores) -> list[tuple[str, str, float]]:
    return [
        (_SETTINGS[setting], f"{part} {name}", scores[setting][part][name])
        for setting in scores
        for part, name in (figure.split(".") for figure in _FIGURES[setting])
        if part in scores[setting]
    ]


def model_card(recipe: Recipe, corpus: Corpus, scores: list[Scores]) -> str:
    """`scores` has an entry for each of the recipe's corpora."""
    documents = corpus.split("train")
    words = sum(count_words(document.text) for document in documents)
    genres = sorted({str(document.meta["genre"]) for document in documents if "genre" in document.meta})
    columns = [
        {(setting, name): f"{value:.1f}" for setting, name, value in headline_figures(own)} for own in scores
    ]
    figures = dict.fromkeys(figure for column in columns for figure in column)
    names = (
        [f"{entry.path} ({entry.language})" for entry in recipe.corpora] if len(scores) > 1 else ["Percent"]
    )
    rows = [["Setting", "Score", *names], ["---"] * (2 + len(names))]
    rows += [[*figure, *(column.get(figure, "") for column in columns)] for figure in figures]
    return "\n".join(
        [
            f"# A Hypotaxis model: {recipe.system}, trained on {corpus.name}",
            "",
            "Use it with `hypotaxis parse --model FOLDER`. `recipe.toml` says how it was trained.",
            "",
            "## Data and licences",
            "",
            f"- {len(documents)} training documents of {words:,} words"
            + (f", in these genres: {', '.join(genres)}." if genres else "."),
            *(f"- {line}" for line in (*corpus.credit.splitlines(), *recipe.credits())),
            "",
            "## Dev scores",
            "",
            "Dev chose the epoch and calibrated the confidences. `scores.json` has every figure.",
            "",
            *(f"| {' | '.join(row)} |" for row in rows),
            "",
            "## Limits",
            "",
            "- It knows the language, genres and labels of its training data, and does worse on others.",
            "- Links within a sentence are far more reliable than links between paragraphs.",
            "- Its output is model-labelled: check it before you treat it as annotation.",
            "",
        ]
    )
