"""Fetches a SmolLM2 model by name and writes it as GGUF. llama.cpp's own converter would need PyTorch."""

import json
from collections.abc import Iterator
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import hf_hub_download


def fetch(name: str, folder: Path) -> Path:
    """`OWNER/REPOSITORY` is converted, and `OWNER/REPOSITORY/FILE.gguf` is taken as it is."""
    if name.endswith(".gguf"):
        owner, repository, file = name.split("/", 2)
        return Path(hf_hub_download(f"{owner}/{repository}", file))
    target = folder / f"{name.replace('/', '--')}.q8_0.gguf"
    if not target.exists():
        folder.mkdir(parents=True, exist_ok=True)
        _convert(name, draft := target.with_suffix(".part"))
        draft.rename(target)
    return target


def _convert(name: str, target: Path) -> None:
    config, tokenizer, chat = (
        json.loads(Path(hf_hub_download(name, f"{file}.json")).read_bytes())
        for file in ("config", "tokenizer", "tokenizer_config")
    )
    if "SmolLM2" not in name:
        raise SystemExit("Only SmolLM2 is converted here. Give any other model as a .gguf file.")
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    _add_tokenizer(writer, tokenizer, chat)
    names, q8 = (
        gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"]),
        gguf.GGMLQuantizationType.Q8_0,
    )
    for key, weights in _tensors(Path(hf_hub_download(name, "model.safetensors"))):
        if count := heads.get(key.split(".")[-2]):
            # llama.cpp rotates neighbouring rows of a head, where the hub's layout pairs its two halves.
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        own = names.get_name(key, try_suffixes=(".weight",))
        if weights.ndim == 2:
            writer.add_tensor(own, gguf.quantize(weights, q8), raw_dtype=q8)
        else:
            writer.add_tensor(own, weights)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_tokenizer(writer: gguf.GGUFWriter, tokenizer: dict, chat: dict) -> None:
    ids, special = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if one in special else gguf.TokenType.NORMAL for one in tokens])
    writer.add_token_merges([one if isinstance(one, str) else " ".join(one) for one in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(ids[chat["bos_token"]])
    writer.add_eos_token_id(ids[chat["eos_token"]])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat["chat_template"])


def _tensors(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    """numpy has no bfloat16, so the safetensors library cannot load these. One is the top half of a float32."""
    data = np.memmap(path, mode="r")
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    for key, entry in json.loads(data[8:start].tobytes()).items():
        if key == "__metadata__":
            continue
        if entry["dtype"] != "BF16":
            raise SystemExit(f"{key} is {entry['dtype']}, and only BF16 is converted here.")
        first, last = entry["data_offsets"]
        halves = np.asarray(data[start + first : start + last]).view("<u2")
        yield key, (halves.astype("<u4") << 16).view("<f4").reshape(entry["shape"])
