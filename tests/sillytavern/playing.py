"""A player at SillyTavern's page."""

import json
from itertools import count

from playwright.sync_api import expect

_IDLE = "() => !tavern.isGenerating() && !tavern.isChatSaving && st().swipe.state() === 'none'"
_HELPERS = """async () => {
    window.st = () => SillyTavern.getContext();
    window.tavern = await import('/script.js');
    window.groups = await import('/scripts/group-chats.js');
    window.post = (path, body) =>
        fetch(path, { method: 'POST', headers: st().getRequestHeaders(), body: JSON.stringify(body) });
    // SillyTavern refuses to leave a chat while it is saving one.
    window.saved = async () => { while (tavern.isChatSaving) await new Promise(done => setTimeout(done, 20)) };
    await new Promise(ready => st().eventSource.once(st().eventTypes.APP_READY, ready));
}"""
LIST, MANUAL = 1, 2  # who replies in a group


class Player:
    def __init__(self, tab, upstream, server):
        self.tab, self.page, self.upstream, self.server = tab, tab.page, upstream, server
        self.panel = self.page.locator("#storyken-panel")
        self.replies, self._numbers = [], count(1)
        upstream.handler = lambda _: self.replies.pop(0) if self.replies else f"Hm, {next(self._numbers)}."
        self.page.wait_for_function("() => window.SillyTavern?.getContext")
        self.js(_HELPERS)
        self.js("() => $('#api_button_openai').trigger('click') && null")
        self.page.wait_for_function("() => st().onlineStatus !== 'no_connection'")

    def js(self, function, argument=None):
        return self.page.evaluate(function, argument)

    def command(self, script):
        self.js("async script => { await saved(); await st().executeSlashCommandsWithOptions(script) }", script)
        self.page.wait_for_function(_IDLE)

    def create(self, name, **fields):
        script = "async card => { await post('/api/characters/create', card); await st().getCharacters(); }"
        self.js(script, {"ch_name": name, "file_name": name, **fields})

    def group(self, *lines, members=("Mira", "Oren", "Tam"), **options):
        """Open a new group whose chat so far is `lines`, each a speaker and a text."""
        name = f"Group {next(self._numbers)}"
        group = {"name": name, "members": [f"{member}.png" for member in members], "chat_id": name, "chats": [name]}
        script = """async ([group, chat]) => {
            const { id } = await (await post('/api/groups/create', group)).json();
            await post('/api/chats/group/save', { id: group.chat_id, chat });
            await st().getCharacters();
            await saved();
            await groups.openGroupById(id);
        }"""
        self.js(script, [group | {"activation_strategy": MANUAL} | options, _chat(lines)])

    def solo(self, name, *lines):
        script = """async ([name, file, chat]) => {
            await post('/api/chats/save', { ch_name: name, avatar_url: `${name}.png`, file_name: file, chat });
            await saved();
            await st().selectCharacterById(st().characters.findIndex(card => card.name === name));
            await st().openCharacterChat(file);
        }"""
        self.js(script, [name, f"Chat {next(self._numbers)}", _chat(lines)])

    def requests(self, action):
        """The prompts, each as one text, that go upstream because of `action`."""
        before = len(self.upstream.requests)
        ended = "GROUP_WRAPPER_FINISHED" if self.js("() => st().groupId") else "GENERATION_ENDED"
        self.js("e => { window.ended = false; st().eventSource.once(st().eventTypes[e], () => ended = true) }", ended)
        action()
        self.page.wait_for_function("() => ended")
        self.page.wait_for_function(_IDLE)
        sent = self.upstream.requests[before:]
        return ["\n".join(str(message.get("content")) for message in request["messages"]) for request in sent]

    def send(self, text):
        self.page.fill("#send_textarea", text)
        return self.requests(lambda: self.page.click("#send_but"))

    def ask(self, name, reply=None):
        """Have one member speak, and return their prompt."""
        self.replies[:] = [reply] if reply else []
        [prompt] = self.requests(lambda: self.command(f"/trigger await=true {name}"))
        return prompt

    def swipe(self, reply):
        self.replies[:] = [reply]
        [prompt] = self.requests(lambda: self.page.click(".last_mes .swipe_right"))
        return prompt

    def edit(self, position, text):
        message = self.page.locator(f'.mes[mesid="{position}"]')
        message.locator(".mes_edit").click()
        message.locator(".edit_textarea").fill(text)
        message.locator(".mes_edit_done").click()
        expect(message.locator(".mes_text")).to_have_text(text)

    def option(self, selector, value):
        """The drawer is closed, so the change is made as the browser would report it."""
        field = self.page.locator(f"#storyken-options {selector}")
        field.evaluate("(field, v) => { field[v === true ? 'checked' : 'value'] = v }", value)
        field.dispatch_event("change")

    def person(self, name):
        return self.panel.locator(".storyken-person", has_text=name)

    def saved(self):
        return self.js("() => st().chat.map(message => message.mes)")

    def story_id(self):
        return "st-" + self.js("() => st().chatMetadata.integrity")

    def told(self, story=None):
        """The story's events: a passage's text, or a marker's kind."""
        return [event.text or event.kind for event in self.server.library.story(story or self.story_id()).events()]

    def until(self, condition):
        for _ in range(1200):
            if condition():
                return
            self.page.wait_for_timeout(50)
        raise AssertionError(f"never came true. The panel says: {json.dumps(self.panel.inner_text())}")

    def synced(self):
        """Wait until the background sync has brought the story level with the chat."""
        expect(self.panel.locator(".storyken-person").first).to_be_visible()
        self.until(lambda: [text for text in self.told() if text not in ("enter", "leave")] == self.saved())


def _chat(lines):
    def message(speaker, text, more=()):
        author = {"is_user": True} if speaker == "Ash" else {"is_user": False, "original_avatar": f"{speaker}.png"}
        return {"name": speaker, "mes": text, "send_date": "2025-01-01T00:00:00Z", "extra": {}} | author | dict(more)

    header = {"chat_metadata": {"tainted": True}, "user_name": "unused", "character_name": "unused"}
    return [header, *(message(*line) for line in lines)]
