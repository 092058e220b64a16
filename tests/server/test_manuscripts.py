from tests.manuscripts.books import epub


def test_a_book_is_imported_listed_located_and_marked(call, client):
    result = client.post("/v1/import?name=a.epub&format=epub&cast=Mira=Mi,Oren", content=epub()).json()
    assert result["cast"] == ["Mira", "Oren"]
    story = f"/v1/stories/{result['story']}"
    event = f"{story}/events/{call('GET', f'{story}/chapters')['chapters'][1]['last']}"
    assert call("GET", f"{event}/location")["line"] == 8
    assert call("POST", f"{event}/flashback", before=True)["event"]["flashback"] == "start"
    again = client.post("/v1/import?name=a.epub&update=true", content=epub()).json()
    assert (again["story"], again["manuscript"]["changes"]["unchanged"]) == (result["story"], 8)
    assert call("POST", f"{story}/reread", narrator="Oren")["revision"] > 3
    assert client.get(f"{story}/events/none/location").status_code == 404
