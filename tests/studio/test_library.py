import json

from playwright.sync_api import expect

from tests.formats.tavern import book, card, chat, said

HTML = "<img src=x onerror=alert(1)>"


def drop(page, files, event="drop"):
    script = """([files, name]) => {
        const dataTransfer = new DataTransfer();
        for (const [file, text] of Object.entries(files)) dataTransfer.items.add(new File([text], file));
        document.body.dispatchEvent(new DragEvent(name, { dataTransfer, bubbles: true, cancelable: true }));
    }"""
    page.evaluate(script, [files, event])


def test_a_newcomer_opens_the_example_and_starts_a_story(studio, library):
    page = studio.page
    studio.audit("welcome")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy the MCP address").click()
    assert page.evaluate("navigator.clipboard.readText()") == f"{studio.base}/mcp"
    with page.expect_popup() as reference:
        page.get_by_role("link", name="API reference").click()
    expect(reference.value.locator("body")).to_contain_text("/v1/imports")
    reference.value.close()
    page.get_by_role("button", name="Open the example").click()
    page.wait_for_url("**/story?as=Corvin")
    assert library.stories()[0].id in page.url

    library.create_world("Harbour", entries=[{"text": "Fog is common."}])
    studio.open("stories").get_by_role("button", name="New story").click()
    page.get_by_label("Title", exact=True).fill(HTML)
    page.get_by_label("Cast").fill("Mira, Oren")
    studio.open("stories").get_by_role("button", name="New story").click()
    expect(page.get_by_label("Cast")).to_have_value("Mira, Oren")
    page.get_by_label("You play").fill("Wren")
    page.get_by_label("World", exact=True).select_option(label="Harbour")
    studio.audit("new-story")
    page.get_by_role("button", name="Start the story").click()
    page.wait_for_url("**/story")
    story = library.story(HTML)
    assert (story.info().player, len(list(story.characters)), len(list(story.entries))) == ("Wren", 3, 1)


def test_stories_are_told_apart_searched_paged_and_deleted(studio, library, example):
    for number in range(25):
        library.create_story(f"Draft {number}")
    example.fork(title=HTML)
    library.game.event("slot-1", "combat_started", "Rain.", npc={"id": "smith", "name": "Brenna"})
    example.add([{"speaker": "Nell", "text": "Well."}])
    page = studio.open("stories")
    rows = page.locator(".shelf > li")
    expect(rows.first).to_contain_text(f"{example.info().events} events")
    expect(rows.filter(has_text="Game save")).to_contain_text("slot-1")
    studio.audit("stories")
    page.get_by_role("link", name="Older").click()
    expect(rows).to_have_count(3)
    page.get_by_label("Search by title").fill("nothing such")
    page.get_by_role("link", name="Show them all").click()
    expect(rows).to_have_count(25)
    page.get_by_label("Show").select_option("fork")
    page.reload()
    expect(rows).to_have_count(1)
    expect(rows).to_contain_text(f"{HTML}Fork")
    page.get_by_role("button", name="More for").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    assert HTML in download.value.path().read_text(encoding="utf-8")
    page.get_by_role("button", name="More for").click()
    page.get_by_role("button", name="Delete…").click()
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(page.get_by_text("No story matches")).to_be_visible()
    assert library.shelf(kind="fork").total == 0


def test_files_go_in_together_or_not_at_all(studio, library):
    page, studio.refusals = studio.page, True
    page.on("filechooser", lambda _: None)  # a key press can outrun a listener that is only just added
    dialog = page.get_by_role("dialog")
    files = {
        "The Inn.jsonl": chat(said("Mira", HTML), said("Wren", "Hi.")).decode(),
        "Mira.json": json.dumps(card(extensions={"world": "Lore"})),
        "Lore.json": json.dumps(book({"key": ["inn"], "content": "The inn is old.", "sticky": 3, "odd": 1})),
    }
    drop(page, files, "dragenter")
    expect(page.get_by_text("Drop to import")).to_be_visible()
    drop(page, {**files, "broken.json": "{"})
    expect(dialog.get_by_role("alert")).to_contain_text("broken.json")
    assert library.stories() == []
    page.keyboard.press("Enter")
    expect(dialog).to_have_count(0)
    drop(page, files)
    dialog.get_by_text("ignored").click()
    studio.audit("imported")
    assert "The inn is old." in library.story("The Inn").context("Mira", "The inn?").text
    page.keyboard.press("Escape")
    expect(page.locator(".shelf > li")).to_have_count(1)

    expect(page.get_by_role("button", name="Import files")).to_be_focused()
    with page.expect_file_chooser() as chooser:
        page.keyboard.press("Enter")
    chapters = {"1.txt": b"Fog lay on the water.", "2.txt": b"The tide came in.", "notes.txt": b"Cut this."}
    chooser.value.set_files([{"name": n, "mimeType": "text/plain", "buffer": text} for n, text in chapters.items()])
    page.get_by_label("The book’s title").fill("Tides")
    studio.audit("chapters")
    dialog.get_by_role("button", name="Import").click()
    expect(dialog).to_contain_text("A book of 2 chapters")
    expect(dialog).to_contain_text("not read as chapters: notes.txt")
    assert len(library.story("Tides").manuscript.chapters()) == 2


def test_a_dropped_folder_is_a_book(studio, library, tmp_path):
    for name in ("Part 1/1.md", "Part 2/1.md", ".git/1.md"):
        (path := tmp_path / "Tides" / name).parent.mkdir(parents=True)
        path.write_text("Fog lay on the water.")
    page = studio.page
    held = {"items": [], "files": [str(tmp_path / "Tides")], "dragOperationsMask": 1}
    devtools = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": 600, "y": 400, "data": held})
    page.get_by_role("dialog").get_by_role("button", name="Import").click()
    page.get_by_role("link", name="Open it").click()
    page.wait_for_url("**/manuscript")
    assert len(library.story("Tides").manuscript.chapters()) == 2
