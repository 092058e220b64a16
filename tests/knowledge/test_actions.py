"""Narrated comings and goings in role-play."""

import pytest

import storyken

CAST = [
    {"name": "Mira", "pronouns": "she"},
    {"name": "Oren", "pronouns": "he"},
    {"name": "Tess", "pronouns": "she"},
    {"name": "Bram", "pronouns": "he"},
    {"name": "Kit"},
]
ROOM = {"Mira", "Oren", "Tess", "Kit"}


def event(written):
    """ "Mira> words" is a line, and anything else is narration."""
    if isinstance(written, dict):
        return written
    speaker, _, text = written.rpartition("> ")
    return {"speaker": speaker, "text": text} if speaker else {"text": text}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """One library for all these stories, since opening one takes longer than telling them."""
    with storyken.open(tmp_path_factory.mktemp("library"), embedder="none") as library:
        yield library


@pytest.fixture
def tell(library):
    """Tells events one by one to a room of four, of whom Kit is the player, and then one in which nothing happens."""

    def telling(*events):
        story = library.create_story(cast=CAST, player="Kit")
        story.add([{"speaker": name, "text": "Quite so.", "present": sorted(ROOM)} for name in sorted(ROOM)])
        return [story.add([event(written)])[0] for written in (*events, "The lamp flickers.")]

    return telling


def rows(table):
    return [tuple(part.strip() for part in row.split(" | ")) for row in table.strip().splitlines()]


EXITS = """
Mira | Mira> *spreads her wings and flies off to scout ahead*
Oren | Oren> *He grabbed his wallet and was out the door again.*
Mira | Mira> *She mounts her mare and rides to Highmoor.*
Mira | Mira> *skips out of the clubroom*
Mira | Mira> *walks out of the observatory*
Mira | Mira> *gathers her things and climbs the stairs to her room*
Mira | Mira> *grabs her keys* Wish me luck! *The door slams behind her.*
Mira | Mira> "I fold." Mira pushed back her chair and went to check on the baby.
Oren | Oren> *He shoulders his axe and trudges off into the pines.*
Oren | Oren> *draws his sword and slips back out into the night*
Oren | Oren> Oren bowed and withdrew, closing the door softly behind him.
Oren | Oren takes the bucket out to the yard for water.
Oren | Oren takes a candle and descends into the crypt.
Oren | Mira sends Oren to fetch water.
Kit | Kit> I excuse myself and go looking for the cook.
Mira Oren | Mira and Oren head up to bed, leaving Kit by the fire.
Mira | Mira> *leaves the room*
Mira | Mira> *leaves*
Kit | Kit> *leave*
Mira | Mira> (exits)
Mira | Mira> Fine. *storms out, slamming the door behind her*
Mira | Mira> *walks out and slams the door*
Mira | Mira> *She grabs her coat and leaves without a word.*
Mira | Mira> *Mira nods and heads upstairs.*
Mira | Mira> "Enough," she says, and walks out of the room.
Mira | Mira> *sighs* Whatever. *turns on her heel and marches off*
Mira | Mira> *She hesitates for a moment before leaving.*
Mira | Mira> *With that, she slips out the back door.*
Mira | Mira> *excuses herself and goes to the bathroom*
Mira | Mira> *takes her leave*
Mira | Mira> *She thinks for a moment, then quietly leaves.*
Mira | Mira> *disappears down the hallway*
Mira | Mira> *leaves Oren and Tess alone*
Mira | Mira> *doesn't answer and walks away*
Mira | Mira nods and heads upstairs.
Mira | Mira, furious, stormed out of the tavern.
Mira | Mira glared at Oren. She left.
Mira | Mira smiles as Oren sits down, then leaves.
Mira | Mira has left the room.
Mira | Oren> *watches Mira leave*
Mira | Oren> *sends Mira away*
Mira | Mira picks up her bag, her hands shaking, and goes home.
Oren | Mira glares at Oren. He leaves.
Oren | Tess hugs Mira and Oren leaves.
Oren | Oren makes his way out.
Oren | Oren vanishes in a puff of smoke.
Kit | Kit> *I slip out the door.*
Kit | Kit> I slip out the door.
Kit | Kit> *I go to the door and leave.*
Kit | Kit> "See you." I wave and head out.
Kit | You step outside.
Kit | Mira> *watches you walk away*
Mira Oren | Mira and Oren leave.
Mira Oren Tess | Mira, Oren and Tess walk out.
Mira Oren | Mira leaves with Oren.
Mira Oren | Mira leaves. Oren follows her.
Mira Oren | Mira> *drags Oren out of the room*
Mira | Mira> *She pushes her chair back, snatches up her cloak, and sweeps out of the hall without a backward glance.*
Mira | Mira> "Don't wait up." *The door clicks shut behind her as she leaves.*
Mira | Mira> *gets up and exits the room*
Mira | Mira> *runs off crying*
Mira | Mira> [leaves]
Mira | Mira> _walks out_
Mira | Mira> *heads for bed*
Mira | Mira> *wanders off to find some food*
Mira | Mira> *She gives a curt nod before heading out the door.*
Mira | Mira> *She turns and walks away, leaving the others staring.*
Mira | Mira> *climbs out the window*
Mira | Mira> *hurries back to her quarters*
Mira | Mira> Mira rolls her eyes. "Whatever." She grabs her keys and leaves the apartment.
Mira | Without another word, Mira turned and strode from the room.
Mira | Mira bids them goodnight and retires to her chamber.
Mira | The door slams and Mira is gone.
Oren | Oren> *He mounts his horse and rides off into the night.*
Oren | Oren> *steps out for a smoke*
Oren | Oren> *leaves to get more firewood*
Oren | Oren stalks off toward the stables.
Oren | Oren is dragged out of the room by the guards.
Oren | The guards drag Oren away.
Oren | Oren> *he bows and withdraws*
Kit | Kit> *i leave the room*
Kit | Kit> I grab my coat and leave.
Kit | Kit> *I decide to leave and walk out the door.*
Kit | Kit> *I quietly sneak out while they argue.*
Mira Tess | Mira and Tess both leave, arm in arm.
Mira Oren Tess | Everyone but Kit leaves.
"""

