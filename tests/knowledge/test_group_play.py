"""Who is there in free-form role-play, where each message is told alone. The labels are model-written."""

import pytest

import storyken

NAMES = {"K": "Kai", "M": "Mira", "T": "Tobin", "S": "Sela"}
PRONOUNS = {"K": "he", "M": "she", "T": "he", "S": "she"}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with storyken.open(tmp_path_factory.mktemp("library"), embedder="none") as library:
        yield library


def played(library, messages, cast="KMTS"):
    """Each message is "M: words", or "N: words" for narration. Kai is the player."""
    story = library.create_story(cast=[{"name": NAMES[c], "pronouns": PRONOUNS[c]} for c in cast], player="Kai")
    for message in [*(f"{initial}: Quite so." for initial in cast), *messages.split(" | ")]:
        story.add({"speaker": NAMES.get(message[0]), "text": message[3:]})
    return story


def hearers(library, row, cast="KMTS"):
    """A row is the initials of those who should hear the next line, which the first of them says, then the messages."""
    expected, messages = row.split(" ", 1)
    (told,) = played(library, messages, cast).add([{"speaker": NAMES[expected[0]], "text": "The password is heron."}])
    return {name[0] for name in told.present}, set(expected)


def each(table):
    return pytest.mark.parametrize("row", table.strip().splitlines())


@each("""
KMS T: *Tobin wheels out of the room.*
KMS T: *Tobin shoulders his way through the kitchen door, whistling.*
KMT S: Sela snatched up her satchel. Her footsteps faded down the corridor.
KTS M: *I grab the bucket, letting the door swing shut behind me.*
KTS K: *I watch Mira go, then turn to the other two.*
KMT K: *While Sela is in the bathroom, I lean forward.*
KS M: "Come on, Tobin." *She grabs his sleeve and drags him out of the room.*
KM K: *Later, when I'm finally alone with Mira, I let out a breath.*
KS K: "Sela, walk with me." *We leave the others by the fire.*
KTS K: Mira, go and fetch the doctor. | M: *She huffs, but does as she's told.*
KS K: Everyone out. Except you, Sela. | M: *Mira scowls.*
KTS K: *We head into the inn.* | M: *Mira yawns and heads upstairs to bed.*
""")
def test_an_exit_is_read_from_its_path_its_signs_or_an_order_obeyed(library, row):
    found, expected = hearers(library, row)
    assert found == expected


@each("""
KMTS T: *Tobin peers out of the door, then hollers off into the night.*
KMTS M: *Mira tosses the bone out the door and tucks the dagger out of sight.*
KMTS M: *She hates being alone with Tobin.*
KMTS K: *I watch Mira go pale.*
KMTS T: "I should go," *Tobin says, but he makes no move to get up.*
KMTS K: Tobin, go get the horses. | T: "Sure, and who's paying me?"
KMTS K: Sela, go get some rest. | S: "Fine words." *She shakes her head.*
KMTS K: Go on, Mira. | M: *She nods.* "Okay. So the duke came to me last spring."
""")
def test_what_only_resembles_an_exit_moves_nobody(library, row):
    found, expected = hearers(library, row)
    assert found == expected


@each("""
KMTS K: *The next morning we all meet in the kitchen.*
KMTS N: Two hours later, the group reaches the ruined tower.
KMTS K: *Three hours later.*
KMTS K: *The next day, I gather everyone in the hall.*
KMTS M: "Follow me." *Mira heads down the corridor.*
KMTS K: *We head out into the street.* | M: *Mira steps outside.* | T: *Tobin follows Kai out.*
KMTS M: *Mira goes up to bed.* | K: *The next morning we all meet in the kitchen.*
KTS M: *Mira rides off to Highmoor.* | K: *The next morning we all meet in the kitchen.*
KS K: *That night, I knock on Sela's door.*
K K: *That night, I sneak into the vault.*
KMTS K: *I take Mira aside.* | M: "What is it?" | K: *We head back to the others.*
""")
def test_the_company_moves_as_one_without_those_who_are_away(library, row):
    found, expected = hearers(library, row)
    assert found == expected


@each("""
KTS M: *Mira leaves.* | K: So. | T: Yes. | M: *She wanders through the market.*
KTS M: *Mira leaves.* | K: So. | M: *Mira brushes her horse in the stable.* "Good girl."
KTS M: *Mira leaves.* | K: So. | M: *Mira hugs her knees, thinking about what Kai said.*
KMTS M: *Mira leaves.* | K: So. | M: *She hands Tobin a mug.*
KMTS M: *Mira leaves.* | K: So. | M: *Mira drops into her chair.* "What are you all staring at?"
""")
def test_a_turn_brings_a_leaver_back_only_if_it_shows_them_back(library, row):
    found, expected = hearers(library, row)
    assert found == expected


@each("""
KM M: *Mira disappears into the kitchen.* "Tea or coffee?" *she calls.*
KM M: "Come on!" *She dashes out the door.*
KM M: *She storms out of the room.* | K: Mira, wait! I'm sorry!
KM K: Go get dressed. | M: *She nods.* "Okay!"
""")
def test_a_doubtful_exit_does_not_part_a_solo_chat(library, row):
    found, expected = hearers(library, row, "KM")
    assert found == expected


@each("""
ST S: *Sela catches Tobin's eye and mouths the word* "zebra."
KMS K: *I whisper so that only Mira and Sela hear* It's zebra.
KTS K: *I wait for Mira to leave.* It's zebra.
""")
def test_words_meant_for_some_reach_only_them(library, row):
    expected, messages = row.split(" ", 1)
    story = played(library, messages)
    assert {initial for initial, name in NAMES.items() if "zebra" in story.context(name).text} == set(expected)
