"""The files in `templates/`."""

from pathlib import Path


def template(name: str, **values: str) -> str:
    """A template's text, with each `{{key}}` filled in."""
    package = Path(__file__).parent.parent
    # A wheel carries the templates inside the package; a checkout has them beside it.
    folder = (
        package / "templates" if (package / "templates").is_dir() else package.parent / "templates"
    )
    text = (folder / name).read_text(encoding="utf-8")
    for key, value in values.items():
        text = text.replace("{{" + key + "}}", value)
    return text
