from playwright.sync_api import expect

from tests.scripted import Pause, text_of

HTML = "<img src=x onerror=alert(1)>"


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def test_findings_come_beside_the_text_and_lint_runs_once_for_each_change(studio, example):
    example.revise("errand", text=f"Off you go! {HTML}")
    page, waiting = studio.page, []
    page.route("**/lint", lambda route: waiting.append(route))
    studio.open("manuscript", example)
    expect(page.get_by_text("Checking the whole story")).to_be_visible()
    page.get_by_label("Chapter", exact=True).select_option(label="Chapter 2: The oil store")
    expect(page.get_by_text("Nell dips a measuring rod")).to_be_visible()
    waiting[0].continue_()
    press(page, "Next finding")
    expect(page.locator("mark")).to_have_text("his brown eyes")
    expect(page.get_by_text(HTML)).to_be_visible()
    page.get_by_role("link", name="States").click()
    expect(page.get_by_role("heading", name="By chapter")).to_be_visible()
    page.go_back()
    page.get_by_text("Evidence").click()
    expect(page.get_by_text("Tavish's eye colour is green.")).to_be_visible()
    assert len(waiting) == 1
    studio.audit("findings")

    page.unroute("**/lint")
    press(page, "Edit")
    page.get_by_label("Text").fill("*He wipes his green eyes.* Where is my aunt?")
    press(page, "Save")
    expect(page.get_by_text("No slips found")).to_be_visible()
    assert example.lint().ok
    press(page, "Undo")
    expect(page.locator("mark")).to_have_text("his brown eyes")


def test_states_are_edited_and_voices_show_their_drift(studio, example):
    page = studio.open("manuscript", example, tab="states")
    expect(page.get_by_role("row", name="Isbet")).to_contain_text("An ally")
    expect(page.get_by_role("listitem").filter(has_text="An ally")).to_contain_text("hidden in the fog bell")
    studio.audit("states")
    press(page, "Edit Holding the line")
    page.get_by_label("How they stand").fill(HTML)
    page.get_by_label("Begins: chapter").select_option(label="Chapter 2: The oil store")
    page.get_by_label("Begins: passage").select_option("wick")
    page.get_by_label("Add a claim to “Must not know”").select_option("Corvin's note is hidden in the fog bell.")
    page.keyboard.press("Escape")
    press(page, "Edit Holding the line")
    studio.audit("state-dialog")
    press(page, "Save")
    expect(page.locator(".history").get_by_text(HTML)).to_be_visible()
    state = example.ledger.states.list("Isbet")[0]
    assert (state.disposition, state.valid_from, state.must_not_know) == (HTML, "wick", ["paid", "bell"])

    press(page, "Add a state")
    page.get_by_label("Character", exact=True).select_option("Nell")
    page.get_by_label("Title").fill("Green")
    press(page, "Save")
    press(page, "Remove Green")
    press(page, "Remove")
    page.locator(".toast", has_text="removed").get_by_role("button", name="Undo").click()
    expect(page.get_by_role("heading", name="Green")).to_be_visible()

    short = "Aye. Bad night. No more."
    long = (
        "I have been thinking for a good while now that the sea, which takes so much from us, might give a little back."
    )
    for number, text in enumerate([short, short, long, short], 4):
        lines = [{"speaker": "Tavish", "text": text}] * 8
        example.add([{"kind": "scene", "text": f"Chapter {number}"}, *lines])
    studio.open("manuscript", example, tab="voices", character="Nell")
    page.get_by_role("link", name="Tavish").click()
    expect(page.get_by_role("link", name="Read it in chapter 6")).to_be_visible()
    studio.audit("voices")


