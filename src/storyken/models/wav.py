"""Checks WAV files. The standard library's reader refuses float samples, which speech servers send."""

import struct

_MOST_CHUNKS = 1000


def whole_wav(data: bytes) -> bytes | None:
    """The file, or None if it is not a WAV with sound in it. One that was streamed gets its true lengths."""
    if data[:4] != b"RIFF" or data[8:12] != b"WAVE":
        return None
    at, has_format = 12, False
    for _ in range(_MOST_CHUNKS):
        if (left := len(data) - at - 8) <= 0:
            break
        name, size = struct.unpack_from("<4sI", data, at)
        if name == b"fmt " and 16 <= size <= left:
            has_format = all(struct.unpack_from("<HHI", data, at + 8))  # the coding, the channels and the rate
        elif name == b"data" and has_format:
            size = min(size or left, left)
            lengths = struct.pack("<I", len(data) - 8), struct.pack("<I", size)
            return b"".join([b"RIFF", lengths[0], data[8 : at + 4], lengths[1], data[at + 8 :]])
        at += 8 + size + size % 2
    return None
