import json

from playwright.sync_api import expect

HTML = '<img src=x onerror="alert(1)"><b>bold</b>'
LEAK = "Good evening. There is a note inside the fog bell, and it will save your nephew."


def follow(studio, name):
    studio.page.get_by_role("link", name=name).first.click()
    studio.settle()


def copied(page, name):
    page.get_by_role("button", name=name).click()
    expect(page.locator("button[aria-busy]")).to_have_count(0)
    return page.evaluate("navigator.clipboard.readText()")


def test_a_trial_shows_what_went_in_and_what_was_kept_out_and_changes_nothing(studio, example):
    before, page = example.info(), studio.open("inspect", example, character="Corvin")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_label("If Nell said").fill("Who gets the salvage?")
    page.get_by_label("Budget").fill("1500")
    page.get_by_role("button", name="Show the context").click()
    context = example.context("Corvin", "Who gets the salvage?", 1500)
    given, kept = (page.get_by_role("region", name=name) for name in ("What went in", "What was kept out"))
    expect(given).to_contain_text(f"About {context.tokens:,} of the budget’s 1,500 tokens")
    expect(given).to_contain_text("Called up by “salvage”")
    expect(given).not_to_contain_text("fog bell")
    expect(kept).to_contain_text("fog bell")
    expect(kept).to_contain_text("The tide stair")
    assert kept.get_by_role("link", name="9 passages from here").get_attribute("href").endswith("at=log&as=Corvin")
    studio.audit("inspect-trial")

    follow(studio, "Text")
    assert copied(page, "Copy the text") == context.text
    follow(studio, "Messages")
    assert json.loads(copied(page, "Copy as JSON")) == context.messages
    studio.audit("inspect-messages")

    follow(studio, "Check")
    page.get_by_role("textbox", name="Draft").fill(LEAK)
    page.get_by_role("button", name="Check").click()
    expect(page.get_by_text("Gives away a secret").first).to_be_visible()
    assert copied(page, "Copy the mended text") == example.check(LEAK, "Corvin").fixed == "Good evening."
    studio.audit("inspect-check")
    page.reload()
    expect(page.get_by_role("textbox", name="Draft")).to_have_value(LEAK)

    follow(studio, "In and out")
    page.get_by_label("As of").select_option(index=1)
    page.get_by_role("button", name="Show the context").click()
    expect(kept).not_to_contain_text("fog bell")
    page.go_back()
    expect(kept).to_contain_text("fog bell")

    for event in ("slip", "days"):
        studio.open("inspect", example, event=event)
        expect(page.get_by_text("the context as it would be now")).to_be_visible()
    follow(studio, "Turns")
    expect(page.get_by_text("No turns yet")).to_be_visible()
    follow(studio, "Model calls")
    expect(page.get_by_role("link", name="Set up a model")).to_be_visible()
    assert (example.info(), example.traces.list().traces) == (before, [])


def test_a_turn_shows_its_prompt_findings_and_cost(studio_of, minded, model):
    story = minded.create_example()
    for n in range(20):
        story.context("Isbet", f"Question {n}?", trace=True)
    model.answers["reply"] = LEAK
    story.reply("Corvin", HTML, check=True)
    studio = studio_of(minded)

    page = studio.open("inspect", story, tab="turns")
    studio.audit("inspect-turns")
    page.get_by_role("button", name="Older").click()
    expect(page.get_by_role("listitem")).to_have_count(1)
    page.get_by_role("searchbox").fill("onerror")
    follow(studio, HTML)
    expect(page.get_by_role("heading", name="Corvin")).to_be_visible()
    studio.audit("inspect-turn")

    studio.open("inspect", story, event=story.events()[-1].id, view="check")
    found = page.get_by_role("region", name="What the check found")
    expect(found).to_contain_text("Gives away a secret")
    expect(found).to_contain_text(LEAK)
    page.get_by_role("button", name="Check").click()
    expect(page.get_by_text("No error was found.")).to_be_visible()
    follow(studio, "Messages")
    expect(page.get_by_role("heading", name="The context as messages")).to_be_visible()
    assert page.locator("pre").all_text_contents() == [sent["content"] for sent in model.asked("reply")[0].messages]

    follow(studio, "Model calls")
    expect(page.get_by_role("row", name="Replies")).to_contain_text(f"{story.work.cost().total.input_tokens:,}")
    page.get_by_text("Replies · Corvin").click()
    expect(page.locator("pre").first).to_contain_text(HTML)
    studio.audit("inspect-calls")

    trace = story.traces.list().traces[0].id
    story.rewind("note")
    studio.open("inspect", story, trace=trace)
    expect(page.get_by_text("Something that is no longer in the story.").first).to_be_visible()

    turn = minded.game.turn("slot1", {"id": "guard", "name": "Bram"}, "Wren", "Hello.")
    studio.open("inspect", minded.story("slot1"), trace=turn.request_id)
    expect(page.get_by_role("region", name="What went in")).to_contain_text("Wren is here.")
