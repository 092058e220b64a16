"""Every row of the game protocol's tables, over real HTTP."""

import json
import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import storyken
from storyken.server import workers
from tests.scripted import Pause
from tests.server.modding import BODIES, LEFT_OUT, MIRA, OREN, Mod, audio_server, wav
from tests.server.wire import until

BAD, STALE, DUPLICATE = (400, "bad_request"), (409, "stale"), (409, "duplicate_request")
ID = "request-1"


@pytest.fixture
def mod(start):
    return Mod(start())


@pytest.fixture
def modded(start, minded):
    """It has a model."""
    return Mod(start(minded))


@pytest.fixture
def slowly(modded, model):
    """Start a turn that waits in the model. Calling the result lets it go on, and gives its answer."""
    pauses = []
    with ThreadPoolExecutor() as pool:

        def begin(**fields):
            pauses.append(pause := Pause("Too late."))
            model.answers["reply"] = pause
            answer = pool.submit(modded.send, "turn", **{"text": "A slow line.", **fields})
            assert pause.reached.wait(30)
            model.answers["reply"] = "In time."
            return lambda: pause.release.set() or answer.result()

        yield begin
        for pause in pauses:
            pause.release.set()


@pytest.fixture
def audio():
    with audio_server() as server:
        yield server


@pytest.fixture
def voiced(tmp_path, start, audio):
    addresses = {"tts_url": audio.url, "tts_key": "key-for-speech", "stt_url": audio.url, "model_key": "key-for-chat"}
    with storyken.open(tmp_path / "voiced", embedder="none", **addresses) as library:
        yield Mod(start(library)), library


def texts(library, save="s"):
    return [event.text for event in library.game.save(save).events()]


def cast(library):
    return {character.id: character.name for character in library.game.save("s").characters}


def sql(library, statement):
    with closing(sqlite3.connect(library.settings.database)) as connection, connection:
        connection.execute(statement)


def test_health_is_public(mod):
    health = mod.raw("GET", "/game/health.php", Authorization=None)
    assert (health.status, health["protocol"], health["ok"], health["service"]) == (200, 1, True, "storyken")
    assert health["schema"] > 0
    assert health["server_version"]
    always = {"turn", "cancel", "result", "game_event", "action_target", "decision", "profiles", "memory", "trace"}
    assert set(health["capabilities"]) == always


def test_a_turn_is_answered_and_stored(mod, library):
    assert mod.ok("turn", request_id=ID, unknown="is ignored") == {
        **{"protocol": 1, "ok": True, "request_id": ID, "npc_id": "mira", "generation": 1},
        **{"reply": "You said: Hello.", "actions": [], "rejected_actions": [], "logged": True},
    }
    assert texts(library) == ["Hello.", "You said: Hello."]
    assert [mod.ok("turn", **more)["generation"] for more in ({}, {"npc": OREN}, {"session_id": "t"})] == [2, 1, 1]


def test_only_allowed_actions_are_returned_and_they_target_the_npc(mod):
    assert mod.ok("turn", text="Follow Oren.")["actions"] == [{"name": "follow_player", "args": {"target_id": "mira"}}]
    danced = mod.ok("turn", text="Dance!")
    assert (danced["actions"], danced["rejected_actions"]) == ([], ["dance"])


def test_any_content_type_and_any_way_of_writing_nothing_will_do(mod):
    for kind in (None, "text/plain", "application/x-www-form-urlencoded", "multipart/form-data"):
        assert mod.raw("POST", "/game/turn.php", mod.body("turn"), Content_Type=kind).status == 200
    assert mod.raw("POST", "/game/turn.php", b"\xef\xbb\xbf" + mod.body("turn")).status == 200
    mod.ok("event", context=[], witnesses={}, npc=None, respond=None)


def test_each_limit_can_be_reached(mod):
    context = {letter * 32: "é" * 200 for letter in "abcdefghi_"}
    npc = {"id": "A_z.0:9-" * 8, "name": "é" * 64}
    assert len(mod.ok("turn", request_id="r" * 64, session_id="s" * 64, npc=npc, text="é" * 1000)["reply"]) <= 1000
    mod.ok("turn", request_id="r" * 8, context=context, history_limit=50)
    mod.ok("event", text="x" * 300)
    mod.ok("decision", transcript="x" * 2000, candidates=[MIRA, *({"id": str(n)} for n in range(7))])


