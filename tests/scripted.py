"""A scripted chat model. It shows that the plumbing works, and says nothing about the quality of answers."""

import json
import re
import threading

import storyken


def text_of(prompt):
    return "\n".join(message["content"] for message in prompt.messages)


def tagged(prompt, tag):
    """The lines inside the last such tag."""
    inside = re.findall(rf"<{tag}>\n(.*?)\n?</{tag}>", text_of(prompt), re.DOTALL)[-1]
    return re.sub(r"(?m)^\[\d+\] ", "", inside).splitlines()


def learner(prompt):
    return re.search(r"You keep the memory of (.*?), a character", text_of(prompt))[1]


def spoken(line):
    return line.partition(": ")[2] or line


def memory(quote, body=None, **fields):
    return {"quote": quote, "memory": body or f"I recall: {quote}", **fields}


def _learn(prompt):
    lines = [spoken(line) for line in tagged(prompt, "pages") if not line.startswith("(")]
    return {"memories": [memory(line) for line in lines[:1]]}


def _summarize(prompt):
    return {"summary": f"It began: {tagged(prompt, 'pages')[0]}", "title": "A chapter", "threads": []}


def _perceive(prompt):
    return dict.fromkeys(prompt.schema["properties"], "\n".join(tagged(prompt, "passage")))


def _notes(prompt):
    lines = [spoken(line) for line in tagged(prompt, "pages") if not line.startswith("(")]
    return [{"quote": line, "text": f"Noted: {line}"} for line in lines[:1]]


DEFAULTS = {
    "diary": lambda prompt: _notes(prompt)[0],
    "propose": lambda prompt: {"facts": _notes(prompt)},
    "learn": _learn,
    "summarize": _summarize,
    "recap": _summarize,
    "perceive": _perceive,
    "forget": {"happens": "only talk of forgetting", "lost": []},
    "refine": {"keep": [1]},
    "reply": "As you say.",
}


class ScriptedModel:
    """Records every prompt. `answers` maps a purpose to text, an object, an error, or a function of the prompt."""

    name = "scripted"

    def __init__(self, **answers):
        self.answers = DEFAULTS | answers
        self.prompts = []

    def asked(self, purpose):
        return [prompt for prompt in self.prompts if prompt.purpose == purpose]

    def complete(self, prompt):
        self.prompts.append(prompt)
        answer = self.answers[prompt.purpose]
        answer = answer(prompt) if callable(answer) else answer
        if isinstance(answer, Exception):
            raise answer
        text = answer if isinstance(answer, str) else json.dumps(answer)
        return storyken.Answer(text, len(text_of(prompt)) // 4, len(text) // 4)

    def stream(self, prompt):
        answer = self.complete(prompt)
        yield from re.findall(r".{1,4}", answer.text, re.DOTALL)
        yield answer


class Pause:
    """An answer that waits to be released, so that a test can change the story in mid-call."""

    def __init__(self, answer):
        self.answer, self.reached, self.release = answer, threading.Event(), threading.Event()

    def __call__(self, prompt):
        self.reached.set()
        assert self.release.wait(30)
        return self.answer(prompt) if callable(self.answer) else self.answer


def is_repair(prompt):
    return "Your last answer could not be used" in text_of(prompt)


def numbered(prompt, wanted):
    """The numbers of the listed pages that hold these words."""
    return [int(line.partition(".")[0]) for line in tagged(prompt, "pages") if wanted in line]


def erased(lost):
    """The verdict that a memory really was taken, and with it these pages."""
    return {"happens": "a memory is erased", "lost": lost}


def teaching(lessons):
    """A `learn` answer. `lessons` maps words to what is learned from any pages that hold them, which it quotes."""

    def learn(prompt):
        answer, pages = {"memories": []}, "\n".join(tagged(prompt, "pages"))
        for quote, lists in lessons.items():
            for key, item in lists.items() if quote in pages else ():
                answer.setdefault(key, []).append({"quote": quote, **item})
        return answer

    return learn
