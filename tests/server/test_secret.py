import stat
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import storyken
from storyken.library.settings import Settings
from storyken.server.secret import server_token


def test_the_token_is_made_once_and_kept_private(tmp_path):
    settings = Settings.read(home=tmp_path / "new")
    token, path = server_token(settings), tmp_path / "new" / "token"
    assert len(token) >= 32
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    path.chmod(0o644)
    assert server_token(settings) == token
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_token_in_the_settings_wins_and_is_not_written_down(tmp_path):
    assert server_token(Settings.read(home=tmp_path, token="mine")) == "mine"
    assert not (tmp_path / "token").exists()


def test_servers_that_start_together_agree_on_the_token(tmp_path):
    together = threading.Barrier(8)

    def start(settings):
        together.wait()
        return server_token(settings)

    with ThreadPoolExecutor(8) as threads:
        for attempt in range(10):
            assert len(set(threads.map(start, [Settings.read(home=tmp_path / str(attempt))] * 8))) == 1


def test_an_empty_token_file_gets_a_token(tmp_path):
    (tmp_path / "token").write_text("\n")
    assert len(server_token(Settings.read(home=tmp_path))) >= 32


def test_a_token_that_cannot_be_kept_says_what_to_do(tmp_path):
    (tmp_path / "token").mkdir()
    with pytest.raises(storyken.StorageError, match="STORYKEN_TOKEN"):
        server_token(Settings.read(home=tmp_path))
