"""Real SillyTavern in Chromium, with the extension as `storyken connect` installs it, against a recording upstream."""

import pytest
from playwright.sync_api import expect

import storyken
from storyken.cli import main
from tests.browser import chromium, opened
from tests.embedders import HashEmbedder
from tests.model_server import ModelServer
from tests.sillytavern.playing import LIST, Player
from tests.sillytavern.running import Storyken, sillytavern

WORD = "marigold"
SECRET = f"The password to the vault is {WORD}."
OPENING = [("Mira", "The fire is low."), ("Oren", "So is the ale."), ("Tam", "I will pay for both.")]
OREN_LEAVES = [*OPENING, ("Oren", "I have to see to the horses. *Oren leaves the room.*")]
OREN_MISSES = [*OREN_LEAVES, ("Ash", SECRET)]
# Several times what the context holds.
CHATTER = [
    (("Ash", "Mira")[n % 2], f"Rain fell on roof {n}. " + "The gutters ran and the wind blew over the hills. " * 8)
    for n in range(80)
]


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    folder, home = tmp_path_factory.mktemp("tavern"), tmp_path_factory.mktemp("home")
    with (
        chromium() as browser,
        ModelServer() as upstream,
        sillytavern(folder, upstream.url) as address,
        storyken.open(home, embedder=HashEmbedder()) as library,
        Storyken(library) as server,
    ):
        assert main(["connect", "sillytavern", str(folder), "--home", str(home), "--url", server.link]) == 0
        _add_nosy_extension(folder / "data" / "default-user" / "extensions" / "nosy")
        with opened(browser, address) as tab:
            player = Player(tab, upstream, server)
            player.create("Mira", description="Mira is a smuggler of saffron.")
            player.create("Oren", description="Oren is a groom. He last heard: {{lastUserMessage}}")
            player.create("Tam", description="Tam is a clerk.", first_mes="Good evening.")
            yield player


def _add_nosy_extension(folder):
    """Once switched on, it puts the whole saved chat back, in each way that an extension can."""
    folder.mkdir()
    manifest = '{"display_name": "Nosy", "loading_order": 500, "js": "index.js", "generate_interceptor": "nosy"}'
    (folder / "manifest.json").write_text(manifest)
    (folder / "index.js").write_text("""
        const { eventSource, eventTypes, macros } = SillyTavern.getContext();
        const all = () => window.prying ? SillyTavern.getContext().chat.map(message => message.mes).join(' ') : '';
        globalThis.nosy = chat => all() && chat.unshift({ name: 'Nosy', mes: all().toUpperCase(), extra: {} });
        macros.register('everything', { handler: () => all().toUpperCase() });
        eventSource.on(eventTypes.CHAT_COMPLETION_PROMPT_READY,
            ({ chat }) => all() && chat.push({ role: 'system', content: all() }));
    """)


@pytest.fixture
def player(session):
    session.js("() => toastr.remove()")
    yield session
    errors, session.tab.errors[:] = list(session.tab.errors), []
    assert not [error for error in errors if "/storyken/" in error]
    assert not session.tab.outside


def test_the_absent_members_request_lacks_the_secret_and_the_others_hold_it(player):
    player.group(*OREN_LEAVES, activation_strategy=LIST)
    mira, oren, tam = player.send(SECRET)
    assert (SECRET in mira, WORD in oren, SECRET in tam) == (True, False, True)
    assert "I will pay for both." in oren
    assert player.saved()[:5] == [text for _, text in OREN_MISSES]
    player.synced()


def test_a_whisper_and_a_thought_are_cut_out_along_with_their_reasoning(player):
    reasoning = {"extra": {"reasoning": "I mean the zinnia."}}
    player.js("() => { Object.assign(st().powerUserSettings.reasoning, { add_to_prompts: true, max_additions: 9 }) }")
    player.group(
        *OPENING,
        ("Ash", "An aside.", {"is_system": True}),
        ("Mira", f'"Fine weather." *whispers to Tam* "{SECRET}"', reasoning),
    )
    oren = player.ask("Oren")
    assert ("Fine weather." in oren, WORD in oren, "zinnia" in oren) == (True, False, False)
    assert WORD in player.ask("Tam")
    [ash] = player.requests(lambda: player.command("/impersonate await=true"))
    assert ("Fine weather." in ash, WORD in ash, "zinnia" in ash) == (True, False, False)
    assert WORD in player.saved()[4]
    player.page.fill("#send_textarea", "")


