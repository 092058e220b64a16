"""Who a request is about, from its `storyken` field, its wording and the story so far."""

from collections.abc import Sequence
from dataclasses import dataclass

from storyken import limits
from storyken.errors import TooLargeError
from storyken.knowledge.cast import Cast
from storyken.library.proxy.request import Wishes
from storyken.library.proxy.results import Json
from storyken.library.proxy.wording import Wording, labels
from storyken.story.fields import Name, checked
from storyken.story.names import fold, refuse_reserved
from storyken.story.world import Character

NAMELESS, NAMELESS_PLAYER = "Character", "User"


@dataclass(frozen=True)
class People:
    """Everyone goes by their main name."""

    speaker: str | None
    player: str
    members: list[str]  # the chat's characters, without the player
    arriving: list[str]  # those whom this request says are in the chat
    names: dict[str, str]  # each way that they may be written
    cast: tuple[Character, ...] | None  # to register, if it has changed

    @property
    def group(self) -> bool:
        return len(self.members) > 1


def people_of(messages: Sequence[Json], texts: Sequence[str], wording: Wording, wishes: Wishes, cast: Cast) -> People:
    names = {name: c.name for c in cast.characters.values() for name in (*c.aliases, c.name)}
    new: dict[str, str] = {}

    def main(written: str) -> str:
        refuse_reserved(name := checked(Name, written, "name"))
        spellings = (name, name.replace("_", " "))  # `name` fields may hold no spaces
        found = cast.setting.roster.matching(spellings[0]) or cast.setting.roster.matching(spellings[1])
        if len(found) > 1:
            cast.setting.roster.one(name)
        names[written] = cast.characters[found[0]].name if found else new.setdefault(fold(spellings[1]), name)
        return names[written]

    listed = [main(name) for name in wishes.members or wording.members]
    asked = wishes.character or (wording.speakers[0] if len(wording.speakers) == 1 else None)
    speaker = asked if not asked or asked == "@narrator" else main(asked)
    history = range(wording.start, len(messages))
    signed = {
        (message["role"], name): None
        for message in messages[wording.start :]
        if isinstance(name := message.get("name"), str) and name.strip() and not name.startswith("example_")
    }
    users = [name for role, name in signed if role == "user"]
    named = wishes.player or wording.player or cast.name(cast.options.player) or (users[-1] if users else None)
    player = main(named or NAMELESS_PLAYER)
    replies = [texts[at] for at in history if messages[at]["role"] == "assistant" and texts[at]]
    leads = [c.name for c in cast.setting.characters.values() if c.id in (cast.options.leads or [c.id])]
    leads = [name for name in leads if name not in (player, cast.name(cast.options.player))]
    heard = labels(replies, speaker, len(listed or leads) > 1) + [name for role, name in signed if role == "assistant"]
    if len(heard) + len(users) > limits.NEWCOMERS:
        raise TooLargeError(f"A chat has at most {limits.NEWCOMERS:,} speakers.")
    spoken = [main(name) for name in heard]
    names |= {name: main(name) for name in users}

    def among(*lists: Sequence[str | None]) -> list[str]:
        return [n for n in dict.fromkeys(n for each in lists for n in each) if n and n not in (player, "@narrator")]

    arriving = among(listed, [speaker])
    # Someone who has been trimmed out of the history is still in the chat, unless the client lists who is.
    members = arriving if listed else among([name for name in leads if name != NAMELESS], spoken, arriving)
    members = members or [NAMELESS]
    people = [Character(name=name) for name in members]
    if leads == [NAMELESS] and NAMELESS not in members:  # at last the character has a name
        people[0] = Character(id=cast.roster.one(NAMELESS), name=members[0])
    if speaker is None and len(members) == 1 and len(among(members, spoken, wording.speakers)) == 1:
        speaker = members[0]
    names |= {name: name for name in members}
    return People(speaker, player, members, arriving, names, None if set(members) == set(leads) else tuple(people))
