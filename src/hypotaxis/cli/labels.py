from typing import Annotated

from typer import Option

from hypotaxis.errors import UsageError


def labels(
    scheme: Annotated[
        str | None,
        Option(
            metavar="NAME", help="gum, pdtb, rrt, persian, pcc, rstdt or scidtb. By default, gum and pdtb."
        ),
    ] = None,
    model: Annotated[
        str | None, Option(metavar="NAME|DIR", help="The tree labels in a model's folder.")
    ] = None,
) -> None:
    """Explain each label in a line, with an example."""
    from hypotaxis.document.labels import packaged_label_sets, scheme_named
    from hypotaxis.uses.glossary import sense_glossary, tree_glossary

    known, usual = packaged_label_sets(), ["gum", "pdtb"]
    if model:
        from hypotaxis.model.folder import open_model
        from hypotaxis.model.settings import JointSettings

        if "label_set" not in (folder := open_model(model)).manifest.settings:
            raise UsageError(f"{model} is a paper's model, and holds no glosses. Use --scheme.")
        known = folder.settings(JointSettings).label_sets
        usual = [next(iter(known))]
    sections = {name: tree_glossary(own) for name, own in known.items()} | {"pdtb": sense_glossary()}
    if scheme and scheme_named(scheme) not in sections:
        raise UsageError(f"{scheme!r} is not a label set. Use one of: {', '.join(sections)}.")
    print("\n".join(sections[name] for name in ([scheme_named(scheme)] if scheme else usual)), end="")
