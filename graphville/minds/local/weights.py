"""Finds the GGUF file for `--model`: on disk, in the cache, or from Hugging Face."""

import json
import re
from pathlib import Path

from filelock import FileLock

from graphville.errors import InputError
from graphville.minds.local import hub
from graphville.progress import Progress

PREFERRED_QUANTS = ("q4_k_m", "q4_0", "q5_k_m", "q8_0")
_QUANT = re.compile(
    r"(?<![a-z0-9])(?:ud-)?(?:[it]?q|b?fp?|mxfp)(\d+)(?:_(?:\d|[kmsl]|x+[sl]|nl))*(?![a-z0-9])"
)
TOKENIZER_FILES = ("tokenizer.json", "tokenizer_config.json")
OPTIONAL_FILES = ("chat_template.jinja", "generation_config.json")
OTHERWISE = "give --model a .gguf file, or use --mind rules"


def weights(model: str, progress: Progress) -> Path:
    """`model` is a file, or `owner/repository` with an optional `:quantisation` or `:file`."""
    path = Path(model).expanduser()
    if path.is_file():
        with path.open("rb") as file:
            if file.read(4) != b"GGUF":
                raise InputError(f"{model} is not a GGUF file. Give --model one, or a repository.")
        return path.resolve()
    is_a_file_name = model.lower().endswith(".gguf") and ":" not in model
    if is_a_file_name or not re.fullmatch(r"\w[\w.-]*/[\w.-]+(:[\w.-]+)?", model):
        raise InputError(
            f"There is no file '{model}', and it is not a Hugging Face name like owner/repository. "
            "For a model on a server, give --base-url or --mind openai too."
        )
    if prepared := cached(model):
        return prepared
    note = _pointer_file(model)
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
    note = _pointer_file(model)
    path = Path(note.read_text("utf-8") if note.is_file() else model).expanduser()
    return path if path.is_file() else None


def _pointer_file(model: str) -> Path:
    """A file that says where a model's prepared weights are."""
    return hub.cache_folder() / "models" / (re.sub(r"[^\w.-]", "--", model)[-200:] + ".path")


def _fetch(model: str, target: Path, progress: Progress) -> Path:
    repository, _, quant = model.partition(":")
    progress.note(f"Fetching {repository} from Hugging Face. This happens once.")
    hub.disable_telemetry()
    from huggingface_hub import list_repo_files

    from graphville.minds.local.convert import check_convertible, convert

    with hub.fetching(repository, OTHERWISE):
        files = list_repo_files(repository)
        if parts := choose_gguf(files, quant):
            return hub.download(repository, parts) / parts[0]
        if offered := sorted({_quant_of(name).upper() or name for name in _models_in(files)}):
            raise InputError(
                f"{repository} has no {quant} weights. It has {', '.join(offered)}. "
                f"Name one, as in --model {repository}:{offered[0]}."
            )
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
    ggufs, quant = sorted(_models_in(files), key=_preference), quant.lower()
    exact = [name for name in ggufs if _quant_of(name) == quant] if quant else ggufs
    begins_a_word = re.compile(rf"(?<![a-z0-9]){re.escape(quant)}")
    if not (found := exact or [name for name in ggufs if begins_a_word.search(name.lower())]):
        return []
    stem = re.sub(r"-\d+-of-\d+\.gguf$", "", found[0])
    parts = [name for name in ggufs if re.match(rf"{re.escape(stem)}-\d+-of-", name)]
    return found[:1] if stem == found[0] else parts


def _models_in(files: list[str]) -> list[str]:
    """Vision projectors and importance matrices are GGUF files too."""
    return [
        name
        for name in files
        if name.endswith(".gguf")
        and "mmproj" not in name.lower()
        and ("imatrix" not in name.lower() or _quant_of(name))
    ]


def _quant_of(name: str) -> str:
    labels = [found[0] for found in _QUANT.finditer(name.lower())]
    return labels[-1] if labels else ""


def _preference(name: str) -> tuple[float, str]:
    """After the usual ones: 4 to 8 bits, then fewer, and full precision last."""
    quant = _quant_of(name)
    if quant in PREFERRED_QUANTS:
        return PREFERRED_QUANTS.index(quant) - len(PREFERRED_QUANTS), name
    bits = int(found[1]) if (found := _QUANT.search(quant)) else 16
    return bits if bits >= 4 else 12 - bits, name
