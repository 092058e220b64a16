import re

import pytest
from playwright.sync_api import expect

import storyken
from tests.scripted import DEFAULTS, Pause, erased, numbered, teaching

HTML = "<img src=x onerror=alert(1)> & <b>bold</b>"


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).press("Enter")


def choose(page, words, action):
    """From the menu of the item with these words."""
    page.get_by_role("button", name=f"Change “{words}").click()
    press(page.locator(".menu"), action)


def submit(page, action="Save"):
    press(page.get_by_role("dialog"), action)
    expect(page.locator("dialog, main[aria-busy]")).to_have_count(0)


def undo(page):
    page.get_by_role("button", name="Undo").last.click()


def test_personality_mood_plans_and_trust_are_edited_with_no_model(studio, example):
    page = studio.open("mind", example)
    expect(page.get_by_role("heading", level=1)).to_have_text("Isbet’s mind")
    studio.audit("overview")

    trust = page.get_by_role("slider", name="Trust")
    expect(trust).to_have_attribute("aria-valuetext", "very suspicious")
    trust.press("ArrowLeft")
    trust.press("ArrowLeft")
    expect(page.get_by_text("extremely suspicious")).to_be_visible()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    press(page, "Add a trait")
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_have_count(44)
    studio.audit("add-trait")
    page.get_by_label("Find a trait").fill("jealous")
    page.get_by_role("dialog").get_by_role("listitem").get_by_role("button").last.click()
    expect(page.get_by_role("slider", name="Jealousy")).to_be_focused()
    press(page, "Remove Warmth")
    expect(page.get_by_role("slider", name="Warmth")).to_have_count(0)
    assert example.minds.get("Isbet").traits == {"trust": -3, "courage": 1.5, "patience": 2, "jealousy": 1}
    undo(page)
    expect(page.get_by_role("slider", name="Warmth")).to_have_value("-1")

    press(page, "New mood")
    page.get_by_label("Emotion").fill("dread")
    page.get_by_label("own words").fill(HTML)
    page.reload()
    press(page, "New mood")
    expect(page.get_by_label("own words")).to_have_value(HTML)
    submit(page)
    expect(page.get_by_role("region", name="Mood")).to_contain_text(f"Mild dread{HTML}")
    expect(page.get_by_role("button", name="New mood")).to_be_focused()

    tick = page.get_by_role("button", name="Done: I will fetch")
    tick.click()
    expect(tick).to_have_attribute("aria-pressed", "true")
    press(page, "Add a plan")
    page.get_by_label("own words").fill("I will speak up.")
    submit(page)
    choose(page, "I will speak up", "Drop")
    expect(page.get_by_text("Dropped", exact=True)).to_be_visible()
    assert [plan.status for plan in example.minds.memories("Isbet", kind="intention").items] == ["dropped", "done"]

    example.add({"text": "The wind drops."})
    undo(page)
    expect(page.get_by_text("The story has changed since")).to_be_visible()
    assert example.events()[-1].text == "The wind drops."

    choose(page, "She could have named", "Raise or lower trust…")
    page.get_by_label("What it did to their trust").select_option("Trust fell a lot")
    page.get_by_label("own words").fill("She used me.")
    submit(page)
    expect(page.get_by_role("meter", name="Trust in Nell")).to_have_attribute("aria-valuetext", "Distrust")

    press(page, "Learn now")
    expect(page.get_by_role("dialog").get_by_role("link")).to_have_attribute("href", "#/settings")
    page.keyboard.press("Escape")
    press(page, "Sleep…")
    submit(page, "Sleep")
    assert example.events()[-1].kind == "sleep"
    page.get_by_role("link", name="Nell", exact=True).click()
    expect(page.get_by_text("Average in every way")).to_be_visible()
    studio.audit("blank")


