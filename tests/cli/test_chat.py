import json
import os
import signal
import threading

import pytest

from tests.model_server import Raw, Reply

REFUSED = Raw(400, {"error": {"message": "out of credit"}})


@pytest.fixture(autouse=True)
def _inn(say, served, monkeypatch):
    monkeypatch.setenv("STORYKEN_BACKGROUND", "false")
    say("new", "--id", "s", "--cast", "Mira Vale,Oren,Tull", "--player", "Ana")
    say("add", "s", "Rain.", "--present", "Ana,Mira,Oren")


@pytest.fixture
def chat(run):
    return lambda *lines, options=(): run("chat", "s", *options, stdin="\n".join(lines).encode())


@pytest.fixture
def told(data):
    return lambda: [(event["speaker"], event["text"]) for event in data("events", "s")["events"][1:]]


@pytest.mark.parametrize(
    ("line", "speakers"),
    [
        ("Any news?", ["Mira Vale", "Oren"]),
        ("Oren, have you seen Mira today?", ["Oren"]),
        ("What now, Mira?", ["Mira Vale"]),
        ("Is that Oren's coat?", ["Mira Vale", "Oren"]),
        ('*whispers to Oren* "Run."', ["Oren"]),
        ("@Mira Vale Oren, hush.", ["Mira Vale"]),
        ("@oren, @Mira Well?", ["Oren", "Mira Vale"]),
        ("@narrator I open the door.", ["Narrator"]),
    ],
)
def test_whoever_is_addressed_answers_or_else_those_present(chat, told, line, speakers):
    assert chat(line) == (0, "".join(f"{name}: As you say.\n" for name in speakers), "")
    assert "@" not in told()[0][1]


def test_someone_chosen_hears_the_line_even_if_they_were_away(chat, served):
    assert chat("The tide is out.", options=["--to", "Tull"]).out == "Tull: As you say.\n"
    assert "The tide is out." in json.dumps(served.server.requests[0])


def test_a_line_that_nobody_hears_can_be_said_to_someone(chat, say, told):
    say("add", "s", "An empty quay.", "--present", "Ana")
    assert "Nobody is here" in chat("Hm.", "@Tull").err
    assert told()[1:] == [("Ana", "Hm."), ("Tull", "As you say.")]


def test_replies_are_regenerated_edited_and_undone_step_by_step(chat, served, told):
    served.replies += ["One.", "Two.", "Thunder."]
    chat("@Oren Well?", "/reg", "/edit Three.", "/narrate", "/undo", "/undo", "/quit", "Never said.")
    assert told() == [("Ana", "Well?"), ("Oren", "Two.")]
    chat("/undo")
    assert told() == []


@pytest.mark.parametrize("again", ["/retry", "/regenerate", "@Oren Well?", "@Oren"])
def test_a_failed_turn_is_retried_without_doubling_the_line(chat, served, told, again):
    served.replies += [REFUSED]
    outcome = chat("@Oren Well?", again)
    assert (outcome.status, "/retry" in outcome.err, outcome.err.startswith("error: ")) == (0, True, True)
    assert told() == [("Ana", "Well?"), ("Oren", "As you say.")]


def test_only_the_reply_that_failed_is_retried(chat, served, told):
    served.replies += ["One.", REFUSED, "Two."]
    chat("Any news?", "/retry")
    assert told() == [("Ana", "Any news?"), ("Mira Vale", "One."), ("Oren", "Two.")]


def test_a_turn_that_failed_can_be_retried_in_a_later_chat(chat, served, told):
    served.replies += [REFUSED]
    assert chat("Oren, well?").status == 1
    assert chat("/retry").status == 0
    assert told() == [("Ana", "Oren, well?"), ("Oren", "As you say.")]


