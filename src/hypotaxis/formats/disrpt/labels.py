"""The 17 labels that DISRPT 2025 shares among its corpora."""

from hypotaxis.document.schemes import GUM_LABELS, sense_at

_MEMBERS = {
    "alternation": "disjunction Disjunction",
    "attribution": "attribution",
    "causal": "causal Cause",
    "comment": "comment",
    "concession": "concession Concession Concession+SpeechAct",
    "condition": "condition Condition Condition+SpeechAct Negative-condition",
    "conjunction": "list other Conjunction",
    "contrast": "contrast antithesis Contrast Exception Substitution",
    "elaboration": "elaboration Instantiation Level-of-detail",
    "explanation": "explanation Cause+Belief Cause+SpeechAct",
    "frame": "background",
    "mode": "mode Manner Similarity",
    "organization": "organization",
    "purpose": "purpose Purpose",
    "query": "topic hypophora Hypophora",
    "reformulation": "restatement Equivalence",
    "temporal": "circumstance sequence Asynchronous Synchronous",
}
_LABEL_OF = {member: label for label, members in _MEMBERS.items() for member in members.split()}


def unified_label(label: str) -> str | None:
    """For a GUM relation or a PDTB 3 sense."""
    if label in GUM_LABELS:
        return next((_LABEL_OF[part] for part in label.split("-") if part in _LABEL_OF), None)
    return _LABEL_OF.get((sense_at(label, 2) or label).rpartition(".")[2])