LOOK_ALIKES = """
Mira waits for Oren and Bram.
Mira> *heads to safer topics*
Mira> *returns to knitting*
Mira> *walks to the window and looks out*
Mira> *steps out of the way*
Mira> *slips out of the dress*
Mira> *runs out of patience*
Mira> *stares off into the distance*
Mira> *takes the letter out to show Oren*
Mira> *goes to check on Oren*
Mira> *goes to find a seat*
Mira> *leaves the book on the table*
Mira> *turns to Highmoor's envoy*
Mira> *The door closes behind her.* Now we can talk.
Mira> I'm going to go get a degree in law.
Mira> I'm calling about half of them liars.
Mira finds Oren in the kitchen.
Bram is at the market.
Mira> *she leaves the key on the table*
Oren> *he left her speechless*
Mira> *enters the code*
Mira> *raises her left hand*
Mira> *turns to leave*
Mira> *wants to leave*
Mira> *almost leaves*
Mira> *doesn't leave*
Mira> *She can't bring herself to get up and leave.*
Kit> *I want to stand up and walk out.*
Kit> *I don't leave.*
Mira> *walks over to the window*
Mira> *steps away from the fire*
Mira> *steps back*
Mira> *runs out of patience*
Mira> *goes to the table and sits*
Mira> *walks to the kitchen table*
Mira> *She looks right and left.*
Mira> *gathers twigs and leaves*
Mira> *passes out the cards*
Mira> *pretends to fall asleep*
Mira> *hangs up her coat*
Mira> *dies of embarrassment*
Mira> *follows his gaze*
Mira> *leaves her hair down*
Mira> *takes her coat off*
Mira> *pulls him away from the fire*
Mira> *goes on and on*
Mira> *Her smile fades and leaves.*
Mira> *She remembers how Oren stood up and left.*
Mira> *She wonders why Oren left.*
Mira> "Oren leaves the room," she reads aloud.
Mira> Yesterday Oren walked out and Bram came in.
Mira had left years ago.
Mira left home ten years ago.
If Mira leaves, the plan fails.
Oren's foot falls asleep.
His foot falls asleep.
The colour returns to her face.
Mira returns the book.
Mira returns to her knitting.
Mira will leave at dawn.
Mira would have left.
Will Mira leave?
Mira always leaves early.
The guard nods. He leaves.
The guards salute. They leave.
Mira's brother walks out.
Emily leaves.
Oren hopes Bram comes back.
Oren imagines Bram walking in.
Bram never arrives.
Mira asks Oren to leave.
Mira thinks of Bram.
Mira looks for the exit.
Mira was left alone with her doubts.
Before Mira leaves, Oren catches her sleeve.
Bram is asleep in another town.
Mira sale de la habitación.
Mira> *leaves a tip on the counter*
Mira> *her gaze drifts off*
Mira> *trails off*
Mira> *She drifts off, lost in thought.*
Mira> *heads the table*
Mira> *walks up to Oren*
Mira> *runs a hand through her hair*
Mira> *steps in front of Oren*
Mira> *slips out of her jacket*
Mira> *A sigh slips out.*
Mira> *The words slip out before she can stop them.*
Mira> *starts to walk away, then stops*
Mira> *She heads for the door but stops short.*
Mira> *walks to the door and pauses*
Mira> *Part of her wants to run away and go home.*
Mira> *She should just leave. She knows it.*
Mira> *She is about to leave when Oren speaks.*
Mira> *Her hand leaves his shoulder.*
Mira> *goes pale*
Mira> *looks at the leaves*
Mira> *leads the horse to the stable*  Easy now.
Mira> *takes Oren's hand*
Mira> *follows along in the book*
Mira> *returns his smile*
Mira> *She thinks about the night Oren walked out.*
Kit> I leave that to you.
Kit> I go to the market on Fridays.
Kit> I walk out of here and you all die, understand?
Kit> *I could leave. I don't.*
The fire goes out.
The candle dies.
Leaves drift past the window.
Mira's anger vanishes.
Oren leaves nothing to chance.
Oren comes back to the subject of Bram.
Bram's letter arrives.
They say Bram arrived.
Nobody leaves.
Neither Mira nor Oren leaves.
Oren steps outside the circle.
Oren walks away from the table and stokes the fire.
"""

