from playwright.sync_api import expect

import storyken
from tests.library.test_model_setup import KEY, healthy, keys_sent_to
from tests.model_server import ModelServer, Raw

NAME = "<b>small</b>"


def test_a_model_is_tested_saved_moved_and_removed(studio, library, example):
    page = studio.open("settings")
    studio.audit("models-none")
    address, key, name = (page.get_by_label(label, exact=True) for label in ("Address", "Key", "Model name"))
    test, save = (page.get_by_role("button", name=label, exact=True) for label in ("Test", "Save"))
    expect(page.get_by_text(f"They hold {example.info().events} passages")).to_be_visible()
    studio.refusals = True
    page.get_by_label("Server", exact=True).select_option("Anthropic")
    name.fill("any")
    save.click()
    expect(page.get_by_role("alert")).to_contain_text("anthropic:any needs a key")
    page.get_by_label("Server", exact=True).select_option("LM Studio")
    expect(address).to_have_value("http://localhost:1234/v1")
    with ModelServer(healthy) as server, ModelServer(lambda _: Raw(401, {"error": {"message": "No."}})) as other:
        address.fill(server.url)
        name.fill(NAME)
        key.fill(KEY)
        page.get_by_role("radio", name="Minimal").check()
        test.click()
        expect(page.get_by_text("It works.")).to_be_visible(timeout=60_000)
        expect(page.get_by_text("3 requests had no price")).to_be_visible()
        assert not library.models.info().saved
        assert KEY not in page.evaluate("JSON.stringify(localStorage)")
        page.get_by_text("Advanced").click()
        page.get_by_label("Replies", exact=True).select_option("Another model at the same server")
        page.get_by_label("Reply model name").fill("large")
        save.click()
        expect(page.get_by_text(f"Using {NAME} and large.")).to_be_visible()
        expect(key).to_have_value("")
        assert example.reply("Isbet").text == "It is marigold."
        assert (server.requests[-1]["model"], library.settings.effort) == ("large", "minimal")
        studio.audit("models-saved")
        test.click()
        expect(page.get_by_text("It works.")).to_be_visible(timeout=60_000)
        assert keys_sent_to(server) == {f"Bearer {KEY}"}
        studio.audit("models-tested")

        address.fill(other.url)
        test.click()
        expect(page.get_by_text("The test found a problem.")).to_be_visible(timeout=60_000)
        expect(page.locator(".tested")).not_to_contain_text("STORYKEN")
        assert KEY not in str(keys_sent_to(other))
        studio.audit("models-failed")
    page.get_by_role("button", name="Remove").click()
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(page.get_by_text("None yet.")).to_be_visible()
    assert example.work.status().model is None


def test_the_form_says_what_the_environment_has_set(studio_of, tmp_path, monkeypatch):
    with ModelServer(healthy) as server:
        for name, value in {"": "given", "_URL": server.url, "_KEY": KEY}.items():
            monkeypatch.setenv(f"STORYKEN_MODEL{name}", value)
        with storyken.open(tmp_path / "set", embedder="none") as library:
            studio = studio_of(library)
            page = studio.open("settings")
            expect(page.get_by_text("Set by STORYKEN_MODEL, ")).to_be_visible()
            expect(page.get_by_label("Address", exact=True)).to_have_count(0)
            studio.audit("models-fixed")
            page.get_by_role("radio", name="Thorough").check()
            page.get_by_role("button", name="Save").click()
            expect(page.get_by_text("Saved, and in use")).to_be_visible()
            studio.settle()
            assert (library.settings.model, library.settings.effort) == ("given", "thorough")
