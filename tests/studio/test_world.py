import json

import pytest
from playwright.sync_api import expect

import storyken

HTML = '<img src=x onerror="alert(1)"><b>bold</b>'


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def choose(page, thing, action):
    press(page, f"More for {thing}")
    press(page, action)


def submit(studio, action="Save", **typed):
    dialog = studio.page.get_by_role("dialog").last
    for label, text in typed.items():
        dialog.get_by_label(label.replace("_", " "), exact=True).fill(text)
    press(dialog, action)
    expect(studio.page.locator("dialog")).to_have_count(0)
    studio.settle()


def test_a_storys_characters_and_groups_are_edited_and_a_removal_is_undone(studio, example):
    page = studio.open("world", example)
    studio.audit("world-characters")
    before = example.characters.get("Isbet")
    press(page, "Edit Isbet")
    page.get_by_label("Also called").fill("The Keeper, Izzy")
    press(page, "Add a part")
    page.keyboard.type("secret")
    part = page.get_by_role("group", name="New part")
    part.get_by_label("What it says").fill(HTML)
    part.get_by_label("Known by").select_option("some")
    part.get_by_label("Tavish").check()
    part.get_by_label("The reader").check()
    page.keyboard.press("Escape")

    studio.open("world", example)
    press(page, "Edit Isbet")
    expect(page.get_by_text("This is what you typed earlier")).to_be_visible()
    studio.audit("world-character-editor")
    press(page.get_by_role("group", name="description"), "Remove this part")
    submit(studio, Fear="The dark.")
    expect(page.get_by_text(HTML)).to_be_visible()
    isbet = example.characters.get("Isbet")
    assert (isbet.aliases, isbet.traits, list(isbet.sheet)) == (
        ("The Keeper", "Izzy"),
        before.traits,
        ["appearance", "secret"],
    )
    assert set(isbet.sheet["secret"].known_by) == {example.characters.get("Tavish").id, "@reader"}
    assert (isbet.spine.fear, isbet.spine.goal) == ("The dark.", before.spine.goal)

    press(page, "Create with the model")
    expect(page.get_by_role("link", name="Set up a model")).to_be_visible()
    page.keyboard.press("Escape")
    press(page, "New character")
    submit(studio, Name="Moss", Goal="To leave.")
    choose(page, "Moss", "Remove…")
    submit(studio, "Remove")
    assert "Moss" not in example.info().cast
    press(page, "Undo")
    expect(page.get_by_role("heading", name="Moss")).to_be_visible()
    assert example.characters.get("Moss").spine.goal == "To leave."

    page.get_by_role("link", name="Groups").click()
    press(page, "Members of Keepers")
    page.get_by_role("checkbox", name="Nell").check()
    page.get_by_role("checkbox", name="Tavish").uncheck()
    submit(studio)
    assert example.info().groups["Keepers"] == ["Nell", "Isbet"]
    assert [event.kind for event in example.events()[-2:]] == ["join", "quit"]
    studio.audit("world-groups")


def test_lore_is_searched_paged_and_edited_without_losing_what_the_form_does_not_show(studio, example):
    rare = {"keys": ["/bel{1,2}/"], "matching": "words", "secondary_keys": ["fog"], "logic": "all", "order": 7}
    before = example.entries.add(title="The bell", text=HTML, **rare)
    example.entries.extend([f"Gull number {n}." for n in range(30)])
    page = studio.open("world", example, tab="lore")
    studio.audit("world-lore")
    press(page, "Next")
    expect(page.get_by_text("25 to 37 of 37")).to_be_visible()
    page.get_by_role("searchbox").fill("bell")
    press(page, "Edit The bell")
    page.get_by_label("Known by").select_option("some")
    page.get_by_label("Keepers (group)").check()
    studio.audit("world-entry-editor")
    submit(studio)
    assert example.entries.get("The bell") == before.model_copy(update={"known_by": ("#keepers",)})
    expect(page.get_by_role("searchbox")).to_have_value("bell")
    expect(page.get_by_role("button", name="Edit The bell")).to_be_focused()

    page.get_by_label("Now known to").select_option(label="Corvin")
    expect(page.get_by_text(HTML)).to_have_count(0)
    page.get_by_label("Now known to").select_option(label="Anyone")
    choose(page, "The bell", "Learn…")
    page.get_by_role("checkbox", name="Corvin").check()
    submit(studio, "Learn")
    assert before.id in [entry.id for entry in example.entries.search(known_to="Corvin").items]

    press(page, "New entry")
    page.get_by_label("Kind").select_option("backstory")
    submit(studio, Title="The owner", Text="He insured her twice.")
    assert example.entries.get("The owner").known_by == "author"