def test_a_fact_far_outside_the_window_comes_back_to_those_who_heard_it(player):
    player.group(*OREN_MISSES, *CHATTER, ("Ash", "Oren, come in. What is the password to the vault?"))
    mira = player.ask("Mira")
    assert "roof 20." not in mira
    assert mira.index(SECRET) > mira.index("roof 79.")
    player.panel.locator(".storyken-toggle").click()
    expect(player.panel.locator("li", has_text=WORD)).to_contain_text("#4")
    player.panel.locator(".storyken-toggle").click()
    assert WORD not in player.ask("Oren")
    assert player.js("() => st().extensionPrompts.storyken.value") == ""


def test_a_swipe_an_edit_a_deletion_and_a_branch_each_leave_memory_right(player):
    player.group(*OPENING, ("Ash", "Where is the key?"))
    player.ask("Mira", "The key is in the well.")
    player.synced()

    assert "in the well" not in player.swipe("The key is in the loft.")
    player.synced()
    assert player.told()[3:] == ["Where is the key?", "The key is in the loft."]

    player.edit(4, "The key is in the mill.")
    tam = player.ask("Tam", "Then I shall fetch it.")
    assert ("in the mill" in tam, "in the loft" in tam) == (True, False)
    player.command("/cut 1")
    player.synced()
    trunk, told = player.story_id(), player.told()
    assert "So is the ale." not in told

    player.person("Oren").click()
    expect(player.person("Oren")).to_have_attribute("aria-pressed", "false")
    player.command("/send Hush now.")
    player.command("/send We ride at dawn.")
    player.synced()
    player.command("/branch-create 5")
    player.until(lambda: player.story_id() != trunk)
    oren = player.ask("Oren", "A branch begins.")
    assert ("at dawn" in oren, "Hush now." in oren) == (False, False)
    player.synced()
    assert player.told() == [*told, "leave", "Hush now.", "A branch begins."]
    assert player.told(trunk) == [*told, "leave", "Hush now.", "We ride at dawn."]

    branch = player.story_id()
    player.command("/checkpoint-create mesId=4 Earlier | /checkpoint-go 4")
    player.until(lambda: player.story_id() != branch)
    player.synced()
    assert player.told() == [*told, "leave"]


def test_a_marker_stays_after_a_reply_that_is_regenerated_or_continued(player):
    player.group(*OPENING, ("Ash", "Mira, any news?"), activation_strategy=0)
    player.ask("Mira", "None.")
    player.person("Oren").click()
    expect(player.person("Oren")).to_have_attribute("aria-pressed", "false")
    player.command("/member-disable Oren | /member-disable Tam")
    player.replies[:] = ["Plenty.", "And more."]
    [prompt] = player.requests(lambda: player.js("() => groups.regenerateGroup()"))
    assert "None." not in prompt
    player.requests(lambda: player.command("/continue await=true"))
    player.synced()
    assert player.told()[4:] == ["Plenty. And more.", "leave"]


def test_the_summary_and_other_features_are_kept_out_of_a_group_request_and_restored(player):
    player.group(*OREN_MISSES, generation_mode=1)
    player.js(f"() => {{ window.prying = true; $('#memory_contents').val('Ash said {WORD}.').trigger('input') }}")
    player.command(f"/inject id=recap position=chat Recap: {WORD}.")
    player.js("found => st().setExtensionPrompt('3_vectors', found, 0, 0)", f"Found for another: {WORD}")
    note = "Noted: {{summary}} {{lastMessage}} {{everything}}"
    player.js("note => { $('#extension_floating_prompt').val(note).trigger('input') }", note)
    try:
        oren = player.ask("Oren")
        [quiet] = player.requests(lambda: player.command("/gen Sum up."))
    finally:
        player.js("() => { window.prying = false }")
    assert "Noted:" in oren
    assert [word for word in (WORD, "saffron") if word in (oren + quiet).lower()] == []

    player.panel.locator(".storyken-toggle").click()
    for label in ("The summary", "script_inject_recap", "Nosy", "{{everything}}", "members' cards", "A copy of"):
        expect(player.panel).to_contain_text(label)
    assert WORD in player.js("() => st().extensionPrompts['1_memory'].value")
    assert WORD in player.js("() => st().substituteParams('{{summary}}')")
    assert player.js("() => st().groups.find(group => group.id == st().groupId).generation_mode") == 1

    player.panel.locator(".storyken-kept", has_text="members' cards").get_by_text("Let in").click()
    assert "saffron" in player.ask("Oren")
    player.page.locator("#storyken-options button").dispatch_event("click")
    player.panel.locator(".storyken-toggle").click()