ENTRANCES = """
Mira pours coffee for Oren and Bram.
Bram ducks back inside, shivering.
Bram shoulders the door open, snow on his hat.
Bram lets himself in and drops his bag.
The door bangs open and Bram stamps in, shaking off the rain.
Bram climbs back up from the cellar.
Bram is at the corner table.
Oren waits in the hall with Bram.
Bram walks in.
The door bangs open and Bram bursts into the room.
Bram enters, shaking the rain from his hat.
Bram steps through the door.
Bram appears in the doorway.
A moment later, Bram arrives.
Bram came back with the wine.
Bram joins them at the table.
Bram pokes his head in.
Bram strolls into the tavern.
Bram knocks. He comes in.
Mira> *lets Bram in*
Mira> *She looks up as Bram walks in.*
Kit> *I see Bram come in.*
Enter Bram.
Bram comes running in, out of breath.
Just then, Bram barges into the kitchen.
The door creaks open and in walks Bram.
Bram pushes the door open and steps inside.
Bram shows up late, as usual.
Bram has joined the conversation.
Bram slips in through the back door.
Bram returns, carrying a tray.
Bram emerges from the kitchen.
Bram comes down the stairs.
Oren> *waves as Bram enters the tavern*
Bram wanders over and sits down.
"""

SLEEPS = """
Mira> *curls up and is out like a light*
Mira> Mira drank until her head hit the table and she passed out.
Mira> *falls asleep*
Mira> *yawns and dozes off*
Mira> *Her eyes close and she drifts off to sleep.*
Mira> *passes out on the couch*
Mira> *faints*
Mira slips into a deep, dreamless sleep.
Mira loses consciousness.
Mira is fast asleep.
Oren> *knocks Mira out*
Mira> *curls up and goes to sleep*
Mira> *Within minutes, she's asleep.*
Mira> *slowly drifts off, her head on his shoulder*
Mira> *blacks out*
Mira collapses, unconscious.
Sleep finally takes Mira.
Mira nods off by the fire.
"""


