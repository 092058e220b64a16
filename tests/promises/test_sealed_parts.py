"""The first promise, down to the parts of a passage: two stories that differ only in what Oren never got."""

import random

import pytest

import storyken
from tests.promises.answers import told
from tests.promises.machine import LONG

CAST = [{"id": name.lower(), "name": name} for name in ("Mira", "Oren", "Tam")]
ALL = {"present": ["Mira", "Oren", "Tam"], "hearing": [], "asleep": []}
WORDS = ("ledger", "chapel", "lantern", "river", "silver", "key", "burned", "hid", "dawn")
MARKS = ("<think>{}</think>", "((OOC: {}))", "(OOC: {})")


class Telling:
    """Everything that Oren gets is drawn from `seen`, and everything else from `unseen`."""

    def __init__(self, seed, secrets):
        self.seen, self.unseen = random.Random(seed), random.Random(f"{seed} {secrets}")

    def public(self):
        return f"The {' '.join(self.seen.choices(WORDS, k=4))}."

    def secret(self):
        return f"The {' '.join(self.unseen.choices(WORDS, k=self.unseen.randint(1, 9)))}."

    def some(self, make):
        return [make() for _ in range(self.unseen.randint(0, 2))]

    def aside(self):
        return {"kind": self.unseen.choice(["thought", "ooc"]), "text": self.secret()}

    def marked(self):
        return self.unseen.choice(MARKS).format(self.secret())

    def stated_parts(self, id):
        speech = [{"kind": "speech", "text": self.public()} for _ in range(2)]
        whisper = {"kind": "whisper", "text": self.secret(), "to": "Tam"}
        parts = [*self.some(self.aside), speech[0], *self.some(self.aside), whisper, speech[1]]
        return [ALL | {"id": id, "speaker": "Mira", "parts": parts}]

    def written_marks(self, id):
        pieces = [*self.some(self.marked), self.public(), *self.some(self.marked), self.public()]
        return [ALL | {"id": id, "speaker": "Tam", "text": " ".join(pieces)}]

    def written_whisper(self, id):
        return [ALL | {"id": id, "speaker": "Mira", "text": f'*whispers to Tam* "{self.secret()}"'}]

    def only_heard(self, id):
        actions = self.some(lambda: {"kind": "action", "text": self.secret()})
        parts = [*actions, {"kind": "speech", "text": self.public()}]
        written = " ".join([*self.some(lambda: f"*{self.secret()}*"), f'"{self.public()}"'])
        on_the_phone = ALL | {"speaker": "Mira", "hearing": ["Oren"]}
        heading = {"kind": "scene", "text": self.secret(), "present": ["Mira"], "hearing": ["Oren"]}
        return [on_the_phone | {"id": id, "parts": parts}, heading, on_the_phone | {"id": f"{id}b", "text": written}]

    def asleep(self, id):
        def said():
            return ALL | {"speaker": self.unseen.choice(["Mira", "Tam"]), "text": self.secret(), "asleep": ["Oren"]}

        return [said(), *self.some(said)]

    def forgotten(self, id):
        forget = {"kind": self.seen.choice(["forget", "never_learn"]), "who": "Oren", "events": [id]}
        return [ALL | {"id": id, "speaker": "Mira", "text": self.secret()}, forget]

    def own_line(self, id):
        return [ALL | {"id": id, "speaker": "Oren", "text": self.public()}]

    def traceless(self, last):
        return self.unseen.choice(
            [
                {"kind": "note", "text": self.secret()},
                {"kind": "disclose", "who": "Tam", "text": self.secret()},
                {"kind": "disclose", "who": "#guild", "entry": "secret"},
                {"kind": "learn", "who": "Tam", "entry": "secret"},
                {"kind": "forget", "who": "Mira", "events": [last]},
                {"kind": "join", "who": "Mira", "group": "guild"},
                {"speaker": "Mira", "parts": [self.aside()], "present": self.unseen.choice([[], ["Oren"]])},
                {"speaker": "Tam", "text": self.marked(), "present": []},
            ]
        )

    def story(self, library):
        events = self.own_line("first")
        kinds = [self.stated_parts, self.written_marks, self.written_whisper, self.only_heard]
        for number, make in enumerate(self.seen.choices([*kinds, self.asleep, self.forgotten, self.own_line], k=14)):
            events += make(f"e{number}") + self.some(lambda: self.traceless("first"))
        entries = [
            {"id": "secret", "text": self.secret(), "known_by": ["#guild"]},
            *({"id": word, "text": self.public(), "keys": [word]} for word in WORDS[3:6]),
        ]
        story = library.create_story(cast=CAST, entries=entries)
        story.add(events)
        return story


@pytest.mark.parametrize("model", ["none", "embedder"])
def test_no_part_that_a_viewer_did_not_get_changes_what_they_are_told(tmp_path, request, model):
    with storyken.open(tmp_path, embedder=model if model == "none" else request.getfixturevalue(model)) as library:
        for seed in range(160 if LONG else 20):
            one, other = (Telling(seed, secrets).story(library) for secrets in (1, 2))
            assert told(one, "Oren") == told(other, "Oren"), seed
            assert told(one, "Mira") != told(other, "Mira"), seed


def test_no_number_of_notes_changes_how_far_back_a_passage_places_someone(library):
    def placed(notes):
        story = library.create_story(cast=CAST)
        between = [{"kind": "note", "text": "Slower."}] * notes
        story.add([{"id": "a", "speaker": "Mira", "text": "Well then."}, *between, {"speaker": "Oren", "text": "Yes."}])
        return story.event("a").present, story.events(as_of="a")[0].present

    assert placed(700) == placed(0) == (["Mira", "Oren"], ["Mira"])