def test_a_world_is_made_filled_followed_exported_and_deleted(studio_of, minded, model):
    model.answers["create"] = {"beliefs": [{"i_believe": "I trust the river."}]}
    studio = studio_of(minded)
    page = studio.open("worlds")
    press(page, "New world")
    submit(studio, "Create", Name="Fen")
    press(page, "Create with the model")
    page.get_by_label("Who are they?").fill("A ferrywoman.")
    submit(studio, "Create", Name="Mira")
    world = minded.world("Fen")
    assert [memory.body for memory in world.memories.list()] == ["I trust the river."]
    page.get_by_role("link", name="Groups").click()
    press(page, "New group")
    page.get_by_role("checkbox", name="Mira").check()
    submit(studio, Name="Ferry")
    assert world.characters.get("Mira").groups == ("Ferry",)

    story = minded.create_story(world=world.id)
    world.entries.add(title="Eels", text="Eels run in autumn.")
    studio.open("world", story, tab="lore")
    press(page, "Sync now")
    expect(page.get_by_text("Eels run in autumn.")).to_be_visible()
    studio.audit("world-origin")
    press(page, "Follow the world")
    press(page, "Stop following")
    assert story.info().follow
    submit(studio, "Stop following")
    assert not story.info().follow

    studio.open("worlds", world=world.id, tab="lore")
    choose(page, "Eels", "Remove…")
    expect(page.get_by_role("dialog")).to_contain_text("This is final")
    submit(studio, "Remove for good")
    assert (len(world.entries), len(story.entries)) == (0, 1)

    page.get_by_role("link", name="All worlds").click()
    expect(page.get_by_role("heading", name="Worlds", exact=True)).to_be_visible()
    choose(page, "Fen", "Rename…")
    submit(studio, "Rename", Name=HTML)
    studio.audit("worlds")
    with page.expect_download() as saved:
        choose(page, HTML, "Export")
    assert "A ferrywoman." in json.dumps(json.loads(saved.value.path().read_bytes()))
    choose(page, HTML, "Delete…")
    submit(studio, "Delete for good")
    assert minded.worlds() == []


def test_a_game_is_set_up_before_its_world_exists_and_its_saves_are_restored(studio, library):
    game, page = library.game, studio.open("worlds")
    page.get_by_role("link", name="Game").click()
    page.get_by_role("link", name="Profiles").click()
    press(page, "New profile")
    submit(studio, Name="Gruff", Prompt=HTML, Voice="onyx")
    choose(page, "Gruff", "Give it to an NPC…")
    submit(studio, NPC="guard_7")
    choose(page, "Gruff", "Make it the default")
    expect(page.get_by_text("Default", exact=True)).to_be_visible()
    assert (game.profiles.resolved("guard_7").prompt, game.profiles.resolved("other").voice) == (HTML, "onyx")
    assert library.worlds() == []
    studio.audit("game-profiles")

    page.get_by_role("link", name="Options").click()
    page.get_by_label("Propose facts unasked").check()
    studio.audit("game-options")
    press(page, "Save")
    expect(page.get_by_text("Saved the options.")).to_be_visible()
    assert game.options().auto_proposals

    page.get_by_role("link", name="Bios").click()
    press(page, "Add the example")
    expect(page.get_by_text("odile", exact=True)).to_be_visible()
    press(page, "New bio")
    submit(studio, Name="Guard", Id_in_the_game="guard_7", Bio=HTML)
    press(page, "Edit Guard")
    submit(studio, Name="Bram")
    assert game.bios.get("guard_7").text == HTML
    choose(page, "Bram", "What they know")
    press(page, "New fact")
    submit(studio, Fact="The password is heron.", Title="Password")
    [fact] = game.facts.list(npc="guard_7").items
    studio.audit("game-facts")
    choose(page, "Password", "Remove…")
    submit(studio, "Remove for good")
    with pytest.raises(storyken.NotFoundError):
        game.facts.get(fact.id)

    game.turn("slot1", {"id": "guard_7", "name": "Bram"}, "Wren", "Hello.")
    page.get_by_role("link", name="Saves").click()
    press(page, "Checkpoints of slot1")
    page.get_by_label("New checkpoint").fill("at the gate")
    press(page, "Save")
    press(page, "Restore at the gate")
    game.turn("slot1", {"id": "guard_7", "name": "Bram"}, "Wren", "Again.")
    press(page, "Restore")
    expect(page.get_by_text("Restored “at the gate”.")).to_be_visible()
    assert library.story("slot1").info().events == 2
    studio.audit("game-checkpoints")
