"""Who is placed by narration: its speakers, those spoken to, and those it shows."""

import pytest

CAST = [
    {"name": "Mira Vale", "pronouns": "she/her"},
    {"name": "Oren", "pronouns": "he/him"},
    {"name": "Tam", "pronouns": "he/him"},
    {"name": "Ysolde", "pronouns": "she/her"},
]
M, R, T, Y = (character["name"] for character in CAST)
CHAT = ['"The river is up," said Mira.', '"It will fall," said Oren.']
SUMMARY = "The weeks went by with little to mark them, and the harvest was got in. " * 25


def narration(text):
    return {"kind": "narration", "text": text} if isinstance(text, str) else text


@pytest.fixture
def placed(library):
    """Who is present at each passage, told as one batch or one at a time."""

    def tell(*passages, cast=CAST, batch=True, **options):
        story = library.create_story(cast=cast, **options)
        events = [narration(passage) for passage in passages]
        told = story.add(events) if batch else [story.add([event])[0] for event in events]
        return [set(event.present) for event in told]

    return tell


@pytest.mark.parametrize(
    ("text", "there"),
    [
        ('"It is late," said Mira.', {M}),
        ("“It is late,” Oren muttered.", {R}),
        ("'It's late, isn't it?' asked Tam.", {T}),
        ("‘It’s late,’ Ysolde said softly.", {Y}),
        ("« Il est tard », dit Mira.", {M}),
        ("„Es ist spät“, sagte Oren.", {R}),
        ("—Es tarde —dijo Mira—. Vamos.", {M}),
        ("—It is late, said Oren.", {R}),
        ('Oren said, "It is late."', {R}),
        ('Tam whittled at a peg. "It is late."', {T}),
        ('"It is late." Ysolde unpinned her hair.', {Y}),
        ('"It is late," put in poor Tam.', {T}),
        ('"It is late," temporised Oren.', {R}),
        ("Mira: It is late.\nOren: So it is.", {M, R}),
        ("**Mira:** It is late.\n**Tam** (yawning): So it is.", {M, T}),
        ("MIRA: Where is Tam?\nOREN: At the mill.", {M, R}),
        ('"Late," said Mira.\n\n"Very," said Oren.\n\n*Tam nods.* "Bed."', {M, R, T}),
        ('"Sit down, Oren," said Mira.', {M, R}),
        ('"Oren is a fool," said Mira.', {M}),
        ("\"Tam said, 'I am off', and went,\" Mira explained.", {M}),
        ('"It is late," said Mira to Oren.', {M, R}),
        ('"It is late," said Tam\'s mother.', set()),
        ('"It is late," said the innkeeper.', set()),
        ('"Never trust a miller," Oren had said.', set()),
        ('Mira frowned. Oren had told her, "Never trust a miller."', {M}),
        ('"Hold on," barked Captain Oren.', {R}),
        ('Mira read it aloud. "Dear Tam, I am well."', {M}),
        ('Oren knew the road. A guard stepped out. "Halt," he said.', set()),
        ('"Come at once," wrote Ysolde.', set()),
        ('The note read: "Mira, come at once."', set()),
    ],
)
def test_speech_places_its_speaker_and_whoever_it_addresses(placed, text, there):
    assert placed(text) == [there]


@pytest.mark.parametrize(
    ("text", "there"),
    [
        ("Mira poured the tea.", {M}),
        ("Mira poured the tea. Oren watched her.", {M, R}),
        ("*Tam slowly sharpens his knife.*", {T}),
        ("Mira and Oren sat by the fire.", {M, R}),
        ("Mira, Tam and Oren are sitting at the table.", {M, R, T}),
        ("Ysolde, still smiling, shuffled the cards.", {Y}),
        ("Oren's eyes narrowed.", {R}),
        ("Mira glanced at Tam.", {M, T}),
        ("Mira handed Oren the cup.", {M, R}),
        ("Oren knelt beside Ysolde.", {R, Y}),
        ("Mira sighed and thought of Oren.", {M}),
        ("Mira smiled, remembering how Oren laughed at the fair.", {M}),
        ("Mira sat down and wrote to Ysolde.", {M}),
        ("Mira picked up Oren's coat.", {M}),
        ("Mira stared at the portrait of Ysolde.", {M}),
        ("If Tam looked closely, he would see it.", set()),
        ("Oren had poured the tea that day.", set()),
        ("Oren would laugh at this.", set()),
        ("Tam always sat in that chair.", set()),
        ("Ysolde was the richest woman in the valley.", set()),
        ("Mira frowned. Miles away, Oren sharpened his axe.", {M}),
        ("Mira told Oren about Tam.", {M, R}),
        ("The innkeeper says Oren drinks too much.", set()),
        ("Mira nodded. Oren said once that the river was cursed.", {M}),
        ("Did Oren take the key? Mira frowned.", {M}),
        ("Mira touched the scar Oren gave her.", {M}),
        ("Mira spoke of Tam and Oren smiled.", {M, R}),
        ("Mira looked for Oren, but the room was empty.", {M}),
        ("In the dream, Oren smiled at her.", set()),
        ("Oren lay buried under the yew.", set()),
        ("Mira doesn’t answer.", {M}),
        ("With a sigh, Ysolde sets down her quill and looks up at Tam.", {Y, T}),
        ("Nobody had seen Tam since the flood.", set()),
    ],
)
def test_those_who_take_part_are_there_and_those_only_mentioned_are_not(placed, text, there):
    assert placed(text) == [there]


