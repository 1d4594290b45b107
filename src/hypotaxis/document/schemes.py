"""What a scheme's name says of a tree's labels, and the levels of PDTB senses."""

from functools import lru_cache

from hypotaxis.document.labels import label_set, packaged_label_sets

_GUM, _RSTDT, _SCIDTB = (packaged_label_sets()[name] for name in ("gum", "rstdt", "scidtb"))
GUM_LABELS = frozenset(_GUM.labels)
GUM_MULTINUCLEAR = _GUM.multinuclear
SCIDTB_MULTINUCLEAR = _SCIDTB.multinuclear
SENSE_CLASSES = ("Comparison", "Contingency", "Expansion", "Temporal")


@lru_cache(maxsize=1024)
def coarse_class(label: str, scheme: str) -> str:
    """In a scheme that is not known, each label is its own class."""
    known = label_set(scheme)
    return known.coarse_class(label) if known else label


def guess_scheme(labels: set[str], *, may_be_rstdt: bool = False) -> str:
    """Name the label set of a file whose format does not."""
    if 2 * len(labels & GUM_LABELS) >= len(labels) and not (
        may_be_rstdt and labels and all(map(_RSTDT.listed_as, labels))
    ):
        return "gum"
    known = sum(_RSTDT.listed_as(label) is not None for label in labels)
    return "rstdt" if may_be_rstdt and 2 * known > len(labels) else "custom"


def is_same_unit(label: str | None) -> bool:
    return (label or "").lower().replace("-", "").replace("_", "") in ("sameunit", "same")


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
