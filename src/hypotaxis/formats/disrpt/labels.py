"""The 17 labels that DISRPT 2025 shares among its corpora, as its `mapping_disrpt25.json` assigns them."""

from hypotaxis.document.schemes import coarse_class, normalize_sense, sense_at

# Level-2 senses of PDTB 3 and 2. Each label's first stands for it where nothing finer is known.
_SENSES = {
    "alternation": "Expansion.Disjunction,Alternative",
    "causal": "Contingency.Cause,Negative-cause",
    "concession": "Comparison.Concession,Concession+SpeechAct,Pragmatic concession",
    "condition": "Contingency.Condition,Condition+SpeechAct,Negative-condition,Negative-condition+SpeechAct,"
    "Pragmatic condition",
    "conjunction": "Expansion.Conjunction,List",
    "contrast": "Comparison.Contrast,Pragmatic contrast,Exception,Substitution",
    "elaboration": "Expansion.Level-of-detail,Instantiation",
    "explanation": "Contingency.Cause+Belief,Cause+SpeechAct,Pragmatic cause",
    "mode": "Expansion.Manner,Similarity",
    "purpose": "Contingency.Purpose",
    "reformulation": "Expansion.Equivalence,Restatement",
    "temporal": "Temporal.Asynchronous,Synchronous,Synchrony",
}
# A tree's label is known whole, or by the last of its hyphenated parts that is here.
_PARTS = {
    "alternation": "disjunction",
    "attribution": "",
    "causal": "cause consequence effect result",
    "comment": "comment-topic evaluation interpretation",
    "concession": "comparison",
    "condition": "contingency hypothetical otherwise unconditional",
    "conjunction": "change drift joint list shift",
    "contrast": "adversative antithesis unless",
    "elaboration": "definition elab example expansion parenthetical",
    "explanation": "evidence exp explain justify motivation reason",
    "frame": "background bg context",
    "mode": "analogy manner means preference proportion",
    "organization": "preparation progression summary textualorganization",
    "purpose": "enablement",
    "query": "hypophora question response solution solutionhood topic",
    "reformulation": "conclusion restatement",
    "temporal": "circumstance sequence",
}
UNIFIED = frozenset(_PARTS)
_OF_PART = {part: label for label, parts in _PARTS.items() for part in (label, *parts.split())}
_OF_SENSE = {name.rpartition(".")[2]: label for label, names in _SENSES.items() for name in names.split(",")}


def unified_label(label: str) -> str | None:
    if level2 := sense_at(normalize_sense(label), 2):
        return _OF_SENSE.get(level2.partition(".")[2])
    parts = [label.lower(), *reversed(label.lower().split("-"))]
    return next((_OF_PART[part] for part in parts if part in _OF_PART), None)


def coarse_label(label: str, scheme: str) -> str:
    """What the task used before 2025: a sense's level 2, or a tree label's class."""
    return (sense_at(normalize_sense(label), 2) or coarse_class(label, scheme)).lower()


def sense_of(label: str) -> str:
    return _SENSES.get(label, label).split(",")[0]