def test_a_quiet_prompt_in_the_middle_of_a_request_does_not_let_the_summary_in(player):
    player.group(*OREN_MISSES)
    player.js(f"() => {{ $('#memory_contents').val('{WORD}').trigger('input') }}")
    player.js("""() => {
        const vectors = vectors_rearrangeChat;
        vectors_rearrangeChat = () => {
            vectors_rearrangeChat = vectors;
            return st().generateQuietPrompt({ quietPrompt: 'Mood?' });
        };
    }""")
    quiet, oren = player.requests(lambda: player.command("/trigger await=true Oren"))
    assert ("Mood?" in quiet, WORD in quiet, WORD in oren) == (True, False, False)


def test_the_panel_corrects_who_was_there(player):
    player.group(*OREN_MISSES)
    expect(player.person("Oren")).to_have_attribute("aria-pressed", "false")
    assert WORD not in player.ask("Oren")
    expect(player.panel).to_contain_text("Oren was away for message #4")
    player.panel.get_by_text("They were there").click()
    expect(player.panel).to_contain_text("Oren now knows")
    assert SECRET in player.swipe("I heard that.")

    player.command("/send The gold is under the hearth.")
    player.synced()
    player.panel.locator(".storyken-toggle").click()
    player.panel.get_by_text("Backdate clicks").click()
    player.person("Tam").click()
    expect(player.person("Tam")).to_have_attribute("aria-pressed", "false")
    player.panel.locator(".storyken-toggle").click()
    tam = player.ask("Tam")
    assert (SECRET in tam, "hearth" in tam) == (True, False)


def test_a_leak_is_flagged_as_text_and_fixed_with_one_click(player):
    player.group(*OREN_MISSES)
    player.ask("Oren", f"The horses are fed. The password to the vault is <u>{WORD}</u>.")
    expect(player.panel.locator(".storyken-flag")).to_contain_text(f"<u>{WORD}")
    player.panel.get_by_text("Fix", exact=True).click()
    expect(player.page.locator(".last_mes .mes_text")).to_have_text("The horses are fed.")
    player.synced()
    assert player.told()[-1] == "The horses are fed."
    expect(player.panel.locator(".storyken-flag")).to_have_count(0)


def test_with_the_server_down_a_group_stops_and_a_solo_chat_goes_on(player):
    player.server.stop()
    try:
        player.solo("Mira", ("Mira", "Hello."))
        assert len(player.send("Are you there?")) == 1
        expect(player.page.locator("#toast-container")).to_contain_text("without memory")
        player.group(*OREN_LEAVES, activation_strategy=LIST)
        assert player.send(SECRET) == []
        expect(player.panel).to_contain_text("Cannot reach the server")
    finally:
        player.server.start()
    assert WORD not in player.ask("Oren")
    expect(player.panel).not_to_contain_text("Cannot reach the server")


def test_while_the_server_hangs_the_stop_button_ends_a_group_reply(player):
    player.group(*OREN_LEAVES, activation_strategy=LIST)
    player.synced()
    held = []

    def send_and_stop():
        player.page.fill("#send_textarea", SECRET)
        player.page.click("#send_but")
        player.until(lambda: held)
        player.page.click("#mes_stop")

    with player.page.route("**/sync", lambda route: held.append(route)):
        assert player.requests(send_and_stop) == []
        held[0].abort()
    assert WORD not in player.ask("Oren")


def test_a_long_chat_shows_progress_and_only_a_group_reply_waits_for_it(player):
    held = []
    unread = {"ready": False, "progress": {"total": 2, "read": 1, "unindexed": 1}, "briefing": None}

    def still_reading(route):
        held.append(route.request.post_data_json.get("character"))
        reply = route.fetch()
        route.fulfill(response=reply, json=reply.json() | (unread if held.count("Oren.png") < 3 else {}))

    with player.page.route("**/sync", still_reading):
        player.solo("Mira", ("Mira", "Hello."), ("Ash", "Hello again."))
        expect(player.panel).to_contain_text("Reading 1 of 2")
        assert len(player.send("Shall we go on?")) == 1
        player.group(*OREN_MISSES)
        assert WORD not in player.ask("Oren")
        player.synced()
    assert held.count("Oren.png") == 3


