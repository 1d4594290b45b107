from typing import Annotated

from typer import Option

from hypotaxis.errors import UsageError


def labels(
    scheme: Annotated[
        str | None,
        Option(metavar="NAME", help="gum, pdtb, rstdt or scidtb. By default, those of the bundled models."),
    ] = None,
    model: Annotated[
        str | None, Option(metavar="NAME|DIR", help="The tree labels in a model's folder.")
    ] = None,
) -> None:
    """Explain each label in a line, with an example."""
    from hypotaxis.document.labels import packaged_label_sets
    from hypotaxis.uses.glossary import sense_glossary, tree_glossary

    if model:
        from hypotaxis.model.folder import open_model
        from hypotaxis.model.settings import JointSettings

        if "label_set" not in (folder := open_model(model)).manifest.settings:
            raise UsageError(f"{model} is a paper's model, and holds no glosses. Use --scheme.")
        print(tree_glossary(folder.settings(JointSettings).label_set), end="")
        return
    known = packaged_label_sets()
    sections = {name: tree_glossary(own) for name, own in known.items()} | {"pdtb": sense_glossary()}
    if scheme and scheme not in sections:
        raise UsageError(f"{scheme!r} is not a label set. Use one of: {', '.join(sections)}.")
    print("\n".join(sections[name] for name in ([scheme] if scheme else ["gum", "pdtb"])), end="")