def test_a_field_past_its_limit_is_a_bad_request_and_starts_no_save(mod, library):
    result = BODIES["result"]["results"][0]
    everywhere = {"protocol": [LEFT_OUT, 2, "1", True], "request_id": ["r" * 7, "r" * 65, "has a space", 12345678]}
    ids = [LEFT_OUT, "", "x" * 65, "a/b", "é", "a\n", 1]
    wrong = {
        "turn": {
            "request_id": [LEFT_OUT],
            "session_id": ids,
            "npc": [LEFT_OUT, "mira", {"id": "mira"}, MIRA | {"name": "x" * 65}, MIRA | {"id": "a b"}],
            "player": [LEFT_OUT, {"name": ""}, {"name": "x" * 65}, {"name": "@author"}],
            "text": [LEFT_OUT, "", " ", "x" * 1001, 5, "a\0"],
            "context": [dict.fromkeys("abcdefghijk", "x"), {"A": "x"}, {"a" * 33: "x"}, {"a": "x" * 201}, {"a": 1}],
            "history_limit": [-1, 51],
            "witnesses": ["oren", ["a b"]],
        },
        "event": {"request_id": [LEFT_OUT], "type": [LEFT_OUT, "rain"], "text": ["", "x" * 301], "respond": [True, 1]},
        "cancel": {"session_id": ids, "npc_id": ids},
        "result": {"request_id": [LEFT_OUT], "npc_id": ids, "results": [[], [result] * 5, [result | {"status": "x"}]]},
        "decision": {
            "transcript": [LEFT_OUT, "", "x" * 2001],
            "baseline_id": [LEFT_OUT, "nobody"],
            "candidates": [[], [MIRA, MIRA], [MIRA, *({"id": str(n)} for n in range(8))], [MIRA | {"cues": 5}]],
        },
        "speak": {"text": [LEFT_OUT, "", "x" * 4097], "npc_id": ["a b"], "parent_request_id": ["short"]},
    }
    for endpoint, fields in wrong.items():
        for name, values in [*everywhere.items(), *fields.items()]:
            for value in values:
                assert mod.send(endpoint, **{name: value}).error == BAD, (endpoint, name, value)
    assert mod.send("event", respond=True, npc=MIRA).error == BAD
    assert mod.send("turn", request_id=ID, text="")["request_id"] == ID
    assert not library.stories()


def test_what_is_not_a_json_object_is_bad_json(mod):
    for body in (b"", b"{", b"[]", b"1", b"\xff", b'{"a": NaN}', b"[" * 9000, b'{"text": "\\ud800"}'):
        assert mod.raw("POST", "/game/turn.php", body).error == (400, "bad_json")


def test_every_refusal_has_the_protocols_shape(mod):
    for path in (f"/game/{name}.php" for name in (*BODIES, "listen")):
        assert mod.raw("POST", path, b"{}", Authorization=None).error == (401, "unauthorized")
        assert mod.raw("POST", path, b"{}", Authorization="Bearer wrong").error == (401, "unauthorized")
        assert mod.raw("GET", path).error == (405, "method_not_allowed")
    assert mod.raw("POST", "/game/health.php", Authorization=None).error == (405, "method_not_allowed")
    assert mod.raw("PUT", "/game/turn.php").headers["Allow"] == "POST"
    for path in ("/game", "/game/", "/game/turn", "/game/turn.php/more"):
        assert mod.raw("POST", path).error == (404, "not_found")
    assert mod.raw("GET", "/game/health.php", Host="other.test").error == (403, "forbidden")
    assert mod.raw("GET", "/game/health.php", Origin="http://other.test").error == (403, "forbidden")


def test_a_body_is_at_most_16_kb(mod):
    assert mod.raw("POST", "/game/turn.php", mod.body("turn").ljust(16_384)).status == 200
    over = mod.body("turn").ljust(16_385)
    assert mod.raw("POST", "/game/turn.php", over).error == (413, "too_large")
    assert mod.raw("POST", "/game/turn.php", iter([over])).error == (413, "too_large")


def test_an_optional_request_id_is_echoed_or_made(mod):
    for endpoint in ("cancel", "decision"):
        assert mod.ok(endpoint, request_id=ID)["request_id"] == ID
        assert mod.ok(endpoint, request_id=LEFT_OUT)["request_id"].startswith("srv-")


def test_an_event_reaches_its_npc_and_witnesses_alone(mod, library):
    mod.ok("turn", npc={"id": "tam", "name": "Tam"})
    for kind in ("location_entered", "item_given", "combat_started", "combat_ended"):
        logged = mod.ok("event", request_id=kind, type=kind)
        assert logged == {"protocol": 1, "ok": True, "request_id": kind, "respond": False, "logged": True}
    mod.ok("event", text='Ash whispers to Mira, "Wolves."', npc=MIRA, witnesses=[OREN], player={"name": "Ash"})
    known = {npc: str(library.game.save("s").context(npc, "Well?")) for npc in ("mira", "oren", "tam")}
    assert [npc for npc in known if "Wolves" in known[npc]] == ["mira", "oren"]
    assert not any("A ring" in context for context in known.values())


