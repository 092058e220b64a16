"""The Story page: reading as anyone, correcting, playing and going back."""

import json
import threading
from pathlib import Path

from playwright.sync_api import expect

import storyken

MARKUP = "<img src=x onerror=alert(1)> <b>bold</b>"


def row(page, event):
    return page.locator(f'[data-event="{event}"]')


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def act(page, event, action):
    press(row(page, event), "Actions")
    press(page.locator(".menu"), action)
    return page.get_by_role("dialog")


def choose(page, opener, action):
    page.get_by_role("button", name=opener).click()
    press(page.locator(".menu"), action)
    return page.get_by_role("dialog")


def finish(dialog, action):
    press(dialog, action)
    expect(dialog).to_have_count(0)


def undo(page):
    toast = page.locator(".toast").last.element_handle()
    press(page.locator(".toast").last, "Undo")
    toast.wait_for_element_state("hidden")


def quiet(page):
    page.evaluate("document.querySelector('.toasts').replaceChildren()")


def test_viewing_as_someone_shows_what_they_missed_and_presence_is_corrected(studio, example):
    page = studio.open("story", example)
    expect(row(page, "whisper")).to_contain_text("Whisper to Isbet")
    press(page.get_by_role("group", name="View as"), "Corvin")
    expect(row(page, "whisper").locator(".part.missed")).to_contain_text("inside the fog bell")
    expect(row(page, "whisper")).to_contain_text("Corvin missed this whisper")
    expect(row(page, "whisper").locator(".part.missed")).not_to_contain_text("All but the last page")
    assert page.url.endswith("as=Corvin")
    studio.audit("story")

    page.get_by_role("button", name="Tavish returns after 2 days").click()
    expect(page.locator(".popover")).to_contain_text("Corvin and Nell")
    page.get_by_label("Arrival note").fill(MARKUP)
    studio.audit("story-return")
    finish(page.locator(".popover"), "Save note")
    assert example.event("tavish-in").text == MARKUP

    page = studio.open("story", example, at="confession", **{"as": "Isbet"})
    expect(row(page, "confession")).to_be_in_viewport()
    expect(row(page, "confession")).to_have_attribute("aria-current", "true")
    row(page, "confession").get_by_role("button", name="Present, inferred: Nell and Tavish").click()
    expect(page.locator(".popover")).to_contain_text("nothing here says that anyone came or went")
    studio.audit("story-presence")
    press(page.locator(".popover"), "Isbet")
    expect(row(page, "confession").get_by_role("button", name="as stated: Isbet, Nell and Tavish")).to_be_focused()
    expect(row(page, "confession")).not_to_contain_text("was not there")
    undo(page)
    assert example.event("confession").presence == "inferred"
    row(page, "confession").get_by_role("button", name="Present").press("Enter")
    page.get_by_label("Also change the next 2 passages").check()
    press(page.locator(".popover"), "Corvin")
    row(page, "note").get_by_role("button", name="as stated: Corvin, Nell and Tavish").click()
    press(page.locator(".popover"), "Infer it again")
    expect(row(page, "note").get_by_role("button", name="inferred: Corvin, Nell and Tavish")).to_be_focused()

    quiet(page)
    dialog = act(page, "confession", "Learn…")
    finish(dialog, "Learn")
    expect(row(page, "confession")).not_to_contain_text("was not there")
    assert (example.events()[-1].kind, example.events()[-1].who) == ("learn", ["Isbet"])
    press(row(page, "confession"), "Actions")
    quiet(page)
    studio.audit("story-actions")
    press(page.locator(".menu"), "Inspect")
    page.wait_for_url("**/inspect?event=confession")


