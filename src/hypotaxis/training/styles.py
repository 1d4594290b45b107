"""Prose made to look like other text. Unlabelled text is mostly edited, and what users bring is not."""

import re
from collections.abc import Callable

import numpy as np

from hypotaxis.model.recipe import StyleName

Style = Callable[[list[str], np.random.Generator], list[str]]

_SENTENCE_BREAK = re.compile(r"(?<=[a-z)\d]{2}[.!?])\s+(?=[A-Z])")
_QUOTATION = re.compile(r"[\"“]([^\"“”]{2,})[\"”]")
_FILLERS = ("uh,", "um,", "you know,", "I mean,", "like,", "so", "well,", "—")
_REPLIES = ("Yeah.", "Okay.", "Right.", "Mhm.", "Oh, really?", "No, no.", "I know.", "What?")
_MARKERS = ("- ", "* ", "• ", "{}. ", "{}) ", "({}) ", "")
_FEWEST_SPOKEN_WORDS = 120
_LINE = re.compile(r"((?:\S+ +){2,8}?\S*[,;:.!?]|(?:\S+ +){0,6}\S+)\s+")
_PLAIN_OPENING = re.compile(r"^(?:Th\w+|It|An?|In|If|We|He|She|You|But|For|When)\b")
_RUBRICS = ("Noun", "Verb", "Etymology", "Usage notes", "Derived terms")
_USAGES = ("", "", "", "(informal) ", "(transitive) ", "(now rare, figurative) ")
_NAMES = ("ana: ", "Joe: ", "[10:42] kim: ")
_CHAT_ENDINGS = ("", "", "", ".", "!", "!!", "...", " lol", " :)")
_LEFT_OUT = re.compile(r"^(?:I|He|She|It|They|We|You|There) (?:(?:is|was|are|were) )?|\b(?:[Tt]he|[Aa]n?) ")


def dialogue(paragraphs: list[str], random: np.random.Generator) -> list[str]:
    """What a story's people say, as a transcript."""
    turns = [" ".join(_QUOTATION.findall(paragraph)).strip() for paragraph in paragraphs]
    turns = [re.sub(r",$", ".", turn) for turn in turns if turn]
    return _spoken(turns, random) if len(" ".join(turns).split()) >= _FEWEST_SPOKEN_WORDS else []


def _spoken(paragraphs: list[str], random: np.random.Generator) -> list[str]:
    """With fillers, restarts, run-on sentences and a listener's replies."""
    turns, rate = [], random.uniform(0, 0.05)
    for paragraph in paragraphs:
        joined = re.sub(r"\. (?=(?:It|The|They|We|He|She|You|This|There)\b)(\w)", _run_on(random), paragraph)
        words: list[str] = []
        for word in joined.split():
            if words and random.random() < rate * (5 if words[-1][-1] == "," else 0.6):
                words += [*words[-2:]] if random.random() < 0.2 else [str(random.choice(_FILLERS))]
            words.append(word)
        turns += [" ".join(words), *([str(random.choice(_REPLIES))] if random.random() < 4 * rate else [])]
    return turns


def _run_on(random: np.random.Generator) -> Callable[[re.Match[str]], str]:
    def join(match: re.Match[str]) -> str:
        return (
            match[0] if random.random() < 0.6 else random.choice([", and ", ", so ", ", "]) + match[1].lower()
        )

    return join


def _unpunctuated(paragraphs: list[str], random: np.random.Generator) -> list[str]:
    marks = r"[,;:\"“”]" if random.random() < 0.5 else r"[,;:\"“”.!?()]"
    bare = [re.sub(rf"{marks}(?!\d)", "", paragraph) for paragraph in paragraphs]
    return [paragraph.lower() for paragraph in bare] if random.random() < 0.5 else bare


def _outlined(paragraphs: list[str], random: np.random.Generator) -> list[str]:
    """With headings made of a paragraph's own words, and some paragraphs as lists."""
    blocks, hashes = [], random.choice(["", "", "# ", "## "])
    for paragraph in paragraphs:
        phrase = re.search(r"\b(?:[Tt]he|an?|of) ((?:\w{5,} ?){1,3})", paragraph)
        if phrase and random.random() < 0.4:
            blocks.append(hashes + (str.upper if random.random() < 0.2 else str.title)(phrase[1].strip()))
        lead, *items = _SENTENCE_BREAK.split(paragraph)
        if len(items) > 1 and random.random() < 0.5:
            marker, stop = str(random.choice(_MARKERS)), random.choice([".", ""])
            lines = [marker.format(n) + item.removesuffix(".") + stop for n, item in enumerate(items, 1)]
            blocks += [lead.removesuffix(".") + ":", ("\n" if marker else "\n\n").join(lines)]
        else:
            blocks.append(paragraph)
    return blocks