def test_memories_are_searched_paged_written_and_removed(studio, example):
    chores = [{"character": "Isbet", "body": f"I trimmed wick {n}.", "importance": 1} for n in range(25)]
    example.memories.extend(chores)
    page = studio.open("mind", example, character="Isbet", tab="memories")
    rows = page.locator(".memory")
    studio.audit("memories")
    press(page, "Next")
    expect(page.get_by_text("21 to 32 of 32")).to_be_visible()
    page.get_by_label("Search memories").fill("pints")
    expect(rows).to_have_count(1)
    page.reload()
    expect(rows.get_by_role("link")).to_have_attribute("href", re.compile(r"/story\?at=oil&as=Isbet$"))
    page.get_by_label("Strength").select_option("Faded")
    press(page, "Show everything")
    expect(rows).to_have_count(20)

    press(page, "Add a memory")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("own words").fill(HTML)
    dialog.get_by_label("Find a moment").fill("Corvin paid me twenty crowns")
    press(dialog, "Find")
    expect(dialog.get_by_role("button", name="Use", exact=True).first).to_be_visible()
    expect(dialog).not_to_contain_text("It was me, miss")
    dialog.get_by_label("Find a moment").fill("I have a lamp to trim")
    dialog.get_by_label("Find a moment").press("Enter")
    press(dialog.locator(".mind-moments > div", has_text="lamp to trim"), "Use")
    dialog.get_by_text("More details").click()
    dialog.get_by_label("Told by").fill("Nell")
    dialog.get_by_label("Strength").select_option("Always fading")
    studio.audit("memory-form")
    submit(page)
    expect(rows.first).to_contain_text(HTML)
    choose(page, "<img", "Edit…")
    dialog.get_by_label("Importance").select_option("5")
    submit(page)
    (new,) = example.minds.memories("Isbet", "onerror").items
    assert (new.importance, new.strength, new.told_by, new.evidence[0].event) == (5, "fading", "Nell", "air")

    choose(page, "<img", "Remove…")
    submit(page, "Remove")
    expect(rows.first).not_to_contain_text(HTML)
    undo(page)
    expect(rows.first).to_contain_text(HTML)
    example.retract("air")
    page.get_by_label("State").select_option("Dormant")
    expect(rows).to_have_text([re.compile("Dormant.*no longer has")])


def test_learning_shows_progress_failures_forgettings_and_the_cost_of_a_rebuild(studio_of, minded, model):
    key, charm = "The key is under the chapel", "The charm makes you forget the hiding place"
    story = minded.create_story(cast=[{"name": "Mira", "traits": {"trust": 1}}, "Oren"], effort="minimal")
    for text in (key, "Rain fell all day", charm):
        story.add([{"speaker": "Oren", "text": text, "present": ["Mira", "Oren"]}, {"kind": "sleep"}])
    lessons = teaching(
        {
            key: {"memories": {"memory": "It is under the chapel."}},
            "Rain fell all day": {"memories": {"memory": "It rained."}},
            charm: {"forgot": {"what": "where the key is"}},
        }
    )
    model.answers |= {"learn": storyken.ModelError("The model is away."), "forget": lambda p: erased(numbered(p, key))}
    studio = studio_of(minded)
    studio.refusals = True
    page = studio.open("mind", story, character="Mira", tab="memories")
    expect(page.get_by_text("No memories yet")).to_be_visible()
    press(page, "Learn now")
    expect(page.get_by_role("main")).to_contain_text("Learning for Mira: The model is away.")
    model.answers["learn"] = lessons
    studio.audit("failed")
    press(page, "Retry")
    expect(page.locator(".memory", has_text="It rained.")).to_contain_text("Learned")
    expect(page.locator(".memory", has_text="A forgetting")).to_contain_text("only that something is missing")
    expect(page.get_by_role("main")).not_to_contain_text("under the chapel")
    studio.audit("learned")

    choose(page, "There is a gap", "Give it back…")
    submit(page, "Give it back")
    expect(page.get_by_role("main")).to_contain_text("under the chapel")

    asked, pause = len(model.asked("learn")), Pause(lessons)
    model.answers["learn"] = lambda prompt: (pause if len(model.asked("learn")) == asked + 2 else lessons)(prompt)
    press(page, "Rebuild…")
    requests = story.minds.estimate(rebuild=True).requests
    expect(page.get_by_role("dialog")).to_contain_text(f"RequestsAbout {requests}")
    studio.audit("rebuild")
    assert len(model.asked("learn")) == asked
    submit(page, "Rebuild")
    expect(page.get_by_text(f"1 of about {requests}")).to_be_visible()
    page.get_by_role("link", name="Overview").click()
    expect(page.get_by_role("slider")).to_be_visible()
    expect(page.get_by_role("progressbar")).to_have_attribute("value", "1")
    studio.audit("progress")
    pause.release.set()
    expect(page.get_by_text("Every mind is rebuilt.")).to_be_visible()
    expect(page.get_by_role("progressbar")).to_have_count(0)

    story.add({"speaker": "Oren", "text": "The bell rang twice", "present": ["Mira", "Oren"]})
    model.answers["learn"] = pause = Pause(teaching({"bell rang twice": {"memories": {"memory": "A bell rang."}}}))
    press(page, "Sleep…")
    submit(page, "Sleep")
    expect(page.get_by_role("progressbar", name="Sleeping on it")).to_be_visible()
    pause.release.set()
    expect(page.get_by_text("A bell rang.")).to_be_visible()


