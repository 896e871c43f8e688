"""Turns a SmolLM2, SmolLM3 or Granite 3 model in safetensors into a GGUF file, without torch."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import gguf
import numpy as np
from numpy.typing import NDArray

from graphville.errors import InputError
from graphville.minds.local import four_bits

Weights = NDArray[np.float32]
QuantType = gguf.GGMLQuantizationType

# Four bits halve the time a token takes, but models below this size lose too much to them.
FOUR_BITS_FROM_BYTES = 2_000_000_000
# SmolLM3's own template thinks aloud, and adds today's date. An empty thought turns thinking off.
_WITHOUT_THINKING = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n"
    "{% if m.role == 'assistant' %}<think>\n\n</think>\n{% endif %}{{ m.content }}<|im_end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n<think>\n\n</think>\n"
    "{% endif %}"
)


class Family(NamedTuple):
    """llama.cpp's names for a model's architecture and for the way that it splits text."""

    architecture: str
    pre_tokenizer: str
    chat_template: str | None = None


# By the `model_type` and `vocab_size` of a model's config.
FAMILIES = {
    ("llama", 49152): Family("llama", "smollm"),
    ("smollm3", 128256): Family("smollm3", "smaug-bpe", _WITHOUT_THINKING),
    ("granite", 49155): Family("granite", "refact"),
    ("granite", 49159): Family("granite", "refact"),
}


def convert(folder: Path, target: Path, progress: Callable[[int, int], None]) -> None:
    config = json.loads((folder / "config.json").read_text("utf-8"))
    family = check_convertible(config)
    files = sorted(folder.glob("*.safetensors"))
    total = sum(file.stat().st_size for file in files)

    writer = gguf.GGUFWriter(target, family.architecture)
    _describe_shape(writer, config)
    _describe_tokenizer(writer, folder, family)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    done = 0
    for name, weights, size in (tensor for file in files for tensor in _read_tensors(file)):
        done += size
        progress(done, total)
        gguf_name = names.get_name(name, try_suffixes=(".weight", ".bias"))
        if gguf_name is None:
            continue
        if "q_proj" in name:
            weights = _interleave(weights, config["num_attention_heads"])
        elif "k_proj" in name:
            weights = _interleave(weights, config["num_key_value_heads"])
        if weights.ndim == 1:
            writer.add_tensor(gguf_name, weights)
        elif total >= FOUR_BITS_FROM_BYTES and _takes_four_bits(gguf_name, weights):
            writer.add_tensor(gguf_name, four_bits.quantize(weights), raw_dtype=QuantType.Q4_K)
        else:
            kind = QuantType.Q8_0
            writer.add_tensor(gguf_name, gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def check_convertible(config: dict[str, Any]) -> Family:
    """Other families need their own pre-tokenizer and RoPE."""
    family = FAMILIES.get((config.get("model_type", ""), config.get("vocab_size", 0)))
    if not family or config.get("rope_scaling"):
        raise InputError(
            f"This repository holds a '{config.get('model_type')}' model with no GGUF file, and "
            "only SmolLM2, SmolLM3 and Granite 3 are converted here. Give --model the model's "
            "GGUF repository (its name usually ends in -GGUF) or a .gguf file."
        )
    return family


def _takes_four_bits(name: str, weights: Weights) -> bool:
    """The vocabulary and the attention's values are small, and lose most to rounding."""
    is_delicate = not name.startswith("blk.") or ".attn_v." in name
    return not is_delicate and weights.shape[1] % four_bits.BLOCK == 0


def _describe_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])
    if config["model_type"] == "granite":
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


def _describe_tokenizer(writer: gguf.GGUFWriter, folder: Path, family: Family) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_text("utf-8"))
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    vocabulary = tokenizer["model"]["vocab"] | added
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(family.pre_tokenizer)
    writer.add_token_list(tokens)
    kinds = dict.fromkeys(added, gguf.TokenType.USER_DEFINED)
    kinds |= dict.fromkeys(special, gguf.TokenType.CONTROL)
    writer.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in tokens])
    specials = gguf.SpecialVocab(folder, load_merges=True)
    specials.chat_template = family.chat_template or specials.chat_template
    specials.add_special_token["bos"] = False
    specials.add_to_gguf(writer, quiet=True)


def _read_tensors(file: Path) -> Iterator[tuple[str, Weights, int]]:
    """The safetensors package cannot hand bfloat16 to numpy, so the format is read directly."""
    raw = np.memmap(file, np.uint8, "r")
    body = 8 + int(raw[:8].view("<u8")[0])
    for name, entry in json.loads(raw[8:body].tobytes()).items():
        if name == "__metadata__":
            continue
        start, end = entry["data_offsets"]
        data = np.asarray(raw[body + start : body + end])
        if entry["dtype"] == "BF16":
            values = (data.view("<u2").astype(np.uint32) << 16).view(np.float32)
        else:
            values = data.view({"F16": "<f2", "F32": "<f4"}[entry["dtype"]]).astype(np.float32)
        yield name, values.reshape(entry["shape"]), end - start


def _interleave(weights: Weights, heads: int) -> Weights:
    """llama.cpp rotates adjacent pairs of a head's dimensions; Hugging Face rotates its halves."""
    halves = weights.reshape(heads, 2, weights.shape[0] // heads // 2, *weights.shape[1:])
    return halves.swapaxes(1, 2).reshape(weights.shape)
