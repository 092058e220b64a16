"""Files as SillyTavern saves them."""

import base64
import io
import json
import struct
import zipfile
import zlib


def card(name="Mira", **data):
    return {"spec": "chara_card_v2", "data": {"name": name, "description": "{{char}} owes <USER> a horse.", **data}}


def book(*entries):
    return {"entries": {str(uid): {"uid": uid, **entry} for uid, entry in enumerate(entries)}}


def said(name, text, group=False, **more):
    avatar = {"original_avatar": f"{name}.png"} if group else {}
    return {"name": name, "is_user": name == "Wren", "mes": text, **avatar, **more}


def chat(*messages, **metadata):
    return "\n".join(map(json.dumps, [{"user_name": "unused", "chat_metadata": metadata}, *messages])).encode()


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def encoded(value):
    return base64.b64encode(json.dumps(value).encode())


def png(*chunks):
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IDAT", b"\0" * 9) + b"".join(chunks) + chunk(b"IEND", b"")


def zipped(name, data):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return buffer.getvalue()


def imported(library, folder, files, **options):
    for name, data in files.items():
        (folder / name).write_bytes(data if isinstance(data, bytes) else json.dumps(data).encode())
    return library.import_files([folder / name for name in files], **options)


def known(story, character, message="Well?"):
    return story.context(character, message).text
