import re

from playwright.sync_api import expect

HTML = "<img src=x onerror=alert(1)> The <b>well</b> is poisoned."


def cell(page, claim, who):
    return page.get_by_role("row").filter(has_text=claim).get_by_role("button", name=re.compile(f"^{who} "))


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).last.click()


def submit(page, action):
    press(page.get_by_role("dialog"), action)
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_the_timeline_and_a_question_lead_to_the_evidence_and_the_controls(studio, example):
    page = studio.open("knowledge", example)
    studio.audit("knowledge")
    page.get_by_role("link", name=re.compile("^Nell learns")).first.focus()
    page.keyboard.press("End")
    page.keyboard.press("ArrowDown")
    expect(page.locator(".caption")).to_contain_text("Isbet learns, in Chapter 2")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(r"story\?at=whisper&as=Isbet"))
    page.go_back()
    page.get_by_role("link", name="Zoom in on Chapter 2").click()
    expect(page.get_by_role("link", name=re.compile("^Isbet learns"))).to_have_count(1)
    page.get_by_role("link", name="Show the whole story").click()
    expect(page.get_by_role("link", name=re.compile("^Isbet learns"))).to_have_count(3)

    question = "The note is hidden in the fog bell"
    page.get_by_role("searchbox", name="Who knows").fill(question)
    page.keyboard.press("Enter")
    nell = page.locator(".knower").filter(has=page.get_by_text("Nell", exact=True))
    expect(nell).to_contain_text("Told by Tavish · Chapter 2")
    expect(nell.locator(".evidence a").first).to_have_attribute("href", re.compile("at=note&as=Nell"))
    expect(page.get_by_role("link", name=re.compile("knows the answer"))).to_have_count(3)
    studio.audit("answer")

    press(page, "Tell Corvin")
    press(page, "Disclose…")
    page.get_by_label("Told by", exact=True).select_option("Tavish")
    studio.audit("disclose")
    submit(page, "Disclose")
    expect(page.locator(".knower").first).to_contain_text("Told off the page by Tavish")
    assert "Corvin" in example.who_knows(question).knows
    press(page, "Undo")
    expect(page.locator(".other")).to_contain_text("Corvin")
    assert example.info().events == 32

    press(page, "Change what Tavish knows")
    press(page, "Forget…")
    submit(page, "Forget")
    expect(page.locator(".other")).to_have_count(2)
    assert "Tavish" in example.who_knows(question).does_not_know

    question = "Where does the tide stair lead?"
    studio.open("knowledge", example, q=question)
    press(page, "Tell Nell")
    press(page, "Learn…")
    submit(page, "Learn")
    expect(page.get_by_role("button", name="Change what Nell knows")).to_be_focused()
    press(page, "Change what Isbet knows")
    press(page, "Never Learn…")
    submit(page, "Never Learn")
    expect(page.get_by_role("button", name="Tell Isbet")).to_be_visible()
    assert example.who_knows(question).knows == ["Nell", "Tavish"]


def test_the_grid_releases_discloses_and_tells_the_truth_about_forgetting(studio, example):
    holders = lambda claim, **at: example.ledger.claims.get(claim, **at).holders  # noqa: E731
    example.add({"kind": "forget", "who": "Isbet", "events": ["whisper"]})
    page = studio.open("knowledge", example)
    cell(page, "fog bell", "Isbet").click()
    expect(page.locator(".popover")).to_contain_text("still knows this, because you gave it by name")
    studio.audit("cell")
    press(page, "Take it back")
    expect(cell(page, "fog bell", "Isbet does not")).to_be_focused()
    assert holders("bell") == ["Nell", "Tavish"]

    cell(page, "fog bell", "Nell").click()
    press(page, "Never Learn…")
    submit(page, "Never Learn")
    expect(cell(page, "fog bell", "Nell")).to_contain_text("Forgot")
    cell(page, "fog bell", "Nell").click()
    press(page, "Learn…")
    submit(page, "Learn")
    expect(cell(page, "fog bell", "Nell knows,")).to_be_visible()

    cell(page, "insured", "Nell").click()
    press(page, "Disclose…")
    page.get_by_label("Keepers (group)").check()
    submit(page, "Disclose")
    expect(cell(page, "insured", "Tavish knows,")).to_be_visible()
    assert holders("insured") == ["Isbet", "Nell", "Tavish"]
    press(page, "Undo")
    expect(cell(page, "insured", "Tavish does not")).to_be_visible()
    assert example.ledger.claims.get("insured").held_by == []

    page.get_by_label("As of").select_option(label="End of Chapter 1: Landfall")
    cell(page, "was dark", "The reader does not").click()
    page.keyboard.press("Escape")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    press(page, "Release")
    expect(cell(page, "was dark", "Nell")).to_contain_text("Ch. 1")
    assert holders("dark", as_of="morning") == ["Nell"]


