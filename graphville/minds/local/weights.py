"""Finds the GGUF file for `--model`: on disk, in the cache, or from Hugging Face."""

import json
import re
from pathlib import Path

from filelock import FileLock

from graphville.errors import InputError
from graphville.minds.local import hub
from graphville.progress import Progress

PREFERRED_QUANTS = ("q4_k_m", "q4_0", "q5_k_m", "q8_0")
TOKENIZER_FILES = ("tokenizer.json", "tokenizer_config.json")
OPTIONAL_FILES = ("chat_template.jinja", "generation_config.json")
OTHERWISE = "give --model a .gguf file, or use --mind rules"


def weights(model: str, progress: Progress) -> Path:
    """`model` is a file, or `owner/repository`, perhaps with `:quantisation` after it."""
    path = Path(model).expanduser()
    if path.is_file():
        with path.open("rb") as file:
            if file.read(4) != b"GGUF":
                raise InputError(f"{model} is not a GGUF file. Give --model one, or a repository.")
        return path.resolve()
    if model.lower().endswith(".gguf") or not re.fullmatch(r"\w[\w.-]*/[\w.-]+(:\w+)?", model):
        raise InputError(
            f"There is no file '{model}', and it is not a Hugging Face name like owner/repository. "
            "For a model on a server, give --base-url or --mind openai too."
        )
    if prepared := cached(model):
        return prepared
    note = _note(model)
    try:
        note.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(note.with_name(f"{note.name}.lock")):
            prepared = cached(model) or _fetch(model, note.with_suffix(".gguf"), progress)
            note.write_text(str(prepared), "utf-8")
    except OSError as error:
        raise InputError(
            f"Cannot prepare the model in {note.parent}: {error.strerror}. "
            "Free some space, or point GRAPHVILLE_CACHE elsewhere."
        ) from None
    return prepared


def cached(model: str) -> Path | None:
    """The model's file, if it can be had without a download."""
    note = _note(model)
    path = Path(note.read_text("utf-8") if note.is_file() else model).expanduser()
    return path if path.is_file() else None


def _note(model: str) -> Path:
    """A file that says where a model's prepared weights are."""
    return hub.cache_folder() / "models" / (re.sub(r"[^\w.-]", "--", model)[-200:] + ".path")


def _fetch(model: str, target: Path, progress: Progress) -> Path:
    repository, _, quant = model.partition(":")
    progress.note(f"Fetching {repository} from Hugging Face. This happens once.")
    hub.stay_quiet()
    from huggingface_hub import list_repo_files

    from graphville.minds.local.convert import check_convertible, convert

    with hub.fetching(repository, OTHERWISE):
        files = list_repo_files(repository)
        if parts := choose_gguf(files, quant):
            return hub.download(repository, parts) / parts[0]
        if published := _publishers_gguf(repository, quant):
            return published
        tensors = [name for name in files if name.endswith(".safetensors") and "/" not in name]
        if quant or not tensors:
            raise InputError(f"{repository} has no {quant or 'GGUF or safetensors'} weights.")
        config = hub.download(repository, ["config.json"]) / "config.json"
        check_convertible(json.loads(config.read_text("utf-8")))
        listed = [name for name in OPTIONAL_FILES if name in files]
        folder = hub.download(repository, [*TOKENIZER_FILES, *listed, *tensors])
    unfinished = target.with_suffix(".part")
    with progress.task("Preparing the model") as advance:
        convert(folder, unfinished, advance)
    return unfinished.replace(target)


def _publishers_gguf(repository: str, quant: str) -> Path | None:
    """A publisher's own GGUF is a smaller download, and better quantised, than a conversion."""
    from huggingface_hub import list_repo_files

    sibling = f"{repository}-GGUF"
    try:
        parts = choose_gguf(list_repo_files(sibling), quant)
        return hub.download(sibling, parts) / parts[0] if parts else None
    except Exception as error:
        if hub.is_unavailable(error):
            return None
        raise


def choose_gguf(files: list[str], quant: str) -> list[str]:
    """One quantisation's file, or all its parts if it is split."""
    ggufs = sorted(f for f in files if f.endswith(".gguf") and "mmproj" not in f.lower())
    for wanted in [quant.lower()] if quant else [*PREFERRED_QUANTS, ""]:
        if first := next((name for name in ggufs if wanted in name.lower()), None):
            stem = re.sub(r"-\d+-of-\d+\.gguf$", "", first)
            return [
                name
                for name in ggufs
                if name == first or re.match(rf"{re.escape(stem)}-\d+-of-", name)
            ]
    return []
