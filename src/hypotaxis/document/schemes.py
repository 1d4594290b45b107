"""Label sets: the coarse class of each tree relation, and the levels of PDTB senses."""


def _by_member(classes: dict[str, str]) -> dict[str, str]:
    return {member: name for name, members in classes.items() for member in members.split()}


_RSTDT_CLASSES = _by_member(
    {
        "attribution": "attribution attribution-negative",
        "background": "background circumstance",
        "cause": "cause cause-result result consequence",
        "comparison": "comparison preference analogy proportion",
        "condition": "condition hypothetical contingency otherwise",
        "contrast": "contrast concession antithesis",
        "elaboration": "example definition",
        "enablement": "enablement purpose",
        "evaluation": "evaluation interpretation conclusion comment",
        "explanation": "explanation-argumentative evidence reason",
        "joint": "list disjunction",
        "manner-means": "manner means",
        "summary": "summary restatement",
        "temporal": "sequence inverted-sequence",
        "topic-change": "topic-shift topic-drift",
        "topic-comment": "topic-comment comment-topic problem-solution question-answer "
        "statement-response rhetorical-question",
        "textual-organization": "textualorganization",
        "same-unit": "same-unit",
    }
)
_SCIDTB_CLASSES = {
    "bg": "background",
    "cause": "cause-effect",
    "result": "cause-effect",
    "elab": "elaboration",
    "exp": "explain",
}
GUM_LABELS = frozenset(
    f"{name}-{kind}"
    for name, kinds in {
        "adversative": "antithesis concession contrast",
        "attribution": "negative positive",
        "causal": "cause result",
        "context": "background circumstance",
        "contingency": "condition",
        "elaboration": "additional attribute",
        "evaluation": "comment",
        "explanation": "evidence justify motivation",
        "joint": "disjunction list other sequence",
        "mode": "manner means",
        "organization": "heading phatic preparation",
        "purpose": "attribute goal",
        "restatement": "partial repetition",
        "same": "unit",
        "topic": "question solutionhood",
    }.items()
    for kind in kinds.split()
)
GUM_MULTINUCLEAR = frozenset(label for label in GUM_LABELS if label.startswith("joint-")) | {
    "adversative-contrast",
    "restatement-repetition",
    "same-unit",
}
SCIDTB_MULTINUCLEAR = frozenset({"joint", "same-unit", "contrast", "comparison"})
SENSE_CLASSES = ("Comparison", "Contingency", "Expansion", "Temporal")


def coarse_class(label: str, scheme: str) -> str:
    """In a scheme that is not known, each label is its own class."""
    if scheme == "gum":
        return label if label == "same-unit" else label.partition("-")[0]
    if scheme == "scidtb":
        return _SCIDTB_CLASSES.get(label.partition("-")[0], label)
    if scheme == "rstdt":
        return _rstdt_class(label) or label
    return label


def _rstdt_class(label: str) -> str | None:
    label = label.lower().removesuffix("-e").removesuffix("-n").removesuffix("-s")
    prefix = label.partition("-")[0]
    if prefix in ("elaboration", "temporal"):
        return prefix
    return _RSTDT_CLASSES.get(label, label if label in _RSTDT_CLASSES.values() else None)


def guess_scheme(labels: set[str], *, may_be_rstdt: bool = False) -> str:
    """Name the label set of a file whose format does not."""
    if 2 * len(labels & GUM_LABELS) >= len(labels) and not (
        may_be_rstdt and labels and all(map(_rstdt_class, labels))
    ):
        return "gum"
    known = sum(_rstdt_class(label) is not None for label in labels)
    return "rstdt" if may_be_rstdt and 2 * known > len(labels) else "custom"


def is_same_unit(label: str | None) -> bool:
    return (label or "").lower().replace("-", "").replace("_", "") == "sameunit"


def sense_at(sense: str, level: int) -> str | None:
    """A sense cut to a level, or None if it stops short of it or is of no known class."""
    parts = sense.split(".")
    if parts[0] not in SENSE_CLASSES or len(parts) < level:
        return None
    return ".".join(parts[:level])


def senses_at(senses: tuple[str, ...], level: int) -> list[str]:
    return list(dict.fromkeys(cut for sense in senses if (cut := sense_at(sense, level))))


def normalize_sense(sense: str) -> str:
    """One spelling for the letter cases and abbreviations that corpora use."""
    parts = [part.strip().capitalize() for part in sense.split(".")]
    parts[0] = {"Cmparison": "Comparison"}.get(parts[0], parts[0])
    if parts[0] not in SENSE_CLASSES:
        return sense.strip()
    sense = ".".join(parts)
    for variant, usual in (
        ("+belief", "+Belief"),
        ("+speechact", "+SpeechAct"),
        ("as-negcond", "as-negCond"),
        ("as-except", "as-excpt"),
        ("Negresult", "NegResult"),
    ):
        sense = sense.replace(variant, usual)
    return sense
