from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile


def zipped(notes):
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, text in notes.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def unzipped(data):
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def saved(folder, notes):
    for name, text in notes.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder


def note(body, *properties):
    return "\n".join(["---", *properties, "---", body, ""])


def counts(result):
    return result.added, result.updated, result.unchanged
