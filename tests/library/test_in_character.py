import pytest

import storyken


@pytest.fixture
def story(library):
    story = library.create_story(cast=["Mira", "Oren", "Tam"])
    story.add({"id": "a", "speaker": "Mira", "text": "The ferry is late.", "present": ["Mira", "Oren"]})
    return story


def test_a_line_reaches_those_who_are_there_and_brings_nobody_in(story):
    story.as_character("Oren").say("*Tam walks in.* Tam, come and sit with us.")
    story.add({"speaker": "Mira", "text": "The ledger is under the chapel."})
    assert [event.present for event in story.events()] == [["Mira", "Oren"]] * 3


@pytest.mark.parametrize("where", [{"present": ["Mira"]}, {"present": ["Mira"], "asleep": ["Oren"]}])
def test_someone_away_or_asleep_cannot_speak_their_way_in(story, where):
    story.add({"speaker": "Mira", "text": "Alone at last.", **where})
    with pytest.raises(storyken.ConflictError, match="away or asleep"):
        story.as_character("Oren").say("*walks in* Hello!")
    assert len(story.events()) == 2


def test_someone_who_only_hears_can_speak_and_still_only_hears(story):
    story.add({"speaker": "Mira", "text": "Are you there?", "present": ["Mira"], "hearing": ["Oren"]})
    oren = story.as_character("Oren")
    oren.say("*walks into the room* I am here.")
    assert story.add({"speaker": "Mira", "text": "*hides the silver key*"})[0].hearing == ["Oren"]
    oren.say("*hangs up*")
    story.add({"speaker": "Mira", "text": "The key is silver."})
    assert "silver" not in oren.context()


def test_a_line_may_take_its_speaker_out_but_not_behind_the_door(story):
    oren = story.as_character("Oren")
    with pytest.raises(storyken.ConflictError, match="listening unseen"):
        oren.say("*leaves, but listens at the door*")
    oren.say("*leaves*")
    assert story.add({"speaker": "Mira", "text": "Alone at last."})[0].present == ["Mira"]
    assert len(story.events()) == 3


def test_a_line_cannot_draw_out_someone_who_listens_unseen(story):
    story.add({"speaker": "Mira", "text": "We are alone.", "present": ["Mira", "Oren"], "hearing": ["Tam"]})
    story.as_character("Oren").say('"Who is there? I heard a noise." *Tam comes in.*')
    assert story.add({"speaker": "Mira", "text": "Nobody."})[0].hearing == ["Tam"]


def test_the_one_character_of_a_story_may_open_it(library):
    story = library.create_story(cast=["Mira"], player="Oren")
    story.as_character("Mira").say("Welcome.")
    assert story.events()[0].present == ["Mira", "Oren"]


def test_a_topic_is_said_by_nobody(library):
    story = library.create_story(cast=["Mira", "Tam"], player="Oren")
    story.add({"speaker": "Mira", "text": "Alone at last.", "present": ["Mira"]})
    assert "Oren" not in story.as_character("Mira").context("the ferry")


def test_a_binding_follows_a_rename_and_ends_with_the_character(story):
    tam = story.as_character("Tam")
    story.characters.update("Tam", name="Author")
    story.characters.update("Mira", name="Tam")
    assert tam.name == "Author"
    assert "ferry" not in tam.context()
    story.characters.remove("Author")
    for call in (tam.context, lambda: tam.recall("ferry"), lambda: tam.say("Hello.")):
        with pytest.raises(storyken.NotFoundError, match=r"no longer in it\.$"):
            call()


@pytest.mark.parametrize("key", ["Oren", "@Author"])
def test_an_id_is_never_read_as_a_name_or_a_role(library, key):
    story = library.create_story(cast=["Mira", {"id": key, "name": "Spy"}])
    story.add({"speaker": "Mira", "text": "The ferry is late.", "present": ["Mira"]})
    spy = story.as_character("Spy")
    assert spy.recall("ferry") == []
    story.characters.remove("Spy")
    story.characters.update("Mira", name="Oren")
    with pytest.raises(storyken.NotFoundError):
        spy.recall("ferry")


def test_a_newcomer_stays_bound_once_declared(story):
    story.add({"speaker": "Bram", "text": "Any room aboard?"})
    bram = story.as_character("Bram")
    story.characters.add(name="Bram")
    bram.say("I can pay.")
    assert bram.is_same(story.as_character("Bram"))
    assert "Any room" in bram.context()


@pytest.mark.parametrize("name", ["author", "@author", "narrator", "reader", "Nobody"])
def test_only_a_character_can_be_bound_and_the_error_names_nobody_else(story, name):
    with pytest.raises(storyken.NotFoundError) as raised:
        story.as_character(name)
    assert "Mira" not in str(raised.value)


def test_what_was_forgotten_stays_forgotten(story):
    story.add({"kind": "forget", "who": "Oren", "events": ["a"]})
    oren = story.as_character("Oren")
    assert "ferry" not in oren.context("ferry") + repr(oren.recall("ferry"))


def test_an_error_that_names_an_event_goes_only_to_the_log(tmp_path, model, caplog):
    with storyken.open(tmp_path, embedder="none", model=model, background=False) as library:
        story = library.create_story(cast=["Mira", "Oren"], mode="perspectives", id="s")
        story.add({"id": "after-the-murder", "text": "The ferry is late.", "present": ["Mira", "Oren"]})
    with storyken.open(tmp_path, embedder="none") as library, pytest.raises(storyken.ModelError) as raised:
        library.story("s").as_character("Oren").context()
    assert "murder" not in str(raised.value)
    assert "after-the-murder" in caplog.text