def test_an_event_can_be_answered_as_a_turn(mod, library):
    turn = mod.ok("event", respond=True, npc=MIRA, player={"name": "Ash"}, text="Ash says to follow.")
    assert (turn["respond"], turn["generation"], turn["actions"][0]["name"]) == (True, 1, "follow_player")
    assert texts(library)[0] == "Game event (item_given): Ash says to follow."
    assert mod.ok("result", request_id=turn["request_id"])["repeat"] is False


def test_turns_and_events_share_their_ids_across_saves(mod, library):
    for first in ("turn", "event"):
        mod.ok(first, request_id=f"{first}-once")
        for again in ("turn", "event"):
            for save in ("s", "t"):
                assert mod.send(again, request_id=f"{first}-once", session_id=save).error == DUPLICATE
    assert (len(texts(library)), len(library.stories()), mod.ok("turn")["generation"]) == (3, 1, 2)


def test_a_cancel_raises_the_generation(mod):
    cancelled = mod.ok("cancel", request_id=ID)
    assert cancelled == {"protocol": 1, "ok": True, "request_id": ID, "npc_id": "mira", "generation": 1, "logged": True}
    assert mod.ok("turn")["generation"] == 2


def test_results_are_taken_once_and_only_for_returned_actions(mod):
    mod.ok("turn", request_id=ID, text="Follow me.")
    for other in ({"request_id": "never-sent"}, {"npc_id": "oren"}, {"session_id": "t"}):
        assert mod.send("result", **{"request_id": ID} | other).error == (404, "unknown_request")
    assert mod.send("result", request_id=mod.ok("event", npc=MIRA)["request_id"]).error == (404, "unknown_request")
    danced, failed = {"name": "dance", "status": "rejected"}, {"name": "follow_player", "status": "failed"}
    assert mod.send("result", request_id=ID, results=[danced]).error == (409, "action_not_returned")
    assert [mod.ok("result", request_id=ID)["repeat"] for _ in range(2)] == [False, True]
    assert mod.send("result", request_id=ID, results=[failed | {"reason": "Stuck."}]).error == (409, "already_reported")


OVERTAKERS = {
    "a cancel": lambda mod: mod.ok("cancel"),
    "a newer turn": lambda mod: mod.ok("turn"),
    "an answered event": lambda mod: mod.ok("event", respond=True, npc=MIRA, player={"name": "Ash"}),
    "a restore": lambda mod: mod.rest("POST", "s/checkpoints/early/restore"),
    "a restore to the same state": lambda mod: (
        mod.rest("POST", "s/checkpoints", name="now"),
        mod.rest("POST", "s/checkpoints/now/restore"),
    ),
}


@pytest.mark.parametrize("overtake", OVERTAKERS.values(), ids=OVERTAKERS)
def test_a_slow_turn_that_is_overtaken_is_stale_and_keeps_nothing(modded, minded, slowly, overtake):
    modded.ok("turn")
    modded.rest("POST", "s/checkpoints", name="early")
    modded.ok("turn", npc=OREN)
    names = {"npc": MIRA | {"name": "Queen"}, "player": {"name": "Bo"}, "witnesses": ["tam"]}
    finish = slowly(request_id=ID, context={"location": "Crypt"}, **names)
    overtake(modded)
    before = minded.game.save("s").events()
    assert finish().error == STALE
    assert [event.id for event in minded.game.save("s").events()] == [event.id for event in before]
    assert set(cast(minded).values()) - {"Oren"} == {"Mira", "Ash"}
    assert modded.send("result", request_id=ID).error == (404, "unknown_request")
    modded.ok("turn", request_id=ID)


def test_a_first_turn_that_is_cancelled_adds_nobody(modded, minded, slowly):
    finish = slowly()
    modded.ok("cancel")
    assert finish().error == STALE
    assert not cast(minded)


def test_a_stale_turn_leaves_the_names_that_a_newer_one_is_using(modded, minded, slowly):
    first, second = slowly(), slowly()
    assert first().error == STALE
    assert second()["generation"] == 2
    assert set(cast(minded).values()) == {"Mira", "Ash"}


