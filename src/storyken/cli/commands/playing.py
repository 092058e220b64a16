"""Replies written by the chat model: one at a time, or in a chat."""

from typing import Annotated

import typer

from storyken import limits
from storyken.cli.parameters import StoryKey, given, listed
from storyken.cli.shell import Shell
from storyken.cli.speaking import speak
from storyken.cli.streams import text_or_input
from storyken.cli.topic import Topic

topic = Topic("Play a story")

Budget = Annotated[int | None, typer.Option(metavar="TOKENS", help="The most that a reply's context may cost.")]
MaxTokens = Annotated[int, typer.Option(metavar="TOKENS", help="The longest that a reply may be.")]


@topic.command("chat")
def chat(
    shell: Shell,
    story: StoryKey,
    to: Annotated[
        list[str] | None, typer.Option(metavar="NAMES", help="Who answers, unless a line starts with `@Name`.")
    ] = None,
    budget: Budget = None,
    max_tokens: MaxTokens = limits.DEFAULT_REPLY_TOKENS,
) -> None:
    """Play a story in the terminal, as its player.

    Whoever you address answers, or else those who are there. Type `/help` for the commands.
    """
    from storyken.cli.chat.loop import play

    shell.stays = True
    if not play(shell, story, listed(to) or [], given(budget=budget, max_tokens=max_tokens)):
        raise typer.Exit(1)


@topic.command("reply")
def reply(
    shell: Shell,
    story: StoryKey,
    character: Annotated[str, typer.Argument(metavar="CHARACTER", help="A character, or narrator.")],
    message: Annotated[
        str, typer.Argument(metavar="MESSAGE", help="What is said to them, or - to read it from standard input.")
    ] = "",
    speaker: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who says the message, if not the player.")
    ] = None,
    message_id: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Your own id for the message, so that a retry does not add it twice."),
    ] = None,
    replacing: Annotated[
        str | None,
        typer.Option("--regenerate", "--replacing", metavar="EVENT", help="Write this reply of theirs again."),
    ] = None,
    budget: Budget = None,
    max_tokens: MaxTokens = limits.DEFAULT_REPLY_TOKENS,
    check: Annotated[bool, typer.Option("--check", help="Check and mend the reply before it is shown.")] = False,
) -> None:
    """Have the model write a character's next line, and store it.

    The message is added first, and stays if the reply fails. To retry, leave it out. Ctrl-C cancels the reply.
    """
    options = given(speaker=speaker, message_id=message_id, replacing=replacing, budget=budget, max_tokens=max_tokens)
    speak(shell, shell.library.story(story).stream_reply(character, text_or_input(message), check=check, **options))