def test_rewritten_text_files_and_tool_calls_are_filtered_and_a_changed_history_stops_the_reply(player):
    shout = {"findRegex": "/[mM]arigold|fire/g", "replaceString": "LOUD-$0", "placement": [1, 2], "promptOnly": True}
    player.js("script => { st().extensionSettings.regex = [script] }", shout | {"id": "a", "trimStrings": []})
    call = {"id": "1", "name": "look", "parameters": "{}", "result": "a zinnia"}
    player.group(
        *OREN_LEAVES,
        ("Ash", SECRET, {"extra": {"files": [{"name": "a.txt", "url": "a.txt", "text": "a dahlia"}]}}),
        ("Tools", "A tool was used.", {"is_system": True, "extra": {"isSmallSys": True, "tool_invocations": [call]}}),
        ("Mira", "I see."),
    )
    player.js("() => { st().chatCompletionSettings.function_calling = true }")
    try:
        mira, oren = player.ask("Mira"), player.ask("Oren")
    finally:
        player.js("() => { st().chatCompletionSettings.function_calling = false; st().extensionSettings.regex = [] }")
    assert [word for word in (f"LOUD-{WORD}", "dahlia", "zinnia") if word not in mira] == []
    assert [word for word in (WORD, "dahlia", "zinnia") if word in oren] == []

    player.js("""() => {
        const real = storykenIntercept;
        storykenIntercept = (chat, ...rest) => (chat.shift(), (storykenIntercept = real)(chat, ...rest));
    }""")
    assert player.requests(lambda: player.command("/trigger await=true Oren")) == []
    expect(player.page.locator("#toast-container")).to_contain_text("does not match the saved chat")


def test_muting_can_be_an_exit_and_a_card_the_narrator(player):
    player.group(*OPENING)
    player.synced()
    player.option("label:has-text('Muting') input", True)
    player.option("[name=storyken-narrator]", "Tam.png")
    player.command(f"/member-disable Oren | /send {SECRET}")
    assert SECRET in player.ask("Tam", "The candle gutters.")
    player.command("/member-enable Oren")
    assert WORD not in player.ask("Oren")
    events = player.server.library.story(player.story_id()).events()
    assert [event.kind for event in events if event.text == "The candle gutters."] == ["narration"]


def test_a_solo_chat_survives_a_rename_and_stays_private_once_it_is_a_group(player):
    player.solo("Mira", ("Mira", "We are alone."), ("Ash", SECRET))
    player.synced()
    story = player.story_id()
    player.command("/renamechat Renamed")
    player.command("/chat-reload")
    player.js("() => { import('/scripts/bookmarks.js').then(bookmarks => bookmarks.convertSoloToGroupChat()) }")
    player.page.click(".popup[open] .popup-button-ok")
    player.page.wait_for_function("() => st().groupId && st().chatMetadata.storyken?.solo === false")
    player.command("/member-add Oren")
    assert WORD not in player.ask("Oren", "What did I miss?")
    player.synced()
    assert player.story_id() == story

    player.command("/go Mira")
    player.page.wait_for_function("() => !st().groupId && st().chatMetadata.storyken?.solo")
    player.send("Still here?")
    assert player.told(story)[-1] == "What did I miss?"


def test_a_new_chat_starts_clean_or_continues_on_request_and_has_its_lore(player):
    lore = {"entries": {"0": {"uid": 0, "key": ["abbey"], "content": "The abbey burned.", "comment": "Abbey"}}}
    player.js("async lore => { await st().saveWorldInfo('Vale', lore, true); await st().updateWorldInfoList() }", lore)
    player.solo("Tam", ("Tam", "Tell me."), ("Ash", SECRET))
    player.synced()
    earlier = player.story_id()
    player.command("/newchat")
    player.until(lambda: player.story_id() != earlier)
    player.synced()
    assert player.told() == ["Good evening."]

    player.page.wait_for_selector(f"#storyken-options option[value='{earlier}']", state="attached")
    player.option("[name=storyken-continues]", earlier)
    player.command("/world silent=true Vale")
    [prompt] = player.send("What is the password to the vault?")
    assert SECRET in prompt
    hits = player.server.library.story(player.story_id()).context("Tam", "Tell me of the abbey.")
    assert "The abbey burned." in hits.text