@pytest.mark.parametrize(("who", "written"), rows(EXITS))
def test_someone_who_leaves_misses_what_follows(tell, who, written):
    told, after = tell(written)
    assert set(told.present) >= ROOM - set(who.split())
    assert set(after.present) == ROOM - set(who.split())


@pytest.mark.parametrize("written", LOOK_ALIKES.strip().splitlines())
def test_a_look_alike_moves_nobody(tell, written):
    for told in tell(written):
        assert (set(told.present), told.hearing) == (ROOM, [])


@pytest.mark.parametrize("written", ENTRANCES.strip().splitlines())
def test_someone_who_comes_in_is_there_from_then_on(tell, written):
    for told in tell(written):
        assert set(told.present) == ROOM | {"Bram"}


@pytest.mark.parametrize("written", SLEEPS.strip().splitlines())
def test_a_sleeper_perceives_nothing(tell, written):
    after = tell(written)[-1]
    assert (set(after.present), after.asleep) == (ROOM - {"Mira"}, ["Mira"])


@pytest.mark.parametrize("written", ["Mira wakes with a start.", "Oren> *shakes Mira awake*", "Mira opens her eyes."])
def test_a_sleeper_who_wakes_perceives_again(tell, written):
    assert set(tell("Mira> *falls asleep*", written)[-1].present) == ROOM


def test_a_sleeper_who_only_snores_sleeps_on(tell):
    assert tell("Mira> *falls asleep*", "Mira> *snores softly*")[-1].asleep == ["Mira"]


def test_the_dead_perceive_nothing_more(tell):
    assert "Oren" not in tell("Oren falls dead.")[-1].present


@pytest.mark.parametrize(
    "written",
    [
        "Mira leaves. Oren hides the key under the mat.",
        "Once Mira is gone, Oren hides the key.",
        "After Mira had left, Oren hid the key.",
        "Mira falls asleep. Oren takes her key.",
        "Oren> *watches Mira leave* She suspects nothing.",
    ],
)
def test_what_others_do_after_someone_goes_does_not_reach_them(tell, written):
    assert set(tell(written)[0].present) == ROOM - {"Mira"}


def test_someone_who_comes_in_after_the_words_did_not_hear_them(tell):
    told, after = tell("Oren> The key is under the mat. *Bram walks in.*")
    assert "Bram" not in told.present
    assert "Bram" in after.present


def test_going_and_coming_back_in_one_message_changes_nothing(tell):
    for told in tell("Mira> *goes to the kitchen and comes back with tea*"):
        assert set(told.present) == ROOM


NEW_SCENES = """
Mira | Mira> *heads upstairs and hides the key under her mattress*
Mira | Mira> *She leaves. In her room, she burns the letter.*
Mira | Mira> *leaves and buries the ring in the garden*
Mira | Mira goes down to the cellar, where she opens the chest.
Kit | Kit> *I go to my room. I take out the stolen map and study it.*
Mira Oren | Mira> *leads Oren out to the garden* Nobody can hear us here.
Mira Oren | Mira> *takes Oren aside* I lied.
Mira Oren | Oren follows Mira upstairs.
Kit Tess | Kit> *Tess and I walk to the market.*
Kit Mira Oren Tess | Kit> *We head to the docks.*
Bram Mira | The next morning, Mira meets Bram at the well.
Oren | Oren> *Hours later, he sits alone by the fire.*
Kit Mira | Later that night, Mira finds you on the roof.
Bram | Meanwhile, in the cellar, Bram counts the gold.
Bram | In the stables, Bram saddles a horse.
Mira | Mira> *She slips away to the library and pulls the forbidden book from its shelf.*
Mira | Mira> *leaves the tavern. Once outside, she tears up the contract.*
Oren | Oren> *He goes home and writes a letter to the duke.*
Kit Mira | Mira> *grabs your hand and pulls you into the hallway* Listen to me.
Mira Oren | Mira and Oren step out onto the balcony.
Tess | Three days later, Tess rides into the capital.
Bram | Elsewhere, Bram sharpens his knife.
Kit | Kit> *The next day I wake up early and pack.*
Kit Oren | Kit> *I follow Oren into the cellar.*
"""


