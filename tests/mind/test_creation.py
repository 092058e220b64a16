from concurrent.futures import ThreadPoolExecutor

import pytest

import storyken
from storyken.mind import looks
from storyken.mind.asking import size
from tests.scripted import Pause, text_of

DESCRIPTION = "A tall ferrywoman with grey hair. She secretly spies for the Duke. She hides a tattoo on her wrist."
MIND = {
    "secret": "She spies for the Duke.",
    "looks": ["tall", "grey hair"],
    "personality": "Watchful and dry.",
    "voice": "Short sentences.",
    "traits": [{"trait": "trust", "level": "very low"}, {"trait": "courage", "level": "high"}],
    "episodes": [{"i_remember": "I lost my boat in the flood.", "title": "The flood", "emotion": "Grief"}],
    "beliefs": [{"i_believe": "I think that everyone has a price."}],
    "relationships": [{"person": "Oren", "i_feel": "I owe Oren my life.", "trust": "deep trust"}],
    "plans": [{"i_will": "I will buy a new boat."}],
}
CAST = [
    {
        "name": "Oren Vale",
        "aliases": ["Nightjar"],
        "sheet": {
            "trade": {"text": "A smith.", "known_by": "everyone"},
            "past": "SEALED past.",
            "debt": {"text": "SEALED", "known_by": "author"},
        },
    }
]
ENTRIES = [
    {"text": "The river floods each spring."},
    {"text": "The guild meets at the mill.", "known_by": ["#Guild"]},
    {"id": "watch", "text": "SEALED password of the Watch.", "known_by": ["#Watch"]},
    {"text": "SEALED diary.", "owner": "Oren Vale"},
    {"id": "twist", "text": "SEALED twist about the ferrywoman and the Duke.", "kind": "backstory"},
    {"text": "SEALED direction.", "known_by": ["narrator"]},
]


@pytest.fixture(autouse=True)
def _answers(model):
    model.answers["create"] = MIND


@pytest.fixture
def story(minded):
    return minded.create_story(cast=CAST, entries=ENTRIES)


@pytest.fixture(params=["story", "world"])
def home(request, minded, story):
    held = story if request.param == "story" else minded.create_world("Vale", characters=CAST, entries=ENTRIES)
    return held, {request.param: held}


def test_one_request_builds_a_whole_mind(minded, model, home):
    held, where = home
    made = minded.create_character("Mira", DESCRIPTION, pronouns="she/her", **where)
    assert len(model.prompts) == 1
    assert made.character == held.characters.get("Mira")
    assert made.character.traits == {"trust": -2, "courage": 1}
    assert made.character.sheet["description"].text == DESCRIPTION
    assert [title for title, part in made.character.sheet.items() if part.known_by != "owner"] == ["appearance"]
    assert made.memories == list(held.memories.list("Mira"))
    assert [(m.kind, m.about, m.trust) for m in made.memories] == [
        ("episode", [], 0),
        ("belief", [], 0),
        ("relationship", ["Oren Vale"], 2),
        ("intention", [], 0),
    ]


def test_the_prompt_holds_only_what_the_character_may_know(minded, model, home):
    minded.create_character("Mira", DESCRIPTION, groups=["Guild"], **home[1])
    prompt = text_of(model.prompts[0])
    assert all(words in prompt for words in ("floods each spring", "at the mill", "A smith"))
    assert "SEALED" not in prompt
    assert "Nightjar" not in prompt


def test_what_a_rewind_could_take_back_is_not_made_a_core_memory(minded, model, story):
    story.characters.add(name="Mira", sheet={"fate": {"text": "SEALED fate.", "known_by": "author"}})
    story.entries.extend([{"text": "Her own oath.", "owner": "Mira"}, {"id": "lost", "text": "SEALED song."}])
    story.add(
        [
            {"kind": "learn", "who": "Mira", "entry": "twist"},
            {"kind": "join", "who": "Mira", "group": "Watch"},
            {"kind": "never_learn", "who": "Mira", "entry": "lost"},
            {"speaker": "Mira", "text": "SEALED line."},
        ]
    )
    minded.create_character("Mira", DESCRIPTION, story=story)
    assert "Her own oath." in text_of(model.prompts[0])
    assert "SEALED" not in text_of(model.prompts[0])


def test_it_is_one_revision(minded, story):
    minded.create_character("Mira", DESCRIPTION, story=story)
    assert "buy a new boat" in story.context("Mira").text
    story.undo()
    assert story.info().cast == ["Oren Vale"]
    assert not story.memories.list()


def test_with_no_story_or_world_nothing_is_stored_but_the_cost(minded):
    made = minded.create_character("Mira", DESCRIPTION)
    assert len(made.memories) == 4
    assert minded.stories() == minded.worlds() == []
    assert [(spent.purpose, spent.calls) for spent in minded.cost().purposes] == [("create", 1)]


def test_others_see_no_secret_in_the_appearance(minded, model, story):
    model.answers["create"] = MIND | {"looks": ["tall", "a tattoo on the wrist", "the air of an informer", "grey hair"]}
    made = minded.create_character("Mira", DESCRIPTION, story=story)
    assert made.character.sheet["appearance"].text == "Tall, grey hair."
    assert "private part 'looks'" in made.warnings[0]
    story.add({"speaker": "Mira", "text": "Evening.", "present": ["Oren"]})
    seen = story.context("Oren", "Who is Mira?").text
    assert "grey hair" in seen
    assert not any(word in seen for word in ("tattoo", "informer", "Duke"))