def _short(paragraphs: list[str], random: np.random.Generator) -> list[str]:
    start = random.integers(max(len(paragraphs), 1))
    return paragraphs[start : start + random.integers(1, 4)]


def _unbroken(paragraphs: list[str], random: np.random.Generator) -> list[str]:
    return [" ".join(paragraphs)]


def _sentences(paragraphs: list[str]) -> list[str]:
    return [sentence for paragraph in paragraphs for sentence in _SENTENCE_BREAK.split(paragraph.strip())]


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _verse(paragraphs: list[str], random: np.random.Generator) -> list[str]:
    """Short lines that open with capitals, and end at a mark where they can."""
    lines = map(_capitalised, _LINE.findall(" ".join(_short(paragraphs, random)) + " "))
    joint, size, waiting = str(random.choice([" ", "\n"])), int(random.integers(2, 9)), list(lines)
    return [joint.join(waiting[start : start + size]) for start in range(0, len(waiting), size)]


def _entries(paragraphs: list[str], random: np.random.Generator) -> list[str]:
    """As in a dictionary: a headword, a rubric, and phrases with an example after some."""
    blocks = []
    for paragraph in paragraphs:
        if not (headwords := re.findall(r"\b[a-z]{6,}\b", paragraph)):
            continue
        word, rubric = str(random.choice(headwords)), str(random.choice(_RUBRICS))
        blocks += [word, rubric, f"{word} (plural {word.rstrip('s')}s)"][: random.integers(1, 4)]
        for sentence in _sentences([paragraph])[:4]:
            if phrase := re.search(r"\b(?:an?|to|the) [^.;:!?]{15,}", sentence):
                blocks.append(f"{random.choice(_USAGES)}{_capitalised(phrase[0])}.")
            blocks += [sentence] if random.random() < 0.3 else []
    return blocks


def _chat(paragraphs: list[str], random: np.random.Generator) -> list[str]:
    """A message for each sentence, with careless capitals and marks."""
    messages, names = [], _NAMES if random.random() < 0.3 else ("",)
    for sentence in _sentences(_short(paragraphs, random)):
        body = re.sub(r"[,'’\"“”]", "", sentence.lower()) if random.random() < 0.6 else sentence
        messages.append(f"{random.choice(names)}{body.rstrip('.')}{random.choice(_CHAT_ENDINGS)}")
    return messages if random.random() < 0.5 or names[0] else [" ".join(messages)]


def _clauses(paragraphs: list[str], random: np.random.Generator) -> list[str]:
    """Numbered like a contract, with a paragraph's sentences as the lettered parts of one."""
    blocks, joint = [], str(random.choice([" ", "\n\n"]))
    for number, paragraph in enumerate(paragraphs, 1):
        lead, *rest = _sentences([re.sub(r"\b(?:will|would|should)\b", "shall", paragraph)])
        rest = [_PLAIN_OPENING.sub(lambda word: word[0].lower(), sentence) for sentence in rest]
        parts = [f"({mark}) {s.rstrip('.')}" for mark, s in zip("abcde", rest, strict=False)]
        tail = f":{joint}{f';{joint}'.join(parts[:-1])}; and{joint}{parts[-1]}." if len(parts) > 1 else "."
        blocks.append(f"{number // 4 + 1}.{number % 4 + 1} {lead.rstrip('.')}{tail}")
    return blocks


def _notes(paragraphs: list[str], random: np.random.Generator) -> list[str]:
    """Clipped, as in a recipe, a timetable or a case record."""
    blocks = []
    for paragraph in paragraphs:
        clipped = (_LEFT_OUT.sub("", sentence) for sentence in _sentences([paragraph]))
        rubric = re.search(r"\b[a-z]{7,}\b", paragraph) if random.random() < 0.5 else None
        blocks.append((f"{rubric[0].upper()}: " if rubric else "") + " ".join(map(_capitalised, clipped)))
    return blocks


STYLES: dict[StyleName, Style] = {
    "spoken": _spoken,
    "outlined": _outlined,
    "short": _short,
    "unpunctuated": _unpunctuated,
    "unbroken": _unbroken,
    "verse": _verse,
    "entries": _entries,
    "chat": _chat,
    "clauses": _clauses,
    "notes": _notes,
}