def test_a_slow_turn_outlasts_what_is_not_about_it(modded, minded, slowly):
    finish = slowly(request_id=ID)
    assert modded.send("turn", request_id=ID).error == DUPLICATE
    assert modded.send("result", request_id=ID).error == (404, "unknown_request")
    modded.ok("turn", npc=OREN)
    modded.ok("cancel", npc_id="oren")
    modded.ok("cancel", session_id="t")
    modded.ok("event", npc=MIRA)
    modded.rest("POST", "s/checkpoints", name="meanwhile")
    assert finish()["reply"] == texts(minded)[-1] == "Too late."


def test_a_turn_of_a_deleted_save_does_not_land_in_its_successor(modded, minded, slowly):
    gone, older = slowly(npc=OREN), slowly(request_id=ID)
    modded.rest("DELETE", "s")
    assert gone().error == STALE
    newer = slowly(request_id=ID, text="A fresh start.")
    assert older().error == STALE
    assert newer().status == 200
    assert texts(minded) == ["A fresh start.", "Too late."]


def test_a_turn_cut_short_by_a_crash_can_be_sent_again(modded, minded, slowly):
    finish = slowly(request_id=ID)
    with storyken.open(minded.settings.home, embedder="none") as restarted:
        restarted.game.turn("s", MIRA, "Ash", "Again.", request_id=ID)
    assert finish().error == STALE
    assert texts(minded) == ["Again.", "You said: Again."]


def test_slow_turns_hold_up_no_cancel_or_mock_turn_and_can_be_cancelled_in_the_queue(
    modded, minded, model, slowly, monkeypatch
):
    monkeypatch.setattr(workers, "THREADS", 1)
    minded.game.profiles.add("quick", mode="mock")
    minded.game.profiles.assign("quick", "oren")
    finish = slowly()
    with ThreadPoolExecutor() as pool:
        queued = pool.submit(modded.send, "turn", npc={"id": "tam", "name": "Tam"})
        until(lambda: "tam" in cast(minded))
        modded.ok("turn", npc=OREN)
        modded.ok("cancel", npc_id="tam")
        assert finish().status == 200
        assert queued.result().error == STALE
    assert len(model.prompts) == 1


def test_a_failed_model_keeps_nothing_so_the_turn_can_be_sent_again(modded, minded, model):
    model.answers["reply"] = storyken.ModelError("It is down.")
    assert modded.send("turn", request_id=ID).error == (502, "llm_unavailable")
    assert (texts(minded), cast(minded)) == ([], {})
    model.answers["reply"] = "Back."
    assert modded.ok("turn", request_id=ID)["reply"] == "Back."


def test_a_bug_is_an_internal_error_that_tells_nothing(mod, monkeypatch):
    monkeypatch.setattr("storyken.library.game.turns.speak", lambda *_: {}["private words"])
    answer = mod.send("turn", request_id=ID)
    assert (answer.error, answer["request_id"]) == ((500, "internal_error"), ID)
    assert b"private" not in answer.content


def test_a_database_that_cannot_be_used_is_unavailable(mod, library):
    sql(library, "DROP TABLE requests")
    assert mod.send("turn").error == (503, "database_unavailable")
    library.close()
    assert mod.raw("GET", "/game/health.php").error == (503, "database_unavailable")
    assert mod.ok("decision")["chosen_id"] == "mira"


def test_nothing_is_written_once_a_newer_storyken_has_migrated_the_file(modded, minded, slowly):
    finish = slowly()
    sql(minded, "UPDATE alembic_version SET version_num = '9999'")
    answers = [
        finish(),
        modded.raw("GET", "/game/health.php"),
        *map(modded.send, ("turn", "event", "cancel", "result")),
    ]
    assert {answer.error for answer in answers} == {(503, "schema_too_new")}
    assert not texts(minded)


def decision(mod, **fields):
    decided = mod.ok("decision", **fields)
    return decided["chosen_id"], decided["source"], decided["reason"]


def test_names_and_cues_decide_with_no_model(mod, library):
    for said in ("OREN!", "Is the ferry in?", "Have you seen Mira, Oren?", "Oren, have you seen Mira?", "你好Oren吗"):
        assert decision(mod, transcript=said) == ("oren", "provider", "matched")
    assert decision(mod, transcript="Is Mira on the ferry?") == ("mira", "provider", "matched")
    assert decision(mod, transcript="The foreign boatman admires Loren.") == ("mira", "baseline", "no_match")
    assert not library.stories()


