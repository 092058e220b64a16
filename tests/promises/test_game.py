"""An NPC depends on no other NPC's talk, no other save, and no future that was taken back."""

import re
import tempfile
from contextlib import contextmanager

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

import storyken
from tests.embedders import HashEmbedder
from tests.scripted import ScriptedModel, text_of

NPCS = ("mira", "oren", "tam")
TEXTS = ("The key is under the mill.", "Where is the key?", "Wolves took the key.", "What of the wolves?", "Follow me.")
happenings = st.tuples(
    st.sampled_from(["turn", "turn", "event", "answered event"]),
    st.sampled_from(["s", "s", "s", "other"]),
    st.lists(st.sampled_from(NPCS), min_size=1, max_size=2),  # the NPC, and perhaps a witness
    st.sampled_from(TEXTS),
    st.sampled_from([None, "Inn", "Mill"]),
)
steps = st.lists(happenings | happenings | st.sampled_from([("save",), ("load",)]), min_size=4, max_size=14)
LAST = [("turn", "s", ["mira"], text, None) for text in ("Where is the key?", "What of the wolves?")]


@contextmanager
def opened(mock):
    model = ScriptedModel(reply=lambda prompt: f"I have {text_of(prompt).count('key')} things to say.")
    with (
        tempfile.TemporaryDirectory() as folder,
        storyken.open(folder, embedder=HashEmbedder(), background=False, **{} if mock else {"model": model}) as library,
    ):
        library.game.update(history_limit=2)
        for npc in NPCS:
            library.game.bios.add(npc, npc.title(), f"{npc.title()} lives here.")
        yield library.game, model


def play(game, model, script, save):
    """What Mira says in the save `s` and is prompted with, for each step that stands at the end."""
    game.event(save, "location_entered", "It begins.", player="Ash")
    checkpoints, seen = game.save(save).checkpoints, []
    checkpoints.save("quick")
    saved = []
    for step in script:
        if step == ("save",):
            checkpoints.save("quick", replace=True)
            saved = list(seen)
        elif step == ("load",):
            checkpoints.restore("quick")
            seen = list(saved)
        else:
            kind, where, (npc, *witnesses), text, place = step
            session, who = save if where == "s" else where, {"id": npc, "name": npc.title()}
            more = {"witnesses": witnesses, "context": place and {"location": place}}
            model.prompts.clear()
            if kind == "turn":
                turn = game.turn(session, who, "Ash", text, **more)
            else:
                turn = game.event(session, "item_given", text, npc=who, player="Ash", respond=kind != "event", **more)
            prompts = [re.sub(r"\bx\d{4,}", "CODE", text_of(prompt)) for prompt in model.prompts]
            if where == "s":
                seen.append((step, turn and npc == "mira" and (turn.reply, turn.actions, prompts)))
    return seen


def reworded(step):
    """Mira may know that she was away, but nothing of what was said then, or where."""
    kind, where, people, *_ = step
    return step if "mira" in people else (kind, where, people, "The key is in the crypt, with the wolves.", "Crypt")


@settings(max_examples=20, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck))
@given(steps, st.booleans())
@example([("turn", "s", ["oren"], TEXTS[0], "Inn"), ("turn", "s", ["mira"], TEXTS[1], None)], False)
@example(
    [("turn", "s", ["mira"], TEXTS[0], "Inn"), ("save",), ("event", "s", ["mira"], TEXTS[2], "Mill"), ("load",)], True
)
def test_an_npc_depends_only_on_what_they_lived_in_this_playthrough(script, mock):
    with opened(mock) as (game, model):
        lived = play(game, model, [*script, *LAST], "s")
    # What another NPC answers in her hearing may rightly come from their own talks, so those are left as they were.
    overheard = {step[2][0] for step, _ in lived if step[0] != "event" and "mira" in step[2]} - {"mira"}
    plain = [step if overheard else reworded(step) for step, _ in lived]
    with opened(mock) as (game, model):
        assert [said for _, said in play(game, model, plain, "fresh")] == [said for _, said in lived]
