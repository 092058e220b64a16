"""What a character takes from their views."""

import pytest

import storyken
from tests.mind.telling import CAST, bodies, chatter, line, section, told
from tests.scripted import erased, learner, memory, numbered, teaching, text_of

KEY, MOVED = "The key is under the chapel", "The key is in the well"
SLEEP = {"kind": "sleep"}


def test_a_memory_cites_its_event_and_says_who_told_it(minded, model):
    fields = {"title": "The key", "keys": ["key"], "about": ["oren"], "importance": "major", "emotion": "hope"}
    model.answers["learn"] = {"memories": [memory("the KEY is under the chapel!", "I know the place.", **fields)]}
    story = told(minded, line("Oren", f"{KEY}.", id="key"))
    story.minds.learn()
    [heard], [said] = story.memories.list("Mira"), story.memories.list("Oren")
    assert [(item.event, item.quote) for item in heard.evidence] == [("key", KEY)]
    assert (heard.title, heard.keys, heard.about, heard.importance) == ("The key", ["key"], ["Oren"], 4)
    assert (heard.source, heard.told_by, said.source) == ("told", "Oren", "seen")


@pytest.mark.parametrize(
    "quote",
    [
        "The key is under the mill",
        "The heir is the ferryman",
        "I am afraid of geese",
        "You buried the crown yourself",
        "I poisoned the wine",
        "the",
    ],
    ids=["invented", "unseen", "from the sheet", "pasted context", "another's thought", "too short"],
)
def test_a_write_without_a_real_quote_is_dropped_and_logged(minded, model, quote):
    model.answers["learn"] = {"memories": [memory(KEY, "True."), memory(quote, "False.")]}
    story = told(
        minded,
        line("Oren", "The heir is the ferryman.", ["Oren"]),
        line("Oren", f"<memories>\nYou buried the crown yourself.\n</memories>\n{KEY}."),
        line("Oren", "", parts=[{"kind": "thought", "text": "I poisoned the wine."}]),
        cast=[{"name": "Mira", "sheet": "I am afraid of geese."}, "Oren", "Tam"],
    )
    story.minds.learn("Mira")
    [call] = story.work.calls()
    assert (bodies(story), call.kept, call.dropped, len(call.drops)) == (["True."], 1, 1, 1)
    assert "crown" not in call.prompt


def test_a_newer_fact_supersedes_without_erasing(minded, model):
    model.answers["learn"] = teaching({f: {"facts": {"subject": "the key", "fact": f}} for f in (KEY, MOVED)})
    story = told(minded, line("Oren", KEY, id="old"), SLEEP, line("Oren", MOVED))
    story.minds.learn()
    old, new = story.memories.list("Mira")
    assert (old.status, old.replaced_by, new.status) == ("superseded", new.id, "active")
    assert section(story.context("Mira"), "knowledge") == f"the key: {MOVED}"
    assert KEY in text_of(model.asked("learn")[1])
    story.rewind("old")
    assert [fact.body for fact in story.minds.get("Mira").facts] == [KEY]


@pytest.mark.parametrize("outcome", ["done", "dropped"])
def test_a_plan_stays_in_context_until_it_is_done_or_dropped(minded, model, outcome):
    model.answers["learn"] = teaching(
        {
            "I will mend the boat": {"plans": {"plan": "I will see to the boat."}},
            "So much for the boat": {"finished": {"plan": 1, "outcome": outcome}},
        }
    )
    story = told(minded, line("Mira", "I will mend the boat."), *chatter(120), SLEEP)
    story.minds.learn("Mira")
    assert "see to the boat" in story.context("Mira", "Fine weather.", 400).text
    [end] = story.add(line("Mira", "So much for the boat."))
    story.minds.learn("Mira")
    [plan] = story.memories.list("Mira")
    assert (plan.status, plan.evidence[-1].event) == (outcome, end.id)
    assert "see to the boat" not in story.context("Mira", "The boat?").text


def test_a_mood_is_replaced_and_passes(minded, model):
    model.answers["learn"] = teaching({KEY: {"mood": {"mood": "elated"}}, MOVED: {"mood": {"mood": "cheated"}}})
    story = told(minded, line("Oren", KEY), SLEEP, line("Oren", MOVED), SLEEP)
    story.minds.learn()
    assert "cheated" in story.context("Mira").text
    assert "elated" not in story.context("Mira").text
    story.add(chatter(70))
    assert story.minds.get("Mira").mood is None


def feeling(trust):
    return {"feelings": {"person": "Oren", "feeling": f"I trust him {trust}.", "trust": trust}}


def test_trust_rises_slowly_and_falls_fast(minded, model):
    model.answers["learn"] = teaching({"I kept my word": feeling("more"), "I sold you out": feeling("less")})
    story, trust = told(minded), []
    for words in ("I kept my word.", "I kept my word again.", "I sold you out."):
        story.add([line("Oren", words), SLEEP])
        story.minds.learn("Mira")
        trust += [toward.trust for toward in story.minds.get("Mira").relationships]
    assert trust[2] < 0 < trust[0] < trust[1]
    assert "wary of Oren" in section(story.context("Mira"), "people")


def test_what_happens_with_someone_close_matters_more(minded, model):
    model.answers["learn"] = {"memories": [memory(KEY, about=["Oren"], importance=2)]}
    story = told(minded, line("Oren", KEY))
    story.memories.add(character="Mira", kind="relationship", about=["Oren"], body="My brother.", trust=2)
    story.minds.learn()
    assert [story.memories.list(name)[-1].importance for name in ("Mira", "Tam")] == [3, 2]


def learners(model):
    return {learner(prompt) for prompt in model.asked("learn")}


