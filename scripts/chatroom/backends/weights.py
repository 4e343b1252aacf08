"""Downloads an embedded model's published weights, and converts them to a 4-bit GGUF file."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from chatroom.engine.models import Model
from chatroom.errors import BadInput
from chatroom.files import locked


def converted_path(model: Model) -> Path:
    cache = Path(os.environ.get("CHATROOM_CACHE") or user_cache_path("agent-chatrooms"))
    return cache / "models" / f"{model.id.rpartition('/')[2]}-Q4_0.gguf"


def gguf_for(model: Model) -> Path:
    if not model.weak:
        return Path(model.id)
    target = converted_path(model)
    target.parent.mkdir(parents=True, exist_ok=True)
    with locked(target.with_suffix(".lock")):
        if not target.exists():
            weights = _download(model.id)
            print(f"Converting {model.id} for llama.cpp (once)...", file=sys.stderr)
            _convert(weights, target.with_suffix(".part"))
            target.with_suffix(".part").replace(target)
    return target


def _download(repository: str) -> Path:
    import httpx2
    from huggingface_hub import hf_hub_download

    try:
        names = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
        return [Path(hf_hub_download(repository, name)) for name in names][-1].parent
    except (OSError, httpx2.HTTPError) as error:
        raise BadInput(f"Could not download {repository} from huggingface.co: {error}") from error


def _convert(source: Path, target: Path) -> None:
    import gguf
    import ml_dtypes  # noqa: F401  (teaches numpy to read bfloat16)
    import numpy as np
    from safetensors import safe_open

    config = json.loads((source / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, "llama", use_temp_file=True)
    _describe(writer, config, source)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}

    def opened() -> Any:
        return safe_open(source / "model.safetensors", "numpy")

    for name in sorted(opened().keys()):
        # Reopened for each tensor, so that the whole file is never in memory.
        tensor = opened().get_tensor(name)
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring rows; Hugging Face rotates the two halves of each head.
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        kind = gguf.GGMLQuantizationType["F32" if tensor.ndim == 1 else "Q8_0" if "embed" in name else "Q4_0"]
        packed = gguf.quantize(tensor.astype(np.float32), kind)
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)) or name, packed, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()  # type: ignore[no-untyped-call, unused-ignore]


def _describe(writer: Any, config: dict[str, Any], source: Path) -> None:
    import gguf

    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    vocabulary = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(vocabulary)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if each in special else gguf.TokenType.NORMAL for each in vocabulary]
    )
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer, quiet=True)
