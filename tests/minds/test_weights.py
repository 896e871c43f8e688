"""Which files are fetched for `--model`, from a stand-in for the hub."""

from types import SimpleNamespace

import huggingface_hub
import pytest

from graphville.errors import InputError
from graphville.minds.local import convert, hub
from graphville.minds.local.weights import choose_gguf, weights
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


SPLIT = ["Q4_K_M/m-Q4_K_M-00001-of-00002.gguf", "Q4_K_M/m-Q4_K_M-00002-of-00002.gguf"]
SEVERAL = [
    *["README.md", "imatrix.gguf", "mmproj-Q4_K_M.gguf", "m-BF16.gguf", "m-F16.gguf"],
    *["m-IQ2_XS.gguf", "m-Q2_K_L.gguf", "m-Q4_0_4_4.gguf", "m.Q4_0.gguf", "m-Q6_K.gguf"],
    *["m-UD-Q4_K_XL.gguf", *SPLIT],
]


@pytest.mark.parametrize(
    ("quant", "chosen"),
    [
        ("", SPLIT),
        ("q4_k_m", SPLIT),
        ("F16", ["m-F16.gguf"]),
        ("Q4_0", ["m.Q4_0.gguf"]),
        ("Q2", ["m-Q2_K_L.gguf"]),
        ("UD-Q4_K_XL", ["m-UD-Q4_K_XL.gguf"]),
        ("m-Q6_K.gguf", ["m-Q6_K.gguf"]),
        ("Q8_0", []),
    ],
)
def test_the_quantisation_that_is_named_is_the_one_fetched(quant, chosen):
    assert choose_gguf(SEVERAL, quant) == chosen


def test_with_no_usual_quantisation_a_small_good_one_is_chosen():
    files = ["imatrix.gguf", "m-BF16.gguf", "m-IQ1_S.gguf", "m-Q5_K_S.gguf", "m-Q6_K.gguf"]
    assert choose_gguf(files, "") == ["m-Q5_K_S.gguf"]


def test_a_missing_quantisation_is_answered_with_those_that_exist(shelf):
    shelf.repositories = {"a/m": SEVERAL}
    with pytest.raises(InputError, match=r"no Q8_0 weights\. It has BF16, F16, .*UD-Q4_K_XL"):
        weights("a/m:Q8_0", Progress())
    assert weights("a/m:UD-Q4_K_XL", Progress()).name == "m-UD-Q4_K_XL.gguf"
    assert weights("a/m:m-Q6_K.gguf", Progress()).name == "m-Q6_K.gguf"