@pytest.mark.parametrize(
    ("description", "phrase"),
    [
        ("She has a scar on her neck. Nobody knows.", "a scar on the neck"),
        ("She is a young woman. She passes as a boy.", "a young woman"),
        ("A tall assassin.", "a tall assassin"),
        ("He has horns beneath his hat.", "small horns"),
        ("Она шпионка.", "шпионка"),
    ],
)
def test_doubtful_looks_stay_private(description, phrase):
    assert looks.sort([phrase], description, "", []) == ([], [phrase])


def test_nothing_that_a_person_wrote_is_overwritten(minded, home):
    held, where = home
    sheet = {"Appearance": "Short.", "description": "My words."}
    held.characters.add(name="Mira", pronouns="they/them", sheet=sheet, traits={"vanity": 1})
    held.memories.add(character="Mira", kind="belief", body="I trust the river.")
    made = minded.create_character("mira", DESCRIPTION, pronouns="she/her", **where)
    mira = held.characters.get("Mira")
    assert (mira.pronouns, mira.traits) == ("they/them", {"vanity": 1})
    assert {title: part.text for title, part in mira.sheet.items()} == sheet | {
        "description 2": DESCRIPTION,
        "personality": MIND["personality"],
        "voice": MIND["voice"],
    }
    assert [memory.kind for memory in made.memories] == ["episode", "relationship", "intention"]


def test_calling_twice_adds_nothing_and_costs_nothing(minded, model, home):
    first = minded.create_character("Mira", DESCRIPTION, **home[1])
    again = minded.create_character("Mira", DESCRIPTION, **home[1])
    assert (again.character, again.memories, len(model.prompts)) == (first.character, [], 1)
    assert len(home[0].memories.list("Mira")) == 4


def test_a_newcomer_stays_the_same_person(minded, story):
    story.add({"speaker": "Bram", "text": "The bridge is out.", "present": ["Mira"]})
    for name in ("Bram", "Mira"):
        minded.create_character(name, DESCRIPTION, story=story)
        assert "The bridge is out." in story.context(name).text


def test_a_story_fills_in_its_worlds_character_for_itself_alone(minded):
    world = minded.create_world("Vale", characters=["Mira"])
    story = minded.create_story(world=world, follow=True)
    minded.create_character("Mira", DESCRIPTION, story=story)
    world.characters.update("Mira", pronouns="she/her")
    assert not world.characters.get("Mira").sheet
    assert story.characters.get("Mira").pronouns == "she/her"
    assert story.characters.get("Mira").traits


@pytest.mark.parametrize(("name", "description"), [("", "x"), ("@author", "x"), ("Oren", "x"), ("Mira", " ")])
def test_bad_input_is_refused_before_any_request(minded, model, home, name, description):
    with pytest.raises((storyken.InvalidInputError, storyken.ConflictError)):
        minded.create_character(name, description, **home[1])
    assert not model.prompts


def test_an_unusable_answer_gets_one_repair_and_stores_nothing(minded, model, story):
    model.answers["create"] = {"looks": ["tall"]}
    with pytest.raises(storyken.ModelError):
        minded.create_character("Mira", DESCRIPTION, story=story)
    assert (len(model.prompts), len(story.history()), story.work.cost().total.failed) == (2, 1, 2)


def test_a_bad_item_is_dropped_alone(minded, model, story):
    bad = {"traits": [{"trait": "luck", "level": "high"}, 7], "relationships": [{"person": "Mira"}], "voice": 3}
    model.answers["create"] = MIND | bad
    made = minded.create_character("Mira", DESCRIPTION, story=story)
    assert (made.character.traits, len(made.memories), story.work.calls()[0].dropped) == ({}, 3, 4)


def test_a_label_or_the_prompts_own_example_is_no_memory(minded, model):
    copied = [{"i_will": "I will be dean before the year is out."}]
    model.answers["create"] = MIND | {"plans": copied, "beliefs": [{"i_believe": "Her past"}]}
    assert [memory.kind for memory in minded.create_character("Mira", DESCRIPTION).memories] == [
        "episode",
        "relationship",
    ]


def test_a_traits_own_words_win_over_the_models_choice(minded, model):
    said = ("suspicious of strangers", "fiercely loyal", "not brave")
    model.answers["create"] = MIND | {"traits": [{"shown_by": s, "trait": "courage", "level": "low"} for s in said]}
    assert minded.create_character("Mira", DESCRIPTION).character.traits == {"trust": -1, "loyalty": 1, "courage": -1}


def test_the_most_relevant_lore_is_fitted_to_the_context(tmp_path, model):
    entries = [{"text": f"Village {n} grows barley and keeps bees on the hill."} for n in range(600)]
    with storyken.open(tmp_path, embedder="none", model=model, model_context=3000, background=False) as library:
        story = library.create_story(entries=[*entries, {"text": "The Duke pays his spies in silver."}])
        made = library.create_character("Mira", DESCRIPTION + " She rows at dawn." * 2000, story=story)
    prompt = model.prompts[0]
    assert "pays his spies" in text_of(prompt)
    assert size(text_of(prompt)) + prompt.max_tokens <= 3000
    assert "read only part" in made.warnings[0]


def test_lore_made_secret_in_mid_request_stops_the_write(minded, model, story):
    pause = model.answers["create"] = Pause(MIND)
    with ThreadPoolExecutor() as pool:
        making = pool.submit(minded.create_character, "Mira", DESCRIPTION, story=story, groups=["Watch"])
        assert pause.reached.wait(30)
        story.entries.update("watch", known_by="author")
        pause.release.set()
        with pytest.raises(storyken.ConflictError):
            making.result()
    assert story.info().cast == ["Oren Vale"]