@pytest.mark.parametrize(("who", "written"), rows(NEW_SCENES))
def test_a_message_that_moves_the_story_belongs_to_the_new_scene(tell, who, written):
    for told in tell(written):
        assert set(told.present) == set(who.split())


def test_the_story_cuts_back_to_those_left_behind(tell):
    told = tell("Mira> *heads upstairs and hides the key*", "Oren> I never trusted her.")
    assert set(told[1].present) == ROOM - {"Mira"}


def test_two_who_left_together_talk_on_their_own(tell):
    assert set(tell("Mira and Oren leave.", "Mira> She suspects nothing.")[1].present) == {"Mira", "Oren"}


def test_what_a_leaver_does_next_is_not_seen(tell):
    assert tell("Mira> *leaves*", "Mira> *burns the letter*")[1].present == ["Mira"]


def test_a_leaver_who_comes_back_rejoins_the_rest(tell):
    told = tell("Mira> *heads upstairs and hides the key*", "Oren> Odd.", "Mira> *comes back downstairs*")
    assert set(told[2].present) == ROOM


def test_someone_whom_the_story_followed_can_go_back(tell):
    told = tell("Mira> *heads upstairs and hides the key*", "Mira> *goes back downstairs*")
    assert set(told[1].present) == ROOM


@pytest.mark.parametrize("written", ["*follows her*", "*runs after her*", "*follows Mira out*", "*follows*"])
def test_following_someone_out_joins_them(tell, written):
    assert set(tell("Mira> *leaves*", f"Oren> {written}")[-1].present) == {"Mira", "Oren"}


def test_going_where_someone_just_went_joins_them(tell):
    told = tell("Mira> *goes to the kitchen*", "Oren> *heads to the kitchen too*")
    assert set(told[-1].present) == {"Mira", "Oren"}


HEARS = """
Bram listens at the door.
Bram> *presses his ear to the door*
Bram> *eavesdrops from the hallway*
Outside, Bram crouches behind the door, listening.
Bram> *over the radio* Do you copy?
Bram> (on the phone) Can you hear me?
Bram's voice crackles over the radio.
Mira> *dials Bram's number*
Mira> *takes out her phone and calls Bram*
Bram> *calls Mira on the phone* It's me.
Bram is eavesdropping from the stairs.
Unseen, Bram listens from behind the curtain.
Bram> *hides behind the door and listens*
Kit> *I call Bram on my phone*
Bram> [over comms] Report.
Mira> *puts Bram on speaker*
"""


@pytest.mark.parametrize("written", HEARS.strip().splitlines())
def test_someone_on_the_line_or_at_the_door_only_hears(tell, written):
    for told in tell(written):
        assert (set(told.present), told.hearing) == (ROOM | {"Bram"}, ["Bram"])


def test_whoever_speaks_once_the_phone_is_answered_is_on_the_line(tell):
    assert tell("Mira> *answers the phone* Yes?", "Bram> It's done.")[-1].hearing == ["Bram"]


@pytest.mark.parametrize("written", ["Mira> *hangs up*", "Bram> *ends the call*", "The line goes dead."])
def test_hanging_up_ends_the_call(tell, written):
    assert set(tell("Mira> *phones Bram*", written)[-1].present) == ROOM


def test_hanging_up_does_not_send_an_eavesdropper_away(tell):
    assert tell("Bram listens at the door.", "Mira> *hangs up*")[-1].hearing == ["Bram"]


