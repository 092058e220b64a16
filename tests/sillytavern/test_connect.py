import json
import os

import httpx2
import pytest

from storyken.cli import main
from tests.sillytavern.running import Storyken


@pytest.fixture
def tavern(tmp_path):
    (tmp_path / "tavern").mkdir()
    (tmp_path / "tavern" / "config.yaml").write_text("dataRoot: ./kept\nport: 8123\n")
    add_user(tmp_path / "tavern", "default-user")
    return tmp_path / "tavern"


@pytest.fixture
def connect(library, capsys):
    def connect(*words):
        main(["connect", "sillytavern", *map(str, words), "--json", "--home", str(library.settings.folder)])
        return json.loads(capsys.readouterr().out)

    return connect


def add_user(tavern, name):
    (tavern / "kept" / name / "chats").mkdir(parents=True)
    (tavern / "kept" / name / "settings.json").write_text("{}")


def installed(tavern, user="default-user"):
    return tavern / "kept" / user / "extensions" / "storyken"


@pytest.mark.parametrize("inside", ["", "kept", "kept/default-user"])
def test_it_finds_the_user_and_the_port_from_any_of_their_folders(connect, tavern, inside):
    done = connect(tavern / inside)
    assert done["folder"] == str(installed(tavern))
    assert (done["origins"], done["warnings"]) == (["http://127.0.0.1:8123", "http://localhost:8123"], [])


def test_a_running_server_admits_that_page_with_the_installed_token_and_no_other_page(connect, tavern, library):
    with Storyken(library) as server:
        done = connect(tavern, "--url", server.link)
        file = installed(tavern) / "connection.json"
        url, token = json.loads(file.read_text()).values()

        def status(origin):
            headers = {"Authorization": f"Bearer {token}", "Origin": origin}
            return httpx2.get(f"{url}/v1/stories", headers=headers, trust_env=False).status_code

        assert [status(page) for page in ("http://localhost:8123", "http://localhost:8000", "null")] == [200, 403, 403]
    assert token not in json.dumps(done)
    assert os.name == "nt" or not file.stat().st_mode & 0o077


def test_an_upgrade_drops_old_files_and_keeps_the_address(connect, tavern):
    connect(tavern, "--url", "http://localhost:9000/")
    (installed(tavern) / "old.js").touch()
    done = connect(tavern)
    assert (done["upgraded"], done["url"]) == (True, "http://localhost:9000")
    assert not (installed(tavern) / "old.js").exists()
    assert sorted(path.name for path in installed(tavern).parents[1].iterdir()) == [
        "chats",
        "extensions",
        "settings.json",
    ]


def test_a_folder_that_is_not_ours_is_left_alone(connect, tavern):
    installed(tavern).mkdir(parents=True)
    (installed(tavern) / "mine.js").touch()
    assert "Move it away" in connect(tavern)["error"]["message"]
    assert [path.name for path in installed(tavern).iterdir()] == ["mine.js"]


def test_with_several_users_the_token_goes_only_to_the_one_named(connect, tavern):
    add_user(tavern, "guest")
    assert "--user: default-user, guest" in connect(tavern)["error"]["message"]
    connect(tavern, "--user", "guest")
    assert (installed(tavern, "guest").exists(), installed(tavern).exists()) == (True, False)


@pytest.mark.parametrize(
    ("config", "words", "cause"),
    [
        ("dataRoot: ./elsewhere", [], "no SillyTavern user"),
        ("dataRoot: [", [], "not valid YAML"),
        ("dataRoot: ./kept\nport: many", [], "is not a port"),
        ("dataRoot: ./kept", ["--url", "localhost:7411"], "written in full"),
        ("dataRoot: ./kept", ["--origin", "*"], "not an origin"),
        ("dataRoot: ./kept", ["--user", "nobody"], "no user 'nobody'"),
    ],
)
def test_bad_input_is_explained_and_installs_nothing(connect, tavern, config, words, cause):
    (tavern / "config.yaml").write_text(config)
    assert cause in connect(tavern, *words)["error"]["message"]
    assert not installed(tavern).exists()


def test_it_warns_when_other_machines_could_read_the_token(connect, tavern):
    (tavern / "config.yaml").write_text("dataRoot: ./kept\nlisten: true")
    assert "can read storyken's token" in connect(tavern)["warnings"][0]
