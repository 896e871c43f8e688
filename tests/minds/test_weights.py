"""Which files are fetched for `--model`, from a stand-in for the hub."""

from types import SimpleNamespace

import huggingface_hub
import pytest

from graphville.minds.local import convert, hub
from graphville.minds.local.weights import weights
from graphville.progress import Progress

SOURCE = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]


class Refused(Exception):
    def __init__(self, status):
        self.response = SimpleNamespace(status_code=status)


@pytest.fixture
def shelf(monkeypatch, tmp_path):
    """Maps repositories to their files, or to the status with which they are refused."""
    shelf = SimpleNamespace(repositories={}, fetched=[])

    def listed(repository):
        files = shelf.repositories.get(repository, 404)
        if isinstance(files, int):
            raise Refused(files)
        return files

    def download(repository, files):
        shelf.fetched += files
        for name in files:
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text("{}")
        return tmp_path

    monkeypatch.setenv("GRAPHVILLE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(huggingface_hub, "list_repo_files", listed)
    monkeypatch.setattr(hub, "download", download)
    monkeypatch.setattr(convert, "check_convertible", lambda *given: None)
    monkeypatch.setattr(convert, "convert", lambda folder, target, *rest: target.write_text("ours"))
    return shelf


def test_the_publishers_own_gguf_is_preferred(shelf):
    shelf.repositories = {"a/m": SOURCE, "a/m-GGUF": ["m-Q8_0.gguf", "m-Q4_K_M.gguf"]}
    assert weights("a/m", Progress()).name == "m-Q4_K_M.gguf"
    assert shelf.fetched == ["m-Q4_K_M.gguf"]


@pytest.mark.parametrize("status", [401, 403, 404])
def test_without_one_the_model_is_converted_and_then_kept(shelf, status):
    shelf.repositories = {"a/m": [*SOURCE, "chat_template.jinja"], "a/m-GGUF": status}
    assert weights("a/m", Progress()).read_text() == "ours"
    assert set(shelf.fetched) == {*SOURCE, "chat_template.jinja"}
    shelf.repositories["a/m-GGUF"] = ["m-Q4_K_M.gguf"]
    assert weights("a/m", Progress()).read_text() == "ours"
