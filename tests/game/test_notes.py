import threading
from collections import defaultdict
from itertools import count

import pytest

import storyken
from tests.scripted import Pause, text_of

_fresh = count()


def talk(library, text, npc="lydia", save="one", **more):
    """A game event, which needs no reply from a model."""
    library.game.event(save, "item_given", text, npc={"id": npc, "name": npc.title()}, player="Dov", **more)


def chat(library, lines, npc="lydia"):
    for _ in range(lines):
        talk(library, f"The courier brings parcel {next(_fresh)} today.", npc)


def seen(library, npc="lydia", save="one"):
    return library.game.save(save).context(npc, "What of the amulet?").text


def test_with_no_model_a_summary_is_made_of_their_own_extracts(library):
    library.game.turn("one", {"id": "lydia", "name": "Lydia"}, "Dov", "I hid the amulet under the well.")
    talk(library, "The jarl is a werewolf.", "belethor")
    notes = library.game.notes("one", "lydia")
    assert notes.summary() == ""
    made = notes.regenerate_summary()
    assert (made.by, made.text) == ("extracts", "Dov: I hid the amulet under the well.")
    assert "amulet" in library.game.turn("one", {"id": "lydia", "name": "Lydia"}, "Dov", "What do you remember?").reply
    for needs_model in (notes.diary.write, notes.proposals.propose):
        with pytest.raises(storyken.StorykenError, match="model"):
            needs_model()


def test_an_edited_summary_reaches_only_that_npc_and_goes_back_with_a_restore(library):
    talk(library, "Dov hands over a sword.", witnesses=["belethor"])
    save, notes = library.game.save("one"), library.game.notes("one", "lydia")
    first = save.events()[-1].id
    save.checkpoints.save("before")
    talk(library, "Dov leaves.")
    notes.edit_summary("I owe Dov my life.")
    assert "I owe Dov" in seen(library)
    assert "I owe Dov" not in seen(library, "belethor") + save.context("lydia", as_of=first).text
    assert not save.memories.list()
    save.checkpoints.restore("before")
    assert notes.summary() == ""
    save.undo()
    assert notes.summary_info().by == "person"
    notes.clear_summary()
    assert notes.summary() == ""


@pytest.mark.parametrize("edited", [False, True])
def test_a_summary_lies_dormant_once_a_view_that_it_drew_on_is_lost(library, edited):
    talk(library, "The amulet is under the well.")
    talk(library, "It rains.")
    save, notes = library.game.save("one"), library.game.notes("one", "lydia")
    text = notes.regenerate_summary().text
    if edited:
        notes.edit_summary(f"{text} So be it.")
    save.retract(save.events()[0].id)
    assert "amulet" not in seen(library)
    assert "amulet" in notes.summary_info().dormant
    save.undo()
    assert "amulet" in notes.summary()


def test_only_an_approved_fact_is_known_and_only_a_promoted_one_leaves_its_save(minded):
    talk(minded, "The amulet is under the well.")
    talk(minded, "Hello there.", save="two")
    save, proposals = minded.game.save("one"), minded.game.notes("one", "lydia").proposals
    [fact] = proposals.propose().items
    assert fact.evidence[0].quote == "The amulet is under the well"
    assert "Noted" not in seen(minded)
    with pytest.raises(storyken.ConflictError):
        proposals.promote(fact.id)
    save.checkpoints.save("before")
    proposals.approve(fact.id)
    assert "Noted" in seen(minded)
    assert "Noted" not in seen(minded, save="two")
    save.checkpoints.restore("before")
    assert "Noted" not in seen(minded)
    assert proposals.get(fact.id).status == "pending"
    proposals.approve(fact.id, "Noted: the amulet is in the well.")
    assert proposals.promote(fact.id).promoted == proposals.promote(fact.id).promoted
    assert [(f.npc, f.text) for f in minded.game.facts.list().items] == [("lydia", "Noted: the amulet is in the well.")]
    assert "Noted" in seen(minded, save="two")


def test_a_rejected_fact_is_not_proposed_again_even_in_other_words(minded, model):
    talk(minded, "The amulet is under the well.")
    proposals = minded.game.notes("one", "lydia").proposals
    proposals.reject(proposals.propose().items[0].id)
    talk(minded, "They repeat it.")
    model.answers["propose"] = {
        "facts": [
            {"quote": "The amulet is under the well", "text": "A well hides it."},
            {"quote": "They repeat it", "text": "noted, the amulet is under the well"},
            {"quote": "Nobody ever said this", "text": "Made up."},
        ]
    }
    assert proposals.propose().items == []
    assert "Noted" not in seen(minded)
    assert not minded.game.save("one").memories.list()


def test_a_diary_is_written_by_hand_or_by_the_model_and_can_be_searched(minded):
    talk(minded, "The amulet is under the well.")
    diary = minded.game.notes("one", "lydia").diary
    [written] = diary.write().items
    mine = diary.add("I dreamt of an amulet and a dragon.")
    assert [(e.id, e.by) for e in diary.list().items] == [(mine.id, "person"), (written.id, "model")]
    assert diary.list("DRAGON").items == [mine]
    assert diary.list(limit=1).next == 1
    assert diary.update(written.id, "The amulet troubles me.").edited
    talk(minded, "It rains.")
    assert [e.text for e in diary.write().items] == [mine.text, "The amulet troubles me."]
    assert "troubles me" in seen(minded)
    diary.remove(written.id)
    assert diary.write().items == [mine]


