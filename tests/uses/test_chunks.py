import random
from itertools import pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hypotaxis
from hypotaxis import UsageError
from hypotaxis.uses.chunks import best_cuts
from tests.support import CASES, ORCHARD, random_tree, story


@pytest.mark.parametrize("seed", range(40))
def test_the_cuts_against_enumeration(seed):
    rng = random.Random(seed)
    sizes, costs = [rng.randint(1, 4) for _ in range(9)], [rng.random() for _ in range(9)]
    arcs = [(*rng.sample(range(9), 2), rng.random()) for _ in range(9)]

    def fits(first, last):
        return sum(sizes[first : last + 1]) <= 4 + seed % 9

    def cost(firsts):
        return sum(costs[i] for i in firsts) + sum(
            w for a, b, w in arcs if any(min(a, b) < i <= max(a, b) for i in firsts)
        )

    options = ([0, *(i for i, cut in enumerate(cuts, 1) if cut)] for cuts in product((0, 1), repeat=8))
    allowed = [firsts for firsts in options if all(fits(a, b - 1) for a, b in pairwise([*firsts, 9]))]
    assert best_cuts(costs, arcs, fits) == min(allowed, key=cost)


def assert_covers(chunks, text):
    assert "".join("".join(chunk.text.split()) for chunk in chunks) == "".join(text.split())
    assert all(chunk.text == text[slice(*chunk.spans[0])] == chunk.text.strip() for chunk in chunks)


@given(st.integers(0, 500), st.integers(1, 30))
def test_chunks_cover_the_text_within_their_limit(seed, limit):
    document = random_tree(seed, forest=seed % 2)
    chunks = hypotaxis.chunk(document, limit)
    assert_covers(chunks, document.text)
    assert max(len(chunk.text.split()) for chunk in chunks) <= limit


@pytest.mark.parametrize("name", ["run-on.txt", "chinese-unspaced.txt", "markdown.txt"])
@pytest.mark.parametrize(
    "length", [len, lambda text: len(text) + 6 * (len(text) % 2)], ids=["characters", "not monotone"]
)
def test_a_length_function_of_ones_own(name, length):
    text = hypotaxis.read(CASES / name).text
    chunks = hypotaxis.chunk(text, 12, length=length)
    assert_covers(chunks, text)
    assert max(length(chunk.text) for chunk in chunks) <= 12


def test_context_is_the_heading_or_the_unit_depended_on():
    body = "Pour the water in slowly. Stir it until it is smooth."
    chunks = hypotaxis.chunk(f"# Dough\n\n{body}\n\n# Glaze\n\n{body}", 8, context=True)
    assert [chunk.context and chunk.context.text for chunk in chunks] == [None, "# Dough", None, "# Glaze"]
    document = story(1)
    assert hypotaxis.chunk(document, 14, context=True)[-1].context.text == document.edus[0].text


GUIDE = """---
title: Install guide
---

Install
=======

Run the installer because it sets the path. It takes a minute.

```
apt update

apt install foo
```

## Sizes

Name | Size
--- | ---
foo | 12
bar | 13

> - one thing
> - another thing
"""


def test_markdown_keeps_its_blocks_in_chunks():
    chunks = hypotaxis.chunk(GUIDE, 16, context=True)
    (code,) = [chunk for chunk in chunks if "apt" in chunk.text]
    assert code.context.text.startswith("Install\n=======") and code.text.count("```") == 2
    assert any(chunk.text.startswith("## Sizes") and "bar | 13" in chunk.text for chunk in chunks)


def test_empty_texts_and_bad_limits():
    assert hypotaxis.chunk(" ", 5) == []
    with pytest.raises(UsageError):
        hypotaxis.chunk(ORCHARD, 0)