def test_a_story_is_written_and_taken_back_with_no_model(studio, library):
    story = library.create_story(title=MARKUP, cast=["Mira", "Oren"], player="Ash")
    page = studio.open("story", story)
    expect(page.get_by_role("link", name="Set one up")).to_have_attribute("href", "#/settings")
    studio.audit("story-empty")
    dialog = choose(page, "Add a scene", "A new scene…")
    dialog.get_by_label("Place").fill("The quay")
    for name in ("Mira", "Oren", "Ash"):
        dialog.get_by_label(name).check()
    finish(dialog, "Add")

    def say(speaker, text):
        page.get_by_label("Speaker").select_option(label=speaker)
        page.get_by_label("Your message").fill(text)
        page.get_by_label("Your message").press("Enter")
        expect(page.locator(".event").last).to_contain_text(text)
        expect(page.get_by_label("Your message")).to_have_value("")
        expect(page.locator(".composer [aria-busy]")).to_have_count(0)
        return story.events()[-1].id

    first = say("Ash", MARKUP)
    dialog = choose(page, "Add a scene", "An exit…")
    dialog.get_by_label("Oren").check()
    finish(dialog, "Add")
    dialog = choose(page, "Add a scene", "Time passes…")
    dialog.get_by_label("How long").fill("Ten minutes later")
    finish(dialog, "Add")
    last = say("Narration", "Oren comes back in.")
    page.get_by_role("button", name="Oren returns after 10 minutes").click()
    page.get_by_label("Arrival note").fill("You are out of breath.")
    finish(page.locator(".popover"), "Save note")
    assert "You are out of breath." in story.context("Oren").text
    assert [event.kind for event in story.events()] == ["scene", "line", "leave", "time", "enter", "narration"]

    page.get_by_label("Your message").fill("Not sent yet")
    page.reload()
    expect(page.get_by_label("Your message")).to_have_value("Not sent yet")
    press(page, "Checkpoints")
    page.get_by_label("Name the story as it stands").fill("Safe?")
    press(page, "Save checkpoint")
    expect(page.get_by_role("button", name="Restore Safe?")).to_be_visible()
    studio.audit("story-checkpoints")
    page.keyboard.press("Escape")

    dialog = act(page, first, "Edit…")
    dialog.get_by_label("Text").fill("Good evening.")
    finish(dialog, "Save")
    finish(act(page, last, "Delete…"), "Delete")
    expect(row(page, last)).to_have_count(0)
    undo(page)
    finish(act(page, first, "Rewind to here…"), "Rewind")
    assert [event.text for event in story.events()] == ["", "Good evening."]
    press(page.locator(".tools"), "Undo")
    expect(row(page, last)).to_be_visible()
    press(page, "Checkpoints")
    press(page, "Restore Safe?")
    finish(page.get_by_role("dialog", name="Restore “Safe?”?"), "Restore")
    expect(row(page, first)).to_contain_text(MARKUP)
    press(page, "Checkpoints")
    press(page, "Delete Safe?")
    finish(page.get_by_role("dialog", name="Delete “Safe?”?"), "Delete")
    assert list(story.checkpoints) == []
    studio.settle()
    page.get_by_text("Latest changes").click()
    expect(page.locator(".story-changes li").first).to_contain_text("Restored")
    page.keyboard.press("Escape")
    finish(act(page, last, "Purge…"), "Purge")
    assert b"comes back in" not in story.export()

    quiet(page)
    dialog = choose(page, "Options", "Title, player, mode and effort…")
    expect(dialog.get_by_role("radio", name="Perspectives")).to_be_disabled()
    dialog.get_by_label("Title").fill("The quay")
    dialog.get_by_label("You play").select_option("Mira")
    dialog.get_by_role("radio", name="Minimal").check()
    studio.audit("story-options")
    finish(dialog, "Save")
    expect(page.locator("main h1")).to_have_text("The quay")
    assert (story.info().player, story.info().effort) == ("Mira", "minimal")
    quiet(page)
    with page.expect_download() as download:
        choose(page, "Options", "Export")
    assert json.loads(Path(download.value.path()).read_bytes())

    finish(act(page, first, "Fork from here…"), "Fork")
    expect(page.locator("main h1")).to_have_text("The quay (fork)")
    expect(page.locator(".event")).to_have_count(2)
    finish(choose(page, "Options", "Delete the story…"), "Delete the story")
    assert [summary.id for summary in library.stories()] == [story.id]


def test_replies_stream_and_can_be_stopped_and_written_again(studio_of, minded, model, monkeypatch):
    story, going_on = minded.create_story(cast=["Mira"], player="Ash"), threading.Event()
    whole = model.stream

    def halting(prompt):
        for number, piece in enumerate(whole(prompt)):
            assert number != 12 or going_on.wait(60)
            yield piece

    monkeypatch.setattr(model, "stream", halting)
    model.answers["reply"] = "It lies under the chapel floor, where nobody has looked for years and years."
    studio = studio_of(minded)
    page = studio.open("story", story)
    box = page.get_by_label("Your message")
    box.fill("Where is the ledger?")
    box.press("Enter")
    expect(page.locator(".pending")).to_contain_text("It lies under")
    expect(box).to_have_value("")
    studio.audit("story-writing")
    press(page, "Stop")
    expect(page.locator(".pending")).to_have_count(0)
    story.cancel_replies()  # the server may not have noticed yet, and the model is about to go on
    going_on.set()

    press(page, "Continue")
    expect(page.locator("li.event").last).to_contain_text("years and years")
    assert [event.speaker for event in story.events()] == ["Ash", "Mira"]
    reply, model.answers["reply"] = story.events()[-1].id, MARKUP
    press(page, "Regenerate the last reply")
    expect(row(page, reply)).to_contain_text(MARKUP)
    undo(page)
    expect(row(page, reply)).to_contain_text("years and years")

    studio.refusals, model.answers["reply"] = True, storyken.ModelError("The model is asleep.")
    box.fill("Are you sure?")
    press(page, "Send")
    expect(page.get_by_role("alert")).to_contain_text("The model is asleep.")
    expect(box).to_have_value("")
    assert [event.text for event in story.events()[2:]] == ["Are you sure?"]

    model.answers["reply"] = "A stranger!"
    page.get_by_label("Speaker").select_option(label="Someone new…")
    page.get_by_label("Their name").fill("Bram")
    box.fill("Good evening.")
    press(page, "Send")
    expect(page.get_by_label("Speaker")).to_have_value("Bram")
    press(page.get_by_role("group", name="View as"), "Bram")
    expect(row(page, reply)).to_contain_text("Bram was not there")
    finish(act(page, reply, "Rewind to here…"), "Rewind")
    expect(page.get_by_role("button", name="Author")).to_have_attribute("aria-pressed", "true")


