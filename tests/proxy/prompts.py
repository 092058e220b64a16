"""Requests in the shapes that role-play clients send."""

import json

MEMBERS = "Mira Vale, Oren, Bram"


def system(text, **more):
    return {"role": "system", "content": text, **more}


def user(text):
    return {"role": "user", "content": text}


def reply(text, **more):
    return {"role": "assistant", "content": text, **more}


def solo(*history, **fields):
    head = [
        system("Write Mira Vale's next reply in a fictional chat between Mira Vale and Ash."),
        system("Mira Vale keeps bees."),
        system("Any honey?", name="example_user"),
        system("None for you.", name="example_assistant"),
        system("[Start a new Chat]"),
    ]
    return {"model": "m", "messages": [*head, *history], **fields}


def group(speaker, *history, **fields):
    head = [system(f"Write {speaker}'s next reply in a fictional chat between {speaker} and Ash.")] if speaker else []
    tail = [system(f"[Write the next reply only as {speaker}.]")] if speaker else []
    start = system(f"[Start a new group chat. Group members: {MEMBERS}]")
    return {"model": "m", "messages": [*head, start, *history, *tail], **fields}


def strict(body):
    """One system message, then turns that alternate from the user's."""
    merged = []
    for message in body["messages"]:
        late = any(each["role"] != "system" for each in merged)
        role = "user" if late and message["role"] == "system" else message["role"]
        if merged and merged[-1]["role"] == role:
            merged[-1]["content"] += "\n\n" + message["content"]
        else:
            merged.append({"role": role, "content": message["content"]})
    if merged[1]["role"] != "user":
        merged.insert(1, user("[Start a new chat]"))
    return body | {"messages": merged}


def turns(*texts):
    return [(user if at % 2 else reply)(text) for at, text in enumerate(texts)]


def words(body):
    return json.dumps(body, ensure_ascii=False)


GATHERED = [
    reply("Mira Vale: Wipe your boots."),
    reply("Oren: The cart is loaded."),
    reply("Bram: Good evening."),
    user("Who fed the mule?"),
]
PARTED = [*GATHERED, system("System: Bram leaves the room."), user("The password is otter."), reply("Oren: Noted.")]
