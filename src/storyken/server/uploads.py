"""The files of a `multipart/form-data` body. They stay in memory, and their names are never used as paths."""

from storyken import limits
from storyken.errors import InvalidInputError, TooLargeError


class Uploads(list[tuple[str, bytes]]):
    """Each file's name and content."""


def uploads(content_type: str, body: bytes) -> Uploads:
    from python_multipart.exceptions import FormParserError
    from python_multipart.multipart import File, FormParser, parse_options_header

    kind, options = parse_options_header(content_type)
    if kind.lower() != b"multipart/form-data" or not options.get(b"boundary"):
        raise InvalidInputError("The body must be multipart/form-data, as `curl -F files=@story.txt` sends.")
    files, ended = Uploads(), []

    def refuse(_: object) -> None:
        raise InvalidInputError("Every part of the form must be a file with a name. Options go in the query.")

    def take(file: File) -> None:
        if len(files) == limits.LIST_ITEMS:
            raise TooLargeError(f"At most {limits.LIST_ITEMS:,} files can be sent at once.")
        file.file_object.seek(0)
        files.append(((file.file_name or b"").decode(errors="replace"), file.file_object.read()))

    try:
        parser = FormParser(
            "multipart/form-data",
            refuse,
            take,
            lambda: ended.append(True),
            options[b"boundary"],
            config={"MAX_MEMORY_FILE_SIZE": len(body) + 1},
        )
        parser.write(body)
        parser.finalize()
    except (FormParserError, ValueError) as error:
        if isinstance(error, InvalidInputError | TooLargeError):
            raise
        raise InvalidInputError("The form is malformed.") from None
    if not ended:
        raise InvalidInputError("The form is cut short, so nothing was imported.")
    return files