def test_unfinished_views_are_flagged_and_mended(studio_of, minded, model):
    story = minded.create_story(cast=["Mira", "Oren"], mode="perspectives", effort="off")
    story.add({"id": "key", "text": "Mira pours the tea and pockets the key.", "present": ["Mira", "Oren"]})
    studio = studio_of(minded)
    studio.refusals, perceive = True, model.answers["perceive"]
    page = studio.open("story", story, **{"as": "Oren"})
    expect(row(page, "key")).to_contain_text("Oren has no view of this yet")
    model.answers["perceive"] = storyken.ModelError("The model is asleep.")
    press(row(page, "key"), "Analyze")
    expect(row(page, "key")).to_contain_text("The model is asleep.")
    quiet(page)
    studio.audit("story-failed")
    model.answers["perceive"] = perceive
    press(row(page, "key"), "Retry")
    expect(row(page, "key")).to_contain_text("Oren’s view, written by the model, has all of this")

    views = act(page, "key", "Views…")
    press(views, "Write Oren’s view")
    page.get_by_label("What they perceived").fill("Mira pours the tea.")
    finish(page.get_by_role("dialog", name="Oren’s view"), "Save")
    expect(views).to_contain_text("written by hand")
    studio.audit("story-views")
    page.keyboard.press("Escape")
    expect(row(page, "key").locator(".written")).to_contain_text("written by handMira pours the tea.")
    story.revise("key", "Mira pours the wine and pockets the key.")
    studio.open("story", story)
    press(row(page, "key"), "Repair")
    expect(page.locator(".story-page .notice")).to_have_count(0)
    assert story.views.unfinished() == []

    story.add([{"speaker": "Mira", "text": f"Bell {number}.", "present": ["Oren"]} for number in range(4)])
    studio.open("story", story)
    press(page.locator(".notices"), "Show")
    expect(page.locator(".event[aria-current]")).to_contain_text("Bell 0.")
    press(page.locator(".notices"), "Use the rules")
    expect(page.locator(".story-page .notice")).to_have_count(0)
    finish(choose(page, "Options", "Analyze presence…"), "Analyze")
    expect(page.locator(".toast").last).to_contain_text("nothing to change")


def test_a_long_story_is_read_in_windows(studio, library):
    story = library.create_story(cast=[f"Guard {number}" for number in range(30)])
    story.add([{"id": f"e{n}", "speaker": "Guard 1", "text": f"Bell {n}.", "present": []} for n in range(450)])
    page = studio.open("story", story, at="e100")
    expect(row(page, "e100")).to_be_in_viewport()
    page.get_by_label("View as").select_option("Guard 2")
    expect(row(page, "e100")).to_contain_text("Guard 2 was not there")
    expect(row(page, "e100")).to_be_in_viewport()
    page.wait_for_function("() => (scrollTo(0, 1e7), document.querySelector('[data-event=e400]'))")
    shown = page.locator(".event").evaluate_all("rows => rows.map(row => Number(row.dataset.event.slice(1)))")
    assert shown == list(range(shown[0], shown[0] + 200))
    choose(page, "Options", "Go to the beginning")
    expect(row(page, "e0")).to_be_in_viewport()
    press(page, "Go to the latest")
    expect(row(page, "e449")).to_be_in_viewport()

    studio.refusals = True
    page = studio.open("story", story, at="gone")
    expect(page.locator(".notices")).to_contain_text("no longer in the story")


def test_a_synced_chat_is_followed(studio, library):
    messages = [{"speaker": "Mira", "text": f"Bell {number}."} for number in range(20)]
    library.sync_chat("chat", messages, "Mira", cast=["Mira"], player="Ash")
    page = studio.open("story", library.story("chat"))
    expect(page.locator(".composer")).to_contain_text("Edit its messages in your chat client")
    library.sync_chat("chat", [*messages, {"speaker": "Ash", "text": "Enough bells."}], "Mira")
    expect(page.get_by_text("Enough bells.")).to_be_in_viewport()
    dialog = act(page, library.story("chat").events()[-1].id, "Edit…")
    expect(dialog).to_contain_text("belongs to your chat client")