def test_a_long_skip_ends_the_scene_after_it_is_perceived(tell):
    skip, after = tell({"kind": "time", "text": "Two days later"})
    assert (set(skip.present), after.present) == (ROOM, [])


def test_a_short_skip_does_not_end_the_scene(tell):
    assert set(tell({"kind": "time", "text": "Five minutes later"})[-1].present) == ROOM


@pytest.mark.parametrize(
    ("heading", "who"),
    [
        ("The docks, with Mira and Bram", ["Bram", "Mira"]),
        ("The cellar. Oren, alone.", ["Oren"]),
        ("Mira's room", []),
        ("The search for Oren", []),
        ("Oren is missing", []),
    ],
)
def test_a_heading_may_say_who_is_there(tell, heading, who):
    assert sorted(tell({"kind": "scene", "text": heading})[-1].present) == who


def test_in_a_one_character_story_a_solitary_deed_is_kept_from_the_character(library):
    story = library.create_story(cast=["Mira", "Kit"], player="Kit")
    story.add([event("Mira> Sleep well."), event("Kit> *I go upstairs and hide the marzipan in my boot.*")])
    assert "marzipan" not in story.context("Mira").text


def test_in_a_one_character_story_the_pair_travel_and_wait_together(library):
    story = library.create_story(cast=["Mira", "Kit"], player="Kit")
    told = [
        "Kit> *I walk into the tavern and order a drink.*",
        "Mira> *looks up* Evening.",
        "Kit> *We head to the market.*",
        "Kit> *I enter the shop and look around.*",
        {"kind": "time", "text": "Two days later"},
        "Mira> *The next morning, she makes tea.*",
    ]
    assert all(set(added.present) == {"Mira", "Kit"} for added in story.add([event(written) for written in told]))


@pytest.mark.parametrize(
    "written",
    [
        '*She walks away.* "Are you coming?"',
        "*She steps outside and holds the door for you.*",
        "*She heads upstairs, beckoning.*",
        '*She walks into the kitchen.* "Tea?"',
    ],
)
def test_in_a_one_character_story_someone_who_leads_the_way_hears_the_answer(library, written):
    story = library.create_story(cast=["Mira", "Kit"], player="Kit")
    told = story.add([event("Mira> Well."), event(f"Mira> {written}"), event("Kit> Where are we going?")])
    assert all(set(added.present) == {"Mira", "Kit"} for added in told)


def test_a_deed_in_the_next_room_is_seen_by_those_it_is_aimed_at(tell):
    assert set(tell("Mira> *walks into the bedroom and lights a candle, glancing back at you*")[0].present) == ROOM


def test_the_story_goes_to_where_someone_is_found(tell):
    told = tell("Mira> *leaves*", "Kit> *leaves*", "Kit finds Mira in the garden.")
    assert set(told[-1].present) == {"Kit", "Mira"}


def test_cutting_back_to_a_sleeper_does_not_wake_them(tell):
    told = tell("Mira> *falls asleep*", "Meanwhile, in the stable, Bram saddles a horse.", "Oren> We leave tonight.")
    assert (set(told[-1].present), told[-1].asleep) == (ROOM - {"Mira"}, ["Mira"])


def test_someone_sent_away_who_walks_into_the_next_room_is_gone(tell):
    assert "Oren" not in tell("Mira> Oren, leave us.", "Oren> *salutes and steps into the hallway*")[-1].present


def test_a_door_that_closes_behind_a_newcomer_does_not_send_them_out(tell):
    assert "Bram" in tell("Bram walks in.", "The door closes behind him.")[-1].present


def test_a_first_line_that_ends_in_stepping_out_is_an_exit(tell):
    told = tell("Bram> *his phone buzzes* Sorry. *steps out into the hallway*")
    assert set(told[-1].present) == ROOM


def test_a_note_that_someone_is_on_the_phone_lets_them_only_hear(tell):
    assert tell("Bram> (on the phone) Where are you?")[0].hearing == ["Bram"]