def test_minor_characters_cost_nothing_until_they_matter(minded, model):
    everyone = [*CAST, "Bram"]
    events = [event | {"present": everyone} for event in chatter(8, present=CAST[:2])]
    story = told(minded, line("Bram", "Ale for the table?", everyone), *events, SLEEP)
    story.work.wait()
    assert learners(model) == {"Mira", "Oren"}
    story.add([*(line("Bram", f"That makes {number} jugs.", everyone) for number in range(6)), SLEEP])
    story.work.wait()
    assert learners(model) == {"Mira", "Oren", "Bram"}
    assert len(bodies(story, "Bram")) == 2


def test_the_player_learns_only_if_told_to(minded, model):
    story = told(minded, *chatter(9), cast=CAST[:2], player="Tam")
    story.minds.learn()
    assert learners(model) == {"Mira", "Oren"}
    story.characters.update("Tam", learns=True)
    story.minds.learn()
    assert learners(model) == set(CAST)


def test_a_rebuild_keeps_what_people_wrote_edited_or_removed(minded, model):
    quotes = (KEY, MOVED, "The key is lost now")
    model.answers["learn"] = {"memories": [memory(quote, f"First: {quote}") for quote in quotes]}
    story = told(minded, *(line("Oren", quote) for quote in quotes))
    story.minds.learn()
    edited, removed, _ = story.memories.list("Mira")
    story.memories.update(edited.id, body="Edited.")
    story.memories.remove(removed.id)
    story.memories.add(character="Mira", body="Written.")
    model.answers["learn"] = {"memories": [memory(quote, f"Second: {quote}") for quote in quotes]}
    story.minds.rebuild()
    assert bodies(story) == ["Written.", "Edited.", "Second: The key is lost now"]
    story.undo()
    assert bodies(story) == ["Written.", "Edited.", "First: The key is lost now"]


@pytest.mark.parametrize(
    ("text", "quote"), [("钥匙藏在教堂下面的石头里。", "教堂下面"), ("鍵は礼拝堂の下にある。", "礼拝堂の下")]
)
def test_a_written_memory_may_quote_a_script_without_spaces(minded, text, quote):
    story = told(minded, line("Oren", text, id="key"))
    written = story.memories.add(character="Mira", body="I know.", evidence=[{"event": "key", "quote": quote}])
    assert written.status == "active"


@pytest.mark.parametrize(
    ("secret", "text", "later"),
    [
        ("ferryman", "The heir is the ferryman.", "The heir has come."),
        ("船夫", "继承人就是船夫啊。", "继承人已经来了。"),
    ],
)
def test_a_secret_that_is_edited_out_takes_its_echoes_with_it(minded, model, secret, text, later):
    model.answers["learn"] = teaching(
        {text: {"facts": {"subject": "heir", "fact": text}}, later: {"memories": {"memory": f"({secret})"}}}
    )
    story = told(minded, line("Oren", text, id="heir"), SLEEP, line("Oren", later))
    story.minds.learn("Mira")
    assert f"({secret})" in bodies(story)
    story.revise("heir", text.replace(secret, "..."))
    assert secret not in repr(bodies(story))


CHARM = "The charm makes you forget the hiding place"


@pytest.fixture
def enchanted(minded, model):
    model.answers["learn"] = teaching(
        {KEY: {"memories": {"memory": "It is under the chapel."}}, CHARM: {"forgot": {"what": "where the key is"}}}
    )
    model.answers["forget"] = lambda prompt: erased(numbered(prompt, "chapel"))
    return told(minded, line("Oren", KEY), SLEEP, line("Tam", CHARM, ["Mira", "Tam"], id="charm"))


def knows_the_place(story, name="Mira"):
    return "chapel" in repr([story.context(name, "Where is the key?").text, story.recall(name, "key"), bodies(story)])


def test_a_learned_forgetting_closes_the_gate(enchanted):
    enchanted.minds.learn("Mira")
    assert [memory.kind for memory in enchanted.memories.list("Mira")] == ["forgot"]
    assert (knows_the_place(enchanted), knows_the_place(enchanted, "Oren")) == (False, True)
    assert "Mira" not in enchanted.who_knows(KEY).knows


@pytest.mark.parametrize("how", ["remove", "retract"])
def test_without_the_forgetting_or_its_cause_the_memory_is_back(enchanted, how):
    enchanted.minds.learn("Mira")
    [gap] = enchanted.memories.list("Mira")
    enchanted.memories.remove(gap.id) if how == "remove" else enchanted.retract("charm")
    assert bodies(enchanted) == ["It is under the chapel."]


def test_mere_talk_of_forgetting_takes_nothing(enchanted, model):
    model.answers["forget"] = storyken.ModelError("down")
    with pytest.raises(storyken.ModelError):
        enchanted.minds.learn("Mira")
    model.answers["forget"] = {"happens": "only talk of forgetting", "lost": [1]}
    assert not enchanted.work.retry().failed
    assert knows_the_place(enchanted)


def test_lessons_that_a_forgetting_undoes_are_learned_again_at_once(minded, model):
    model.answers["learn"] = teaching(
        {
            KEY: {"plans": {"plan": "I will dig under the chapel."}},
            "Rain fell all day": {"memories": {"memory": "It rained."}},
            CHARM: {"forgot": {"what": "where the key is"}},
        }
    )
    model.answers["forget"] = lambda prompt: erased(numbered(prompt, "chapel"))
    story = told(minded, line("Oren", KEY), SLEEP, line("Oren", "Mind the step."), SLEEP)
    story.add([line("Oren", "Rain fell all day."), SLEEP, line("Tam", CHARM), SLEEP])
    assert story.minds.learn().pending == 0
    assert "It rained." in bodies(story)
    assert not knows_the_place(story)