@pytest.mark.parametrize(
    ("switches", "purposes"),
    [({}, set()), ({"auto_notes": True}, {"diary", "summarize"}), ({"auto_proposals": True}, {"propose"})],
)
def test_each_switch_pays_only_for_its_own_work(minded, model, switches, purposes):
    minded.game.update(**switches)
    chat(minded, 102)
    save = minded.game.save("one")
    assert {job.purpose for job in save.work.status().next} == purposes
    assert save.work.wait().pending == 0
    assert {(call.purpose, call.character) for call in save.work.calls(100)} == {(p, "Lydia") for p in purposes}


def test_the_organizer_adds_to_an_edited_summary_and_never_changes_it(minded):
    minded.game.update(auto_notes=True)
    chat(minded, 2)
    notes = minded.game.notes("one", "lydia")
    notes.edit_summary("I serve Dov.")
    chat(minded, 100)
    minded.game.save("one").work.wait()
    assert notes.summary().startswith("I serve Dov.\n\nIt began")


def test_an_npc_found_idle_is_looked_at_again_once_something_reaches_them(minded):
    minded.game.update(auto_proposals=True)
    chat(minded, 17)
    chat(minded, 1, "belethor")
    save = minded.game.save("one")
    assert save.work.status().pending == 0
    talk(minded, "A dragon lands.", "belethor", witnesses=["lydia"])
    assert save.work.status().pending == 0
    chat(minded, 1, "belethor")  # her stretch ends when the story moves on without her
    assert [job.character for job in save.work.status().next] == ["Lydia"]


def test_failed_notes_show_and_can_be_retried(minded, model):
    talk(minded, "The amulet is under the well.")
    working, model.answers["diary"] = model.answers["diary"], {"quote": "never said at all", "text": "Lies."}
    save, diary = minded.game.save("one"), minded.game.notes("one", "lydia").diary
    with pytest.raises(storyken.ModelError):
        diary.write()
    assert [job.purpose for job in save.work.status().failed] == ["diary"]
    model.answers["diary"] = working
    assert not save.work.retry().failed
    assert diary.list().total == 1


def test_late_work_from_an_abandoned_future_is_never_seen(tmp_path, model):
    pause = model.answers["diary"] = Pause(model.answers["diary"])
    with storyken.open(tmp_path, embedder="none", model=model) as library:
        talk(library, "Hello there, housecarl.")
        save, notes = library.game.save("one"), library.game.notes("one", "lydia")
        save.checkpoints.save("before")
        library.game.update(auto_notes=True, auto_proposals=True)
        chat(library, 30)
        assert pause.reached.wait(30)
        save.checkpoints.restore("before")
        pause.release.set()
        assert save.work.wait().pending == 0
        assert notes.diary.list().total == notes.proposals.list().total == 0
        assert "Noted" not in seen(library)


@pytest.mark.parametrize("meanwhile", ["edit", "restore"])
def test_a_slow_regeneration_gives_way(minded, model, meanwhile):
    talk(minded, "Hello there.")
    save, notes, errors = minded.game.save("one"), minded.game.notes("one", "lydia"), []
    save.checkpoints.save("before")
    talk(minded, "The amulet is under the well.")
    pause = model.answers["summarize"] = Pause(lambda prompt: {"summary": text_of(prompt)})

    def regenerate():
        with pytest.raises(storyken.ConflictError) as caught:
            notes.regenerate_summary()
        errors.append(caught)

    thread = threading.Thread(target=regenerate)
    thread.start()
    assert pause.reached.wait(30)
    notes.edit_summary("Mine.") if meanwhile == "edit" else save.checkpoints.restore("before")
    pause.release.set()
    thread.join()
    assert errors
    assert notes.summary() == ("Mine." if meanwhile == "edit" else "")


def test_bad_notes_are_refused(library):
    talk(library, "Hello there.")
    notes, save = library.game.notes("one", "lydia"), library.game.save("one")
    for text in ("", "  ", "x" * 4_001, None):
        for write in (notes.edit_summary, notes.diary.add):
            with pytest.raises(storyken.StorykenError):
                write(text)
    with pytest.raises(storyken.InvalidInputError):
        save.memories.add(character="lydia", kind="summary", body="All of it.")
    for missing in (library.game.notes("one", "nobody").summary_info, lambda: notes.proposals.approve("x")):
        with pytest.raises(storyken.NotFoundError):
            missing()


def test_a_vault_carries_the_diary_and_leaves_the_summary_and_rejections_alone(minded):
    talk(minded, "The amulet is under the well.")
    notes, memories = minded.game.notes("one", "lydia"), minded.game.save("one").memories
    notes.regenerate_summary()
    notes.diary.write()
    notes.diary.add("A long day.")
    notes.proposals.reject(notes.proposals.propose().items[0].id)
    before = notes.summary_info(), notes.diary.list(), notes.proposals.list()
    read = memories.import_vault(memories.export_vault())
    assert (read.added, read.updated, read.unchanged, read.warnings) == (0, 0, 2, [])
    assert (notes.summary_info(), notes.diary.list(), notes.proposals.list()) == before


def test_an_npcs_prompt_has_their_summary_and_approved_facts(minded, model):
    talk(minded, "The amulet is under the well.")
    notes = minded.game.notes("one", "lydia")
    notes.edit_summary("I owe Dov my life.")
    notes.proposals.approve(notes.proposals.propose().items[0].id, "Dov fears spiders.")
    model.answers = defaultdict(lambda: '{"reply": "Yes.", "actions": []}')
    minded.game.turn("one", {"id": "lydia", "name": "Lydia"}, "Dov", "Good morning.")
    assert all(words in text_of(model.prompts[-1]) for words in ("I owe Dov my life.", "Dov fears spiders."))