def test_claims_are_added_edited_removed_and_reviewed(studio, library):
    story = library.create_story(cast=["Mira", "Oren"])
    page = studio.open("knowledge", story)
    expect(page.get_by_text("Nothing has happened yet")).to_be_visible()
    story.add({"id": "told", "speaker": "Mira", "text": HTML, "present": ["Mira"]})
    story.add({"text": "Oren's eyes were grey.", "present": ["Mira", "Oren"]})
    studio.open("knowledge", story)
    press(page, "Add a claim")
    page.get_by_label("What is so").fill(HTML)
    page.keyboard.press("Escape")
    press(page, "Add a claim")
    expect(page.get_by_label("What is so")).to_have_value(HTML)
    page.get_by_label("Words from the passage").fill("poisoned well")
    page.keyboard.press("Enter")
    press(page, f"Mira: {HTML}")
    page.get_by_label("All who witnessed it").check()
    studio.audit("claim")
    submit(page, "Add the claim")
    expect(cell(page, HTML, "Mira knows,")).to_be_visible()

    page.get_by_role("button", name="More for").click()
    press(page, "Edit…")
    page.get_by_label("The reader", exact=True).check()
    submit(page, "Save")
    expect(cell(page, HTML, "The reader knows,")).to_be_visible()
    [claim] = story.ledger.claims
    assert (claim.text, claim.first_seen, claim.holders, claim.reader) == (HTML, "told", ["Mira"], True)
    page.get_by_role("button", name="More for").click()
    press(page, "Remove…")
    submit(page, "Remove")
    expect(page.get_by_text("No claims yet")).to_be_visible()
    press(page, "Undo")
    expect(cell(page, HTML, "Mira")).to_be_visible()
    assert list(story.ledger.claims) == [claim]

    press(page, "Find claims")
    expect(page.get_by_role("link", name="Set one up")).to_be_visible()
    submit(page, "Find claims")
    expect(page.get_by_role("button", name="Approve")).to_be_focused()
    studio.audit("proposals")
    press(page, "Approve")
    expect(cell(page, "grey", "Oren")).to_be_visible()
    assert len(story.ledger.claims) == 2
    assert page.locator("main img, main b").count() == 0


def test_a_long_story_with_a_large_cast_is_paged_and_searched(studio, library):
    cast = [f"Guard {n}" for n in range(40)]
    story = library.create_story(cast=cast)
    events = []
    for n in range(600):
        company = {"present": [cast[n // 50], cast[n // 70 + 1]], "hearing": [cast[20 + n // 200]], "asleep": []}
        if n % 300 < 40:
            company["asleep"] = [cast[22 - n // 200 + 10]]
        events += [{"kind": "scene", "text": f"Chapter {n // 25 + 1}"}] * (n % 25 == 0)
        events.append({"id": f"e{n}", "text": "Rain falls.", **company})
    story.add(events)
    story.ledger.claims.extend([{"text": f"Door {n} is locked.", "first_seen": f"e{n * 15}"} for n in range(40)])
    page = studio.open("knowledge", story)
    press(page, "Next")
    expect(page.get_by_text("26 to 40 of 40")).to_be_visible()
    page.get_by_label("Find a claim").fill("door 39")
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr")).to_have_count(1)
    press(page, "Showing 10 of 40 characters")
    for name in ("Guard 20", "Guard 32"):
        page.get_by_label("Find a name").fill(name)
        page.get_by_role("checkbox", name=name).check()
    submit(page, "Show them")
    expect(page.locator(".track")).to_have_count(12)
    expect(page.get_by_role("list", name="Key")).to_contain_text(re.compile("Only hearing.*Asleep"))
    studio.audit("long")
