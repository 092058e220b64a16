import io
import zipfile

from storyken import limits


def test_a_vault_goes_out_and_comes_back_as_a_zip(call, client, holder):
    memory = call("POST", f"{holder}/memories", character="Mira", body="I row.")
    vault = client.get(f"{holder}/vault?character=Mira")
    assert vault.headers["content-type"] == "application/zip"
    call("DELETE", f"{holder}/memories/{memory['id']}")
    assert client.post(f"{holder}/vault", content=vault.content).json()["added"] == 1
    assert call("GET", f"{holder}/memories")["memories"] == [memory]


def test_a_vault_is_held_to_the_limit_for_files(call, client, holder, monkeypatch):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as vault:
        vault.writestr("Rowing.md", "I row. " * 100)
    monkeypatch.setattr(limits, "REQUEST_BYTES", 100)
    assert client.post(f"{holder}/vault?character=Mira", content=packed.getvalue()).json()["added"] == 1
    monkeypatch.setattr(limits, "FILE_BYTES", 100)
    assert client.post(f"{holder}/vault?character=Mira", content=packed.getvalue()).status_code == 413


def test_a_path_on_the_server_is_neither_read_nor_written(call, client, holder, tmp_path):
    (tmp_path / "Rowing.md").write_text("I row.")
    for body in (str(tmp_path), f'{{"source": "{tmp_path}"}}', ""):
        assert client.post(f"{holder}/vault?character=Mira", content=body).status_code == 422
    assert client.get(f"{holder}/vault", params={"folder": str(tmp_path / "out")}).status_code == 422
    assert call("GET", f"{holder}/memories")["memories"] == []