def test_the_model_decides_only_when_switched_on_and_any_failure_gives_the_baseline(modded, minded, model):
    assert decision(modded) == ("mira", "baseline", "disabled")
    assert not model.prompts
    minded.game.update(decisions=True)
    model.answers["decide"] = {"chosen_id": "oren", "confidence": 0.9}
    assert decision(modded) == ("oren", "provider", "chosen")
    failures = {
        "abstained": {"chosen_id": None, "confidence": 0},
        "low_confidence": {"chosen_id": "oren", "confidence": 0.2},
        "not_offered": {"chosen_id": "tam", "confidence": 1},
        "bad_response": "Oren, I suppose.",
        "provider_error": storyken.ModelError("It is down."),
    }
    for reason, model.answers["decide"] in failures.items():
        assert decision(modded) == ("mira", "baseline", reason)
    assert (len(model.prompts), minded.stories()) == (6, [])


def test_audio_is_off_by_default(mod):
    assert mod.send("speak").error == (503, "tts_disabled")
    assert mod.raw("POST", "/game/listen.php", wav()).error == (503, "stt_disabled")


def test_speech_is_in_the_profiles_voice_or_else_the_settings(voiced, audio):
    mod, library = voiced
    library.game.profiles.add("gruff", voice="onyx")
    library.game.profiles.assign("gruff", "oren")
    for npc, voice, source in ((LEFT_OUT, "alloy", "config"), ("mira", "alloy", "config"), ("oren", "onyx", "profile")):
        answer = mod.send("speak", npc_id=npc, request_id=ID, parent_request_id="request-0")
        said = [answer.headers[name] for name in ("Content-Type", "X-Voice-Source", "X-Request-Id")]
        assert (answer.content, said) == (wav(), ["audio/wav", source, ID])
        path, headers, body = audio.asked.pop()
        assert (path, headers["Authorization"]) == ("/v1/audio/speech", "Bearer key-for-speech")
        assert json.loads(body) == {"model": "tts-1", "input": "Hello.", "voice": voice, "response_format": "wav"}
    assert {"speak", "listen"} < set(mod.raw("GET", "/game/health.php")["capabilities"])


def test_streamed_speech_is_given_its_true_length(voiced, audio):
    audio.body = b"RIFF\xff\xff\xff\xff" + wav()[8:40] + b"\xff\xff\xff\xff" + wav()[44:]
    assert voiced[1].game.speak("Hello.").wav == wav()


def test_a_wav_of_up_to_10_mb_is_transcribed(voiced, audio):
    mod, audio.body, longest = voiced[0], b'{"text": " Follow me. "}', wav((10 * 2**20 - 44) // 2)
    heard = mod.raw("POST", "/game/listen.php", longest, X_Request_Id=ID)
    assert heard.json == {"protocol": 1, "ok": True, "request_id": ID, "text": "Follow me."}
    path, headers, body = audio.asked.pop()
    assert (path, headers["Authorization"], longest in body) == ("/v1/audio/transcriptions", None, True)
    assert mod.raw("POST", "/game/listen.php", Content_Length=str(len(longest) + 1)).error == (413, "too_large")
    for bad in (b"", b"ID3 and so on", wav()[:12], wav(0), wav().replace(b"fmt ", b"junk")):
        assert mod.raw("POST", "/game/listen.php", bad).error == (400, "bad_audio")
    assert not audio.asked


def test_a_failing_audio_server_is_unavailable_and_its_redirects_are_not_followed(voiced, audio):
    mod, audio.headers = voiced[0], {"location": f"{audio.url}/elsewhere"}
    for audio.status, audio.body in ((401, b"Wrong key-for-speech"), (200, b"<html>"), (200, b"[]"), (307, b"")):
        spoken, heard = mod.send("speak"), mod.raw("POST", "/game/listen.php", wav())
        assert (spoken.error, heard.error) == ((502, "tts_unavailable"), (502, "stt_unavailable"))
        assert b"key-for" not in spoken.content
    assert len(audio.asked) == 8
    audio.status, audio.body = 200, wav(5 * 2**20)
    assert mod.send("speak").error == (502, "tts_unavailable")


def test_the_example_client_plays_its_scene(mod):
    client = Path(__file__).parents[2] / "examples" / "game_client.py"
    command, environment = [sys.executable, client, mod.link.partition("?")[0]], {"STORYKEN_TOKEN": mod.token}
    played = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=True).stdout
    _, guard, attacked, restored, key, _ = [line for line in played.splitlines() if line.startswith(("Bre", "Tol"))]
    assert ("mill" in guard, "mill" in key) == (False, True)
    assert ("attack" in attacked, "attack" in restored) == (True, False)
    assert "takes the action follow_player" in played
