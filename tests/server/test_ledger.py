def test_a_claim_is_written_released_changed_and_removed(call, client, story):
    claims = f"{story}/ledger/claims"
    assert call("POST", claims, id="heir", text="Oren is the heir.")["author_only"]
    assert call("POST", f"{claims}/heir/release", to="Mira")["held_by"] == [{"who": "Mira", "since": "c"}]
    assert call("GET", f"{claims}/heir?as_of=b")["holders"] == []
    assert call("PATCH", f"{claims}/heir", status="paid_off")["holders"] == ["Mira"]
    assert call("PATCH", f"{claims}/heir", held_by="author")["author_only"]
    assert len(call("GET", f"{claims}?holder=author")["claims"]) == 1
    assert client.patch(f"{claims}/heir", json={"text": None}).is_client_error
    assert client.post(claims, json={"text": "No.", "first_seen": "z"}).status_code == 404
    call("DELETE", f"{claims}/heir")
    assert call("GET", claims) == {"claims": []}


def test_the_ledger_answers_its_questions(call, story):
    ledger = f"{story}/ledger"
    call("POST", f"{ledger}/claims/batch", claims=[{"id": "l", "kind": "setup", "text": "Hidden.", "first_seen": "b"}])
    call("POST", f"{ledger}/states", subject="Mira", must_not_know=["l"])
    call("POST", f"{ledger}/relations", kind="remembers", source="Mira", target="l")
    assert [problem["type"] for problem in call("GET", f"{ledger}/problems")["problems"]] == ["knows_and_must_not"]
    assert call("GET", f"{ledger}/state?subject=Mira")["knows"][0]["claim"] == "l"
    assert call("GET", f"{ledger}/drift?subject=Mira")["steps"][0]["learned"] == ["Hidden."]
    assert call("GET", f"{ledger}/irony?character=Oren&limit=5")["missed"] == 1
    assert call("GET", f"{ledger}/quiet?passages=1")["quiet"][0]["last_touched"] == "b"
    assert call("POST", f"{ledger}/scenes", people=["Mira", "Oren"], before="c")["scenes"][0]["last"] == "a"
    assert call("GET", f"{ledger}/relations?of=Mira")["relations"][0]["source"] == "Mira"


def test_proposals_are_approved_or_rejected(call, story):
    call("POST", f"{story}/events", events=[{"text": "Mira's eyes were grey."}])
    (claim,) = call("POST", f"{story}/ledger/propose")["claims"]
    for verb, review in [("reject", "rejected"), ("approve", "approved")]:
        assert call("POST", f"{story}/ledger/{verb}", claims=[claim["id"]])["claims"][0]["review"] == review


def test_a_spine_is_changed_part_by_part(call, client, holder):
    call("PATCH", f"{holder}/characters/Mira", spine={"goal": "Get across."})
    assert call("PATCH", f"{holder}/characters/Mira", spine={"fear": "Water."})["spine"]["goal"] == "Get across."
    assert client.patch(f"{holder}/characters/Mira", json={"spine": {"wish": "No."}}).is_client_error
