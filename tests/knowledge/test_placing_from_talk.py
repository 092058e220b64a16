"""Who is there, to judge by what is said. People go by their initials in the expected answers."""

import pytest

import storyken

CAST = ["Ada", "Ben", "Cleo", "Dov"]
THREE = ["Ada: Ben, Cleo, the roof leaks.", "Ben: It does.", "Cleo: Badly."]
LATER = ["Ben: The slates are cracked.", "Cleo: The beams are sound."]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """One library serves every case, since opening one takes longer than telling a few lines."""
    with storyken.open(tmp_path_factory.mktemp("talk"), embedder="none") as library:
        yield library


@pytest.fixture
def tell(library):
    def tell(*script, live=False, cast=CAST, **options):
        story = library.create_story(cast=cast, **options)
        events = [
            e if isinstance(e, dict) else dict(zip(("speaker", "text"), e.split(": ", 1), strict=True)) for e in script
        ]
        return [story.add([event])[0] for event in events] if live else story.add(events)

    return tell


@pytest.fixture
def there(tell):
    def there(*script, **options):
        return ["".join(sorted(name[0] for name in event.present)) for event in tell(*script, **options)]

    return there


@pytest.mark.parametrize(
    "words",
    [
        "Dov, pass the salt.",
        "What do you think, Dov?",
        "Thanks Dov.",
        "Hi Ben and Dov!",
        "I know, my dear Dov, that it hurts.",
        "Dov what do you make of it?",
        "Dov, Ben is right.",
        '*turns round* "Sit down, Dov."',
        "Dov! You scared me.",
        "Welcome back, Dov.",
        "¿Qué piensas, Dov?",
    ],
)
def test_whoever_is_spoken_to_is_there(there, words):
    assert there(*THREE, f"Ada: {words}", live=True)[-1] == "ABCD"


@pytest.mark.parametrize(
    "words",
    [
        "I saw Dov yesterday.",
        "Dov is late.",
        "My brother, Dov, would hate this.",
        "Dov, who fixed it last year, has moved.",
        "Dov?",
        "Dov. He did it.",
        "Dov! Where are you?",
        "Dov, come down here!",
        "Oh Dov, if only you were here.",
        "Rest in peace, Dov.",
        "I told him, Dov, you must stop.",
        'She shouted "Run, Dov, run!" and fell.',
        "We need Ben, Dov and a ladder.",
        "I invited the mayor, the vicar, Dov, and the band.",
        "Well, Dov's car is gone.",
        "Say hello to Dov.",
        "*thinks of her old friend, Dov.* Nothing.",
        "Dov, on the other hand, likes rain.",
        "Gestern habe ich Dov gesehen.",
    ],
)
def test_being_talked_about_or_called_for_is_not_being_there(there, words):
    assert there(*THREE, f"Ada: {words}")[-1] == "ABC"


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize(
    "words",
    [
        "I have to go.",
        "Sorry, I really must be going now.",
        "ok gotta run bye",
        "brb",
        "It's always good to see you, but I must go.",
        "I'd better head home.",
        "If you'll excuse me, I have letters to write.",
        "I need to step out for a minute.",
        "I'm going to go check on the horses.",
        "Good night, everyone.",
        "Bye Ben, bye Cleo!",
        "I'm off to bed.",
        "I'm going to get some sleep.",
        "See you all tomorrow.",
        "Mind if I step out?",
        '*checks her watch* "I should get going."',
        "I hate to cut this short, but my train is due.",
    ],
)
def test_whoever_takes_their_leave_misses_what_follows(there, words, live):
    assert there(*THREE, f"Ada: {words}", *LATER, live=live)[-3:] == ["ABC", "BC", "BC"]


@pytest.mark.parametrize(
    "words",
    [
        "I have to go to Lisbon next week.",
        "I have to go with the blue one.",
        "I don't have to go.",
        "Do I have to go?",
        "If it rains, I'll leave.",
        "Sometimes I need to step away.",
        "I have to leave tomorrow.",
        "I'll leave the key under the mat.",
        "I need to step out of my comfort zone.",
        "He said I should go.",
        'She said "Goodbye, I have to go." and hung up.',
        "I never got to say goodbye.",
        "I take care of the garden.",
        "I see you like the soup.",
        "It was a good night.",
        "I'm off sugar.",
        "I'm out of flour.",
        "We should go.",
        "I should go. But first, the roof.",
        "Excuse me, that is my cup.",
        "Get out! Really?",
        "Ich muss das Dach sehen.",
    ],
)
def test_words_that_only_sound_like_leaving_move_nobody(there, words):
    assert there(*THREE, f"Ada: {words}", *LATER)[-1] == "ABC"


