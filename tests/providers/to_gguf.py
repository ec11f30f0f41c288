"""Downloads SmolLM2-Instruct and writes it as GGUF: python to_gguf.py OUT [135M|1.7B]. Needs gguf, huggingface_hub."""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import hf_hub_download

SIZE = sys.argv[2] if sys.argv[2:] else "135M"


def fetch(name):
    return Path(hf_hub_download(f"HuggingFaceTB/SmolLM2-{SIZE}-Instruct", name))


def tensors(path):
    """numpy has no bfloat16, which is the upper half of a float32."""
    data = path.read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    for name, entry in json.loads(data[8:start]).items():
        if name != "__metadata__":
            assert entry["dtype"] == "BF16"
            first, last = entry["data_offsets"]
            halves = np.frombuffer(data, np.uint16, (last - first) // 2, start + first)
            yield name, (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


def describe(writer, config):
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    tokenizer = json.loads(fetch("tokenizer.json").read_bytes())
    vocabulary, special = tokenizer["model"]["vocab"], {each["content"] for each in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if each in special else gguf.TokenType.NORMAL for each in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(json.loads(fetch("tokenizer_config.json").read_bytes())["chat_template"])


def convert(target):
    config = json.loads(fetch("config.json").read_bytes())
    writer = gguf.GGUFWriter(target, "llama")
    describe(writer, config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, stored in tensors(fetch("model.safetensors")):
        values = stored
        if count := heads.get(name.split(".")[-2]):  # llama.cpp rotates neighbouring pairs, not halves.
            values = stored.reshape(count, 2, -1, stored.shape[-1]).swapaxes(1, 2).reshape(stored.shape)
        writer.add_tensor(names.get_name(name, (".weight",)), values.astype("f2" if values.ndim > 1 else "f4"))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(sys.argv[1])
