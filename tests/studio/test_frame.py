import httpx2
import pytest
from playwright.sync_api import expect

from tests.browser import opened


def test_the_link_becomes_a_cookie_and_leaves_the_address(studio):
    [cookie] = studio.page.context.cookies()
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Strict")
    assert studio.page.url == f"{studio.base}/#/"
    assert studio.link.split("token=")[1] not in str([cookie, studio.page.evaluate("({...localStorage})")])


@pytest.mark.parametrize(
    ("cookie", "key", "site", "status"),
    [(1, 1, "same-origin", 200), (1, 0, "same-origin", 401), (0, 1, "same-origin", 401), (1, 1, "same-site", 401)],
)
def test_only_the_studios_own_page_can_use_the_cookie(start, cookie, key, site, status):
    link = httpx2.URL(start())
    signed = httpx2.get(link, trust_env=False)
    headers = {"Sec-Fetch-Site": site}
    headers |= {"Cookie": signed.headers["set-cookie"].split(";")[0]} if cookie else {}
    headers |= {"X-Storyken-Key": signed.headers["location"].split("key=")[1]} if key else {}
    assert httpx2.get(link.join("/v1/stories"), headers=headers, trust_env=False).status_code == status


def test_a_stranger_is_asked_for_the_link(studio, browser):
    with opened(browser, f"{studio.base}/?token=wrong") as tab:
        expect(tab.page.get_by_role("alert")).to_contain_text("not this server’s token")
        assert not tab.page.context.cookies()
        tab.page.get_by_label("Link or token").fill(studio.link)
        tab.page.keyboard.press("Enter")
        expect(tab.page).to_have_title("Stories · storyken")


def test_the_page_refuses_to_parse_html(studio):
    studio.errors = []  # the browser logs the refusal
    tried = "() => { try { document.body.innerHTML = '<b>bold</b>' } catch { return 'refused' } }"
    assert studio.page.evaluate(tried) == "refused"


def test_the_theme_is_remembered(studio):
    studio.page.get_by_role("button", name="Dark theme").click()
    studio.open("stories")
    assert studio.page.evaluate("getComputedStyle(document.documentElement).colorScheme") == "dark"


def test_a_story_that_does_not_exist_says_so(studio, library):
    studio.refusals = True
    expect(studio.open("story", library.story_by_id("nowhere")).get_by_role("alert")).to_contain_text("nowhere")
    studio.audit("missing")


def test_every_page_of_an_empty_story_opens(studio, library):
    story = library.create_story("The Ledger")
    page = studio.open("story", story)
    for name in ("Knowledge", "Mind", "Manuscript", "World", "Inspect", "Story"):
        page.get_by_role("navigation", name="This story").get_by_role("link", name=name).click()
        expect(page).to_have_title(f"{name} · The Ledger · storyken")
        studio.audit(f"empty-{name.lower()}")
