from typing import Annotated, Literal

from typer import Option


def labels(
    scheme: Annotated[
        Literal["gum", "pdtb", "rstdt", "scidtb"] | None,
        Option(help="One label set. By default, those of the bundled models."),
    ] = None,
) -> None:
    """Explain each label in a line, with an example."""
    from hypotaxis.uses.glossary import glossary_text

    print(glossary_text([scheme] if scheme else ["gum", "pdtb"]), end="")
