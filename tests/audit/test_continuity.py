import pytest

CAST = [{"name": "Mira", "pronouns": "she"}, {"name": "Oren", "pronouns": "he"}, {"name": "Tam", "pronouns": "he"}]
ALL = ["Mira", "Oren", "Tam"]


@pytest.fixture
def story(library):
    story = library.create_story(cast=CAST)
    texts = ["The ferry came in.", "Snow fell all night.", "The thaw began."]
    story.add([{"id": f"e{n}", "kind": "narration", "text": t, "present": ALL} for n, t in enumerate(texts, 1)])
    return story


def claim(story, subject, attribute, value, **more):
    fields = {"subject": subject, "attribute": attribute, "value": value, "held_by": [*ALL, "reader"]}
    return story.ledger.claims.extend([fields | more])


def found(story, draft, character=None, kind="contradiction", **point):
    return [f.severity for f in story.check(draft, character, **point).findings if f.type == kind]


@pytest.mark.parametrize(
    ("typed", "wrong", "mended", "harmless"),
    [
        (("Mira", "Eye color", "grey"), "Mira's blue eyes shut.", "Mira's grey eyes shut.", "Mira's gray eyes shut."),
        (("Mira", "age", "34"), "Mira was twenty years old.", "Mira was 34 years old.", "Mira was about thirty."),
        (("Oren", "job", "innkeeper"), "Oren was a baker.", "Oren was an innkeeper.", "Oren was a good cook."),
        (("Oren", "occupation", "doctor"), "Oren works as a cooper.", "Oren works as a doctor.", "Oren is a surgeon."),
        (("Tam", "hometown", "Harlow"), "Tam was born in Eastwick.", "Tam was born in Harlow.", "Tam rode to Ely."),
        (("Tam", "sister", "Anna"), "Tam's sister Beth wrote.", "Tam's sister Anna wrote.", "Tam's sister wrote."),
        (("Tam", "weapon", "sword"), "Tam's weapon was an axe.", "Tam's weapon was a sword.", "Tam's weapon was wet."),
        (("Mira's cloak", "colour", "red"), "Mira shed her blue cloak.", "Mira shed her red cloak.", "A blue cloak."),
        (
            ("the mill", "colour", "white"),
            "The mill was painted red.",
            "The mill was painted white.",
            "A red mill door.",
        ),
        (("the mill", "door colour", "red"), "The mill door was blue.", "The mill door was red.", "The mill was blue."),
        (
            ("the bridge", "material", "stone"),
            "A wooden bridge rose.",
            "A stone bridge rose.",
            "A granite bridge rose.",
        ),
    ],
)
def test_a_changed_attribute_is_found_and_mended(story, typed, wrong, mended, harmless):
    claim(story, *typed)
    audit = story.check(wrong)
    assert ([f.type for f in audit.findings], audit.fixed) == (["contradiction"], mended)
    assert not found(story, harmless)


def test_a_claim_counts_only_while_it_is_valid(story):
    claim(story, "Mira", "hair colour", "black", valid_until="e2")
    claim(story, "Mira", "hair colour", "white", valid_from="e2")
    assert found(story, "Mira combed her black hair.") == ["error"]
    assert not found(story, "Mira combed her black hair.", as_of="e1")


def test_a_secret_value_is_never_put_into_the_draft(story):
    claim(story, "Mira", "eye colour", "violet", held_by="author")
    assert story.check("It rained. Mira's blue eyes shut.").fixed == "It rained."


def test_a_speaker_who_cannot_know_better_gets_only_a_warning(story):
    claim(story, "Tam", "home town", "Harlow", held_by=["Tam", "reader"])
    assert found(story, "Tam is from Eastwick.", "Oren") == ["warning"]
    assert found(story, "I was born in Eastwick.", "Tam") == ["error"]


def test_a_contradiction_that_the_author_knows_of_raises_no_alarm(story):
    claim(story, "Mira", "eye colour", "grey", id="eyes")
    claim(story, "Tam", "eye colour", "grey", status="contradicted")
    story.ledger.relations.extend([{"kind": "contradicts", "source": "eyes", "target": "e3", "held_open": True}])
    assert not found(story, "Mira's blue eyes met Tam's green eyes.")


@pytest.mark.parametrize("draft", ["Oren answered the door.", '"Come in," said Oren.', "At dusk Oren came downstairs."])
def test_the_dead_neither_speak_nor_act(story, draft):
    claim(story, "Oren", "status", "dead", valid_from="e2")
    assert found(story, draft) == found(story, "Good evening.", "Oren") == ["error"]
    assert not found(story, draft, as_of="e1")


@pytest.mark.parametrize(
    "draft",
    [
        "Mira remembered how Oren laughed.",
        '"Never trust a ferryman," Oren had said.',
        '"Oren opened that door every day," said Mira.',
        "That night she dreamt of the mill. Oren stood at the door.",
        "They carried Oren up the hill.",
        "Oren lay on the table. Oren's eyes were shut.",
        "She opened the box Oren carved.",
        "Oren once walked to the coast.",
    ],
)
def test_the_dead_may_be_remembered_and_carried(story, draft):
    claim(story, "Oren", "status", "dead", valid_from="e2")
    assert not found(story, draft)


def test_the_dead_need_not_be_in_the_cast(story):
    claim(story, "the ferryman", "status", "dead")
    assert found(story, "The ferryman waved.") == ["error"]


def test_the_dead_are_alive_in_a_flashback(story):
    claim(story, "Oren", "status", "dead", valid_from="e2")
    story.add([{"kind": "scene", "text": "Before", "flashback": "e1"}])
    assert not found(story, "Oren answered the door.")


def test_a_claim_is_not_mentioned_before_it_is_so(story):
    story.ledger.claims.extend(
        [{"text": "A toll bridge spans the gorge.", "keys": ["toll bridge"], "valid_from": "e3"}]
    )
    assert found(story, "We crossed the toll bridge.", "Mira", "anachronism", as_of="e1") == ["error"]
    assert not found(story, "One day we will have a toll bridge.", "Mira", "anachronism", as_of="e1")
    assert not found(story, "We crossed the toll bridge.", "Mira", "anachronism")


def test_a_word_is_not_used_before_its_time_unless_the_story_has_it(story):
    assert not found(story, "Use the telephone.", "Mira", "anachronism")
    story.add([{"kind": "scene", "text": "The quay", "date": "3 May 1820"}])
    assert found(story, "Okay, use the telephones.", "Mira", "anachronism") == ["error", "error"]
    story.update(year=1850)
    assert found(story, "Okay, use the telephone.", "Mira", "anachronism") == ["error"]
    story.add([{"kind": "narration", "text": "Tam had built a telephone.", "present": ALL}])
    assert not found(story, "Okay, use the telephone.", "Mira", "anachronism")
