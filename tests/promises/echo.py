"""The worst model that passes the checks: it copies every marked word that it is shown into all that it writes."""

import re

from tests.promises.material import mark, marks
from tests.scripted import ScriptedModel, erased, is_repair, memory, numbered, spoken, tagged, text_of

SPELL = "The charm makes you forget matter {}"
_SPELL = re.compile(SPELL.format(r"(\d+)"))


def spells(text):
    """The marks that these words would have someone forget."""
    return {mark(number) for number in _SPELL.findall(text)}


def echo_model(background=True):
    """Without `background`, it copies only from what it is asked about, so an edit elsewhere changes no answer."""

    def copied(prompt):
        return " ".join(sorted(marks(text_of(prompt) if background else " ".join(tagged(prompt, "pages"))))) or "nil"

    def learn(prompt):
        lines = [line for line in tagged(prompt, "pages") if marks(line)]
        if not lines:
            return {"memories": []}
        first, last = (re.search(r"ledger is zq\d+x", line)[0] for line in (lines[0], lines[-1]))
        words, speakers = copied(prompt), [line.split(":")[0] for line in lines if spoken(line) != line]
        return {
            "memories": [memory(first, f"I saw {words}", gist=words, keys=words.split(), importance=1)],
            "facts": [{"quote": last, "subject": "the ledger", "fact": f"It is {words}"}],
            "plans": [{"quote": first, "plan": f"I will find {words}"}],
            "feelings": [{"quote": last, "person": name, "feeling": words, "trust": 1} for name in speakers[:2]],
            "mood": [{"quote": last, "mood": words}],
            "forgot": [{"quote": found[0], "what": words} for found in _SPELL.finditer("\n".join(lines))],
        }

    def summarize(prompt):
        return {"summary": copied(prompt), "title": copied(prompt), "threads": [copied(prompt)]}

    def perceive(prompt):
        passage = " ".join(tagged(prompt, "passage"))
        others = sorted(marks(text_of(prompt)) - marks(passage))[:2] if background and not is_repair(prompt) else []
        return dict.fromkeys(prompt.schema["properties"], " ".join([passage, *others]))

    def forget(prompt):
        return erased([n for word in spells(" ".join(tagged(prompt, "passage"))) for n in numbered(prompt, word)])

    return ScriptedModel(learn=learn, summarize=summarize, recap=summarize, perceive=perceive, forget=forget)