@pytest.mark.parametrize("live", [False, True])
def test_a_leaver_hears_the_goodbyes_and_no_more(there, live):
    parting = ["Ada: I must go.", "Ben: Take care, Ada.", "Cleo: Bye!", "Ada: Thanks, both."]
    assert there(*THREE, *parting, *LATER, live=live)[3:] == ["ABC"] * 4 + ["BC"] * 2


@pytest.mark.parametrize("reply", ["Ada is lying.", "Finally, she's gone.", "So, Cleo, the gold is in the well."])
def test_a_leaver_does_not_hear_what_is_said_behind_their_back(there, reply):
    assert there(*THREE, "Ada: I must go.", f"Ben: {reply}")[-1] == "BC"


def test_a_leaver_can_be_talked_into_staying(there):
    plea = ["Ada: I must go.", "Ben: Wait, don't go!", "Ada: Fine. I'll stay."]
    assert there(*THREE, *plea, *LATER, live=True)[3:] == ["ABC"] * 5


def test_whoever_says_goodbye_and_goes_on_talking_never_left(there):
    talk = ["Ada: I should go.", "Ben: The slates cost forty each.", "Ada: That's robbery, and you know it."]
    assert there(*THREE, *talk, *LATER)[3:] == ["ABC"] * 5


def test_coming_back_for_something_does_not_reveal_what_was_said_meanwhile(there):
    assert there(*THREE, "Ada: I should go.", "Ben: The gold is in the well.", "Ada: Forgot my keys.")[-2] == "BC"


@pytest.mark.parametrize(
    "words", ["Goodbye, Ada.", "Leave us, Ada.", "Ada, could you wait outside?", "You may go, Ada."]
)
def test_whoever_is_seen_off_or_sent_away_goes(there, words):
    assert there(*THREE, f"Ben: {words}", "Ada: Very well.", *LATER)[3:] == ["ABC", "ABC", "BC", "BC"]


def test_whoever_refuses_to_be_sent_away_stays(there):
    assert there(*THREE, "Ben: Get out, Ada.", "Ada: I'm not leaving.", *LATER)[-1] == "ABC"


def test_a_hint_that_is_met_with_good_wishes_is_a_departure(there):
    assert there(*THREE, "Ada: Oh, look at the time.", "Ben: Take care, Ada.", *LATER)[-2:] == ["BC", "BC"]


def test_someone_who_goes_along_leaves_too(there):
    going = ["Dov: Hello.", "Ada: I'm off.", "Cleo: I'll come with you."]
    assert there(*THREE, *going, "Ben: The slates are cracked.")[-1] == "BD"


def test_someone_who_says_they_are_back_had_been_away(there):
    assert there(*THREE, "Ada: Hm.", *LATER, "Ada: I'm back. What did I miss?")[3:] == ["ABC", "BC", "BC", "ABC"]


@pytest.mark.parametrize(
    ("words", "company"), [("Now that Ada has gone, listen.", "BC"), ("Since Ada left school, we talk more.", "ABC")]
)
def test_whoever_is_said_to_have_left_the_room_is_not_there(there, words, company):
    assert there(*THREE, f"Ben: {words}")[-1] == company


def test_being_back_at_work_is_no_return(there):
    assert there(*THREE, "Ada: Hm.", *LATER, "Ada: I'm back at the mill these days.")[3:] == ["ABC"] * 4


def test_those_who_answer_the_opening_were_there_from_the_start(there):
    assert there("Ada: Guys, the roof leaks.", "Ben: Since when?", "Cleo: That's bad.") == ["ABC"] * 3


def test_a_line_at_a_time_nothing_reaches_back(there):
    assert there("Ada: Guys, the roof leaks.", "Ben: Since when?", live=True) == ["A", "AB"]


@pytest.mark.parametrize(
    "words", ["Mind if I join you?", "Sorry I'm late.", "Hi, you two!", '*walks in* "That smells good."', "Nice day."]
)
def test_a_newcomer_did_not_hear_the_opening(there, words):
    assert there("Ada: The gold is in the well.", "Ben: I won't tell.", f"Cleo: {words}") == ["AB", "AB", "ABC"]