def test_the_commands_that_only_look_call_no_model(chat, served, say):
    say("leave", "s", "Oren")
    outcome = chat("/who", "/mind Mira", "/cost", "/help")
    assert all(words in outcome.out for words in (": Ana, Mira Vale\n", "Memories", "No calls", "/regenerate"))
    assert (outcome.err, served.server.requests) == ("", [])


@pytest.mark.parametrize(
    "line", [b"/dance", b"/", b"/re", b"/edit", b"/undo 2", b"/retry", b"@Zed Hi", b"@Ana Hi", b"@", b"caf\xe9", 0]
)
def test_a_mistake_is_explained_and_the_chat_goes_on(run, told, line):
    outcome = run("chat", "s", stdin=(line or b"a" * 900_000) + b"\n@Oren\n")
    assert (outcome.status, outcome.err.count("error: "), told()) == (0, 1, [("Oren", "As you say.")])


def test_a_models_words_cannot_drive_a_terminal(chat, served, say):
    served.answers["reply"] = "[red]a[/blue] \x1b]0;title\x07"
    assert chat("@Oren").out == "Oren: [red]a[/blue] \\x1b]0;title\\x07\n"
    assert "\x1b" not in say("reply", "s", "Oren")


def test_json_comes_a_line_at_a_time(chat):
    line, reply, error = map(json.loads, chat("@Oren Well?", "/dance", options=["--json"]).out.splitlines())
    assert (line["events"][0]["text"], reply["text"]) == ("Well?", "As you say.")
    assert error["error"]["type"] == "invalid_input"


def test_with_no_player_or_model_it_says_what_to_do(chat, say, monkeypatch, told):
    say("set", "s", "--player", "")
    assert "--player NAME" in chat("Hello.").err
    monkeypatch.delenv("STORYKEN_MODEL")
    outcome = chat("Hello.")
    assert (outcome.status, "STORYKEN_MODEL" in outcome.err, told()) == (1, True, [])


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX terminal")
def test_ctrl_c_cancels_a_reply_and_the_chat_goes_on(start, served, told):
    release = threading.Event()

    def slowly():
        yield "Half a"
        release.wait(60)

    served.replies += [Reply(slowly())]
    keyboard, terminal = os.openpty()
    process, shown = start("chat", "s", stdin=terminal), b""
    os.write(keyboard, b"@Oren Well?\n")
    while b"Half" not in shown:
        shown += (piece := process.stdout.read1())
        assert piece
    process.send_signal(signal.SIGINT)
    next(line for line in process.stderr if b"Cancelled" in line)
    release.set()
    assert told() == [("Ana", "Well?")]
    os.write(keyboard, b"/retry\n/quit\n")
    assert process.wait(60) == 0
    assert told() == [("Ana", "Well?"), ("Oren", "As you say.")]
    os.close(keyboard)
    os.close(terminal)


def test_one_reply_is_written_and_written_again(say, data, served, told):
    served.replies += ["One.", "Two."]
    reply = data("reply", "s", "Oren", "Well?")
    assert say("reply", "s", "Oren", "--regenerate", reply["event"]["id"]) == "Two.\n"
    assert told() == [("Ana", "Well?"), ("Oren", "Two.")]


def test_a_reply_that_fails_is_a_model_error(run, served):
    served.replies += [REFUSED]
    outcome = run("reply", "s", "Oren", "--json")
    assert (outcome.status, json.loads(outcome.out)["error"]["type"]) == (1, "model")


def test_a_retry_has_a_failed_view_written_again(chat, say, served, told):
    say("set", "s", "--mode", "perspectives")
    answer, served.server.handler = served.server.handler, lambda request: REFUSED
    assert chat("Oren, well?").status == 1
    views = json.dumps(dict.fromkeys(("Mira Vale", "Oren"), "Oren, well?"))
    served.server.handler = lambda request: views if "<passage>" in json.dumps(request) else answer(request)
    assert chat("/retry").status == 0
    assert told() == [("Ana", "Oren, well?"), ("Oren", "As you say.")]
