"""The card inside a PNG. The picture itself is never decoded."""

import base64
import struct
import zlib
from collections.abc import Iterator

from storyken import limits
from storyken.errors import InvalidInputError, TooLargeError

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_DAMAGED = "The image is damaged or cut short, so its card cannot be read."


def is_png(data: bytes) -> bool:
    return data.startswith(_SIGNATURE)


def card_in(data: bytes) -> bytes:
    """The card's JSON."""
    found = {keyword: (kind, body) for keyword, kind, body in _texts(data) if keyword in (b"chara", b"ccv3")}
    if not found:
        raise InvalidInputError("The image holds no character card. Editors and chat apps often strip it out.")
    kind, body = found.get(b"ccv3") or found[b"chara"]
    try:
        if kind == b"zTXt":
            body = _inflated(body[1:])
        elif kind == b"iTXt":
            _language, _title, text = body[2:].split(b"\0", 2)
            body = _inflated(text) if body[0] else text
        if len(body) > limits.CARD_BYTES:
            raise TooLargeError(f"The image's card is past the limit of {limits.CARD_BYTES // 2**20} MB.")
        return body if body.lstrip().startswith(b"{") else base64.b64decode(body + b"==", altchars=b"-_")
    except TooLargeError:
        raise
    except (ValueError, zlib.error):
        raise InvalidInputError(_DAMAGED) from None


def _inflated(data: bytes) -> bytes:
    return zlib.decompressobj().decompress(data, limits.CARD_BYTES + 1)


def _texts(data: bytes) -> Iterator[tuple[bytes, bytes, bytes]]:
    at = len(_SIGNATURE)
    for _ in range(limits.PNG_CHUNKS):
        if at + 12 > len(data):
            raise InvalidInputError(_DAMAGED)
        size, kind = struct.unpack_from(">I4s", data, at)
        if kind == b"IEND":
            return
        if kind in (b"tEXt", b"zTXt", b"iTXt"):
            keyword, _nul, body = data[at + 8 : at + 8 + size].partition(b"\0")
            yield keyword.lower(), kind, body
        at += size + 12
    raise TooLargeError(f"An image may have {limits.PNG_CHUNKS:,} chunks.")