def test_someone_talking_to_themselves_was_not_overheard_by_whoever_greets_them(there):
    assert there("Ada: The gold stays in the well.", "Ben: Hello, Ada.") == ["A", "AB"]


def test_two_friends_keep_each_others_lines(there):
    day = [{"kind": "scene", "text": "Monday"}, "Ada: Hey! How have you been?", "Ben: Busy. I'm off to go swimming."]
    day += ["Ada: Have fun in the water.", "Ben: Bye!", "Ada: See you!"]
    assert there(*day, live=True, cast=CAST[:2])[1:] == ["AB"] * 5


def test_you_is_the_player_when_nobody_else_is_about(there):
    assert there({"kind": "scene", "text": "The yard"}, "Ada: You look tired.", player="Dov")[-1] == "AD"


def test_a_caller_hears_until_the_call_ends(tell):
    call = ["Dov: Hello, I'm calling about the roof.", "Ada: Friday suits us.", "Ada: I have to go. Bye!", "Dov: Bye."]
    events = tell(*THREE, *call, *LATER)
    assert [list(event.hearing) for event in events[3:]] == [["Dov"]] * 4 + [[], []]
    assert sorted(events[-1].present) == ["Ada", "Ben", "Cleo"]


def test_in_a_script_only_the_directions_move_people(there):
    script = [
        {"text": "Enter Ada, Ben and Cleo."},
        "Ada: Farewell, I must go.",
        "Ben: O Dov, thou art avenged.",
        *LATER,
    ]
    assert there(*script)[1:] == ["ABC"] * 4


@pytest.mark.parametrize(
    "words",
    [
        '"Right, that\'s me done for tonight. Night, all."',
        '*She yawns.* "It\'s late, and I should really get some rest." *She smiles.*',
        '"I need some air," Ada mutters. "Don\'t follow me."',
        '"I-I have to go!"',
        "welp, time to head out. later guys",
        '"Forgive me, but I am needed elsewhere. Farewell."',
        '"Stay here. I\'ll be back in ten minutes."',
        "\"I'm done with this. I'm leaving.\"",
        "Hang on, I'll go get the ladder.",
        "My shift starts soon so I gotta get going",
        '"I\'ll leave you two alone."',
        "Goodnight you two ❤️",
        "I have to go 😭",
        "I've got to get back to the shop.",
    ],
)
def test_leaving_is_recognised_in_role_play_and_chat(there, words):
    assert there(*THREE, f"Ada: {words}", *LATER)[-1] == "BC"


@pytest.mark.parametrize(
    "words",
    [
        '"Say goodbye, fool!" *She draws her sword.*',
        '"One more word and I\'m leaving."',
        '"Tell me the truth or I\'ll go."',
        '"Maybe I should go."',
        '"I\'ll go first," she says, and deals the cards.',
        '"I\'m going to make you pay."',
        '"Let me go!" *She struggles.*',
        '"I\'m out." *She folds her cards.*',
        "Goodbye, diet! Hello, cake!",
        "I have to go see that play.",
        "I need to get back into running.",
        '"I see you," she whispers to the cat.',
        '"You think I should leave? Never."',
        "My doctor says I need to take a break.",
        '"I should go... but I don\'t want to."',
        "I'll go for the blue one.",
        "Sorry. I'll take care of it.",
        "People get bored and have to leave.",
        '"I\'ll go get the ladder later."',
    ],
)
def test_threats_musings_and_idioms_are_not_departures(tell, words):
    last = tell(*THREE, f"Ada: {words}", *LATER)[-1]
    assert (sorted(last.present), list(last.hearing)) == (["Ada", "Ben", "Cleo"], [])


@pytest.mark.parametrize(
    "words",
    [
        '"Who did it? Well, Dov, obviously."',
        "There is only one man for it: Dov.",
        '"Poor Dov."',
        "Dov, Dov, Dov. What was he thinking?",
        "Dear Dov, I am writing to say that I miss the farm.",
        "No, not Ben, Dov.",
        "Have you met my cousin, Dov?",
        "Yeah, Dov. He's the tall one.",
    ],
)
def test_a_name_set_off_by_commas_may_still_be_talked_about(there, words):
    assert there(*THREE, f"Ada: {words}")[-1] == "ABC"
