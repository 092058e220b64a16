"""Looks for what is left of a text in a data folder."""

from storyken.store.encodings import digest


def folder_bytes(folder):
    return b"\n".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def traces(stored, text):
    """Which forms of the text these bytes hold. Whatever is derived from a text is stored under its digest."""
    return {form for form, sought in (("words", text.encode()), ("encodings", digest(text))) if sought in stored}