@pytest.mark.parametrize("text", ["美咲：もう遅いよ。\n健太：そうだね。", "「遅い」と美咲は言った。\n健太说：“对。”"])
def test_names_place_speakers_in_a_script_without_spaces(placed, text):
    assert placed(text, cast=["美咲", "健太", "花子"]) == [{"美咲", "健太"}]


def test_a_pronoun_speaks_for_the_last_subject_that_it_fits(placed):
    assert placed('Oren led them down the road. "This way," he said.') == [{R}]


def test_a_batch_places_a_late_speaker_at_the_whole_conversation(placed):
    assert placed(*CHAT, '"It never does," said Tam.') == [{M, R, T}] * 3


def test_nothing_reaches_back_when_passages_come_singly(placed):
    assert placed(*CHAT, batch=False) == [{M}, {M, R}]


@pytest.mark.parametrize(
    "late",
    [
        'Tam came in, shaking off the rain. "Foul night," he said.',
        '"What did I miss?" asked Tam.',
        'The door opened. "Foul night," said Tam.',
    ],
)
def test_someone_who_arrives_missed_what_came_before(placed, late):
    assert placed(*CHAT, late) == [{M, R}, {M, R}, {M, R, T}]


def test_someone_talked_about_is_not_taken_to_have_heard_it(placed):
    assert T not in placed('"Tam must never know," said Mira.', '"Supper is ready," said Tam.')[0]


def test_a_book_lets_people_go_when_their_conversation_is_over(placed):
    there = placed(*CHAT * 3, SUMMARY, '"A good year," said Tam.', '"A fair one," said Ysolde.')
    assert there[0] == {M, R}
    assert there[-2:] == [{T, Y}] * 2


def test_a_quiet_bystander_stays_in_role_play(placed):
    line = {"kind": "line", "speaker": "Mira", "text": "Nice weather."}
    assert T in placed("Tam sits in the corner.", line, *CHAT * 20, SUMMARY, *CHAT)[-1]


def test_a_bystander_whom_the_author_placed_stays(placed):
    opening = {"kind": "narration", "text": "Rain.", "present": [M, R, T]}
    assert T in placed(opening, *CHAT * 20)[-1]


def test_watching_a_sleeper_does_not_wake_them(placed):
    opening = {"kind": "narration", "text": "Night.", "present": [M], "asleep": [R]}
    assert placed(opening, "Mira watched Oren.")[-1] == {M}


@pytest.mark.parametrize("text", ['"Well met," I said to Oren.', "Oren hands you a cup."])
def test_i_and_you_are_the_player(placed, text):
    assert placed(text, player="Tam") == [{R, T}]


def test_with_no_player_the_narrator_is_whoever_is_addressed_and_never_named(placed):
    there = placed(
        "I found the shop shut.",
        '"You are early, Tam," said Oren.',
        '"So I am," I said.',
        {"kind": "scene", "text": "Chapter 2"},
        '"Is the ferry running?" I asked.',
        '"Not today," said Mira.',
    )
    assert there[-1] == {M, T}


@pytest.mark.parametrize(
    "passages",
    [
        ['"Ale?" asked Brannock.', "Brannock nodded.", '"Two pence," Brannock said.'],
        ["Brannock: I have ale.", "Brannock: Two pence.", "Brannock: Thanks."],
    ],
)
def test_a_named_stranger_who_keeps_speaking_joins_the_cast(placed, passages):
    assert placed(*passages, '"Mind the step," said Brannock.')[-1] == {"Brannock"}


@pytest.mark.parametrize(
    "text",
    [
        "Thunder roared.",
        '"Hush," Someone said.',
        "Location: The cellar",
        "Stamina: Low.",
        '"Brannock said so."',
        '"Hush," said Mirabel.',
        '"Hush," said Orren.',
        '"Hush," said the Captain.',
    ],
)
def test_things_labels_and_variants_of_a_name_do_not_join(placed, text):
    assert set().union(*placed(*[text] * 5)) == set()
