"""What holds whichever page the user is on."""

import re

from playwright.sync_api import expect

SECRET = "The deed is hidden under the chapel floor."


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def act(page, label):
    press(page.locator(".event").last, "Actions")
    press(page, label)


def texts(story):
    return [event.text for event in story.events()]


def test_no_undo_takes_back_what_another_client_wrote(studio, library):
    story = library.create_story(cast=["Mira"])
    story.add({"text": "One.", "speaker": "Mira"})
    story.add({"text": "Two.", "speaker": "Mira"})
    page = studio.open("story", story)
    press(page.locator(".tools"), "Undo")
    expect(page.get_by_text("The latest change is undone.")).to_be_visible()
    story.add({"text": "Three.", "speaker": "Mira"})
    press(page, "Redo")
    expect(page.get_by_text("The story has changed since")).to_be_visible()
    assert texts(story) == ["One.", "Three."]

    studio.open("manuscript", story)
    press(page, "Actions for “Mira: One.”")
    press(page, "Edit")
    page.get_by_label("Text", exact=True).fill("Once.")
    press(page, "Save")
    expect(page.get_by_text("The passage is saved.")).to_be_visible()
    story.revise(story.events()[0].id, text="Twice.")
    press(page, "Undo")
    expect(page.get_by_text("The story has changed since")).to_be_visible()
    assert texts(story) == ["Twice.", "Three."]


def test_purged_words_leave_the_browsers_storage(studio, library):
    story = library.create_story(cast=["Mira"])
    story.add({"text": SECRET, "speaker": "Mira"})
    page = studio.open("manuscript", story, tab="rewrite", event=story.events()[0].id)
    page.get_by_label("What should change").fill("Make it colder.")
    press(page, "Show the receipt")
    expect(page.get_by_role("button", name="Approve")).to_be_visible()
    stored = "JSON.stringify([localStorage, sessionStorage])"
    assert SECRET in page.evaluate(stored)
    studio.open("story", story)
    page.get_by_label("Your message").fill("Not yet sent")
    act(page, "Purge…")
    press(page, "Purge")
    expect(page.get_by_text("Erased from 1 story.")).to_be_visible()
    assert "chapel" not in page.evaluate(stored)
    assert "Not yet sent" in page.evaluate(stored)


def test_a_view_is_written_for_a_name_with_a_slash(studio, library):
    story = library.create_story(cast=["AC/DC"])
    story.add({"text": "Hello.", "speaker": "AC/DC"})
    page = studio.open("story", story)
    act(page, "Views…")
    press(page, "Write AC/DC’s view")
    page.get_by_label("What they perceived").fill("A hum.")
    press(page, "Save")
    expect(page.get_by_text("written by hand")).to_be_visible()


def test_a_page_first_opened_while_the_server_is_away_can_be_tried_again(studio, example):
    page = studio.open("story", example)
    studio.refusals = True
    page.route(re.compile(".*"), lambda route: route.abort())
    page.get_by_role("link", name="Mind").click()
    expect(page.get_by_role("alert")).to_contain_text("The server cannot be reached")
    page.unroute_all()
    press(page, "Try again")
    expect(page.get_by_role("heading", name="Personality")).to_be_visible()


def test_namesakes_in_a_game_each_have_their_own_view(studio, library):
    for guard, words in (("g1", SECRET), ("g2", "Good evening.")):
        library.game.turn("slot1", {"id": guard, "name": "Guard"}, "Wren", words)
    page = studio.open("story", library.story_by_id("slot1"))
    press(page, "Guard (g2)")
    expect(page.locator(".event.missed", has_text=SECRET).first).to_be_visible()
    press(page, "Guard (g1)")
    expect(page.locator(".event.missed", has_text="Good evening.").first).to_be_visible()
    expect(page.get_by_role("button", name="Guard (g1)")).to_have_attribute("aria-pressed", "true")