def test_the_graph_hides_the_authors_layer_and_is_edited_by_keyboard(studio, example):
    page = studio.open("manuscript", example, tab="graph")
    expect(page.locator(".node.claim")).to_have_count(5)
    assert not [word for word in ("insured", "truly", "falsified") if word in page.content()]
    page.get_by_label("Author-only layer").check()
    expect(page.locator(".node.secret")).to_contain_text("insured her twice")
    studio.audit("graph")

    page.locator(".node").first.focus()
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    dialog = page.get_by_role("dialog")
    expect(dialog.locator("blockquote")).to_have_text("The lamp was dark for three hours.")
    press(dialog, "Add a relation")
    page.get_by_label("That", exact=True).select_option("event")
    page.get_by_label("That passage: passage").select_option("welcome")
    page.get_by_label("Note").fill(HTML)
    studio.audit("relation-dialog")
    press(page, "Add")
    expect(page.get_by_text(HTML)).to_be_visible()
    [added] = example.ledger.relations.list("welcome")
    assert (added.source, added.kind) == ("dark", "caused_by")
    page.get_by_role("listitem").filter(has_text=HTML).get_by_role("button").click()
    press(page, "Remove")
    expect(page.get_by_text(HTML)).to_have_count(0)
    assert example.ledger.relations.list("welcome") == []
    page.locator(".node.claim", has_text="Corvin paid").click()
    press(dialog, "Edit")
    expect(page.get_by_role("heading", name="Edit the claim")).to_be_visible()
    press(page, "Cancel")
    page.get_by_role("searchbox").fill("eye colour")
    expect(page.locator(".node")).to_have_count(1)


def test_a_rewrite_goes_from_receipt_to_the_story_and_nothing_is_lost(studio_of, minded, model):
    story, studio = minded.create_example(), studio_of(minded)
    studio.refusals = True
    model.answers["rewrite"] = pause = Pause("A proud woman, but past her work. It would be no wonder if she slept.")
    page = studio.open("manuscript", story, tab="rewrite")
    page.get_by_label("Passage: chapter").select_option(label="Chapter 3: The hearing")
    page.get_by_label("Passage: passage").select_option("slip")
    press(page, "Continue")
    page.get_by_label("What should change").fill("Make it colder.")
    press(page, "Show the receipt")
    page.get_by_label("Facts to keep").fill("The note is hidden in the fog bell.")
    press(page, "Approve")
    expect(page.get_by_role("alert")).to_be_visible()
    page.get_by_label("Facts to keep").fill("Isbet is past her work.")
    page.get_by_label("Add to “Hidden”").fill("the gold watch chain")
    page.reload()
    studio.audit("receipt")

    story.add({"speaker": "Nell", "text": "Sit down."})
    press(page, "Approve")
    expect(page.get_by_text("the receipt was made again")).to_be_visible()
    expect(page.get_by_role("checkbox", name="the gold watch chain")).to_be_checked()
    press(page, "Edit the prompt")
    request = page.get_by_label("The request")
    request.fill(f"{request.input_value()}\n{HTML}")
    press(page, "Save")
    expect(page.get_by_role("button", name="Rebuild")).to_be_visible()
    press(page, "Approve")
    press(page, "Write it")
    page.get_by_role("link", name="Voices").click()
    expect(page.get_by_role("heading", name="Over the story")).to_be_visible()
    pause.release.set()
    page.go_back()
    expect(page.locator("ins").first).to_contain_text("proud")
    sent = text_of(model.asked("rewrite")[0])
    assert [words in sent for words in ("Isbet is past her work.", HTML, "watch chain")] == [True, True, False]

    page.get_by_label("The new passage").fill(f"A proud woman. {HTML}")
    model.answers["rewrite"] = "A fine woman. My note is hidden in the fog bell."
    press(page, "Try again")
    expect(page.get_by_text("Knows too much").first).to_be_visible()
    studio.audit("diff")
    page.reload()
    page.get_by_label("Attempt").select_option("0")
    expect(page.get_by_label("The new passage")).to_have_value(f"A proud woman. {HTML}")
    press(page, "Accept")
    expect(page.locator(".sought")).to_contain_text(HTML)
    assert story.manuscript.excerpts(["slip"])[0].text == f"A proud woman. {HTML}"
    press(page, "Undo")
    expect(page.locator(".sought")).to_contain_text("A fine woman")
    expect(page.locator("#tab-Rewrite")).to_contain_text("1")


def test_with_no_model_a_receipt_is_still_approved(studio, example, library):
    page = studio.open("manuscript", example, tab="rewrite", event="inn")
    page.get_by_label("What should change").fill("More rain.")
    page.get_by_label("Through whose eyes").select_option("The narrator")
    press(page, "Show the receipt")
    press(page, "Approve")
    expect(page.get_by_role("button", name="Write it")).to_be_disabled()
    expect(page.get_by_role("link", name="Set up a model")).to_have_attribute("href", "#/settings")
    studio.open("manuscript", library.create_story())
    expect(page.get_by_text("Nothing is written yet")).to_be_visible()