def test_facts_are_reviewed_and_promoted_and_notes_are_kept(studio_of, minded, model):
    said = ["I hid the amulet under the well.", f"My sister wrote {HTML}"]
    model.answers["propose"] = {"facts": [{"quote": line, "text": f"Dov said: {line}"} for line in said]}
    model.answers["summarize"] = lambda prompt: DEFAULTS["summarize"](prompt) | {"summary": "Dov told me things."}
    for line in said:
        minded.game.turn("save-1", {"id": "lydia", "name": "Lydia"}, "Dov", line)
    notes, studio = minded.game.notes("save-1", "lydia"), studio_of(minded)
    page = studio.open("mind", minded.game.save("save-1"), tab="facts")
    press(page, "Propose facts")
    amulet, sister = (page.locator(".proposal", has_text=words) for words in ("amulet", HTML))
    press(sister, "Reject")
    expect(amulet.get_by_role("button", name="Approve")).to_be_focused()
    press(amulet, "Reword…")
    page.get_by_label("The fact").fill("The amulet is under the well.")
    submit(page, "Save and approve")
    expect(amulet).to_contain_text("Approved")
    studio.audit("facts")
    press(amulet, "Promote to every save…")
    submit(page, "Promote")
    expect(amulet).to_contain_text("In every save")
    assert [fact.text for fact in minded.game.facts.list().items] == ["The amulet is under the well."]
    assert notes.proposals.list(status="rejected").total == 1

    page.get_by_role("link", name="Summary and diary").click()
    press(page, "Write")
    page.get_by_role("dialog").get_by_role("textbox").fill(HTML)
    submit(page)
    expect(page.get_by_role("region", name="The story so far")).to_contain_text(HTML)
    press(page, "Regenerate")
    submit(page, "Regenerate")
    expect(page.get_by_text("Dov told me things.")).to_be_visible()
    undo(page)
    expect(page.get_by_text("Edited by you.")).to_be_visible()
    assert notes.summary() == HTML

    press(page, "Bring up to date")
    choose(page, "Noted", "Edit…")
    page.get_by_label("The entry").fill("Dov trusts me.")
    submit(page)
    press(page, "Add an entry")
    page.get_by_label("own words").fill("A long day.")
    submit(page)
    expect(page.get_by_text("Written by you")).to_be_visible()
    studio.audit("notes")
    choose(page, "A long day", "Remove…")
    submit(page, "Remove")
    assert [(entry.text, entry.edited) for entry in notes.diary.list().items] == [("Dov trusts me.", True)]


@pytest.mark.parametrize("size", [0, 30])
def test_a_cast_of_none_or_of_many_is_shown(studio, library, size):
    story = library.create_story(cast=[f"Guard {n}" for n in range(size)])
    page = studio.open("mind", story, character="Nobody")
    if not size:
        return expect(page.get_by_text("Nobody is in this story yet")).to_be_visible()
    expect(page.get_by_text("Nobody in this story is called Nobody")).to_be_visible()
    story.add({"speaker": "<b>Stranger", "text": "Good evening."})
    page.get_by_label("Character").select_option("Guard 7")
    page.get_by_label("Character").select_option("<b>Stranger")
    expect(page.get_by_role("heading", level=1)).to_have_text("<b>Stranger’s mind")
    press(page, "Add a trait")
    press(page, "Reserved")
    press(page, "Add a plan")
    page.get_by_label("own words").fill("I will get in.")
    submit(page)
    mind = story.minds.get("<b>Stranger")
    assert (mind.traits, mind.plans[0].body) == ({"extraversion": -1}, "I will get in.")
    return None
