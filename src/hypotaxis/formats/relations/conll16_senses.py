"""The 15 English senses of the CoNLL-2016 shared task, and the nearest of them to any other PDTB sense."""

from hypotaxis.document.schemes import normalize_sense

ENTREL = "EntRel"

# Each with the other names, at level 3 or else at level 2, that come to it.
_MEMBERS = {
    "Temporal.Asynchronous.Precedence": "",
    "Temporal.Asynchronous.Succession": "",
    "Temporal.Synchrony": "Synchronous",
    "Contingency.Cause.Reason": "Pragmatic cause,Arg1-as-goal",
    "Contingency.Cause.Result": "NegResult,Negative-cause,Purpose",
    "Contingency.Condition": "Negative-condition,Pragmatic condition",
    "Comparison.Contrast": "Pragmatic contrast",
    "Comparison.Concession": "Pragmatic concession",
    "Expansion.Conjunction": "List,Similarity",
    "Expansion.Instantiation": "",
    "Expansion.Restatement": "Equivalence,Level-of-detail,Manner",
    "Expansion.Alternative": "Disjunction",
    "Expansion.Alternative.Chosen alternative": "Substitution",
    "Expansion.Exception": "",
}
TASK_SENSES = frozenset({*_MEMBERS, ENTREL})
_SENSE_OF = {
    name: sense
    for sense, names in _MEMBERS.items()
    for name in (sense.rpartition(".")[2], *filter(None, names.split(",")))
}


def task_sense(sense: str) -> str:
    """One that stops too short to say, such as `Contingency.Cause`, stays as it is, as in the task's gold."""
    names = [name.partition("+")[0] for name in normalize_sense(sense).split(".")[1:]]
    return next((_SENSE_OF[name] for name in reversed(names) if name in _SENSE_OF), sense)
