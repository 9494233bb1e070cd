"""Converts openai/whisper-tiny for faster-whisper, for the tests and the speech benchmark.

CTranslate2's own converter needs PyTorch, a download of several gigabytes. This one only renames
the checkpoint's arrays.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from benchmarks.speech import MODEL
from woz_core.files import drafting

COPIED = ("tokenizer.json", "preprocessor_config.json")
SETTINGS = ("config.json", "generation_config.json")
WEIGHTS = "model.safetensors"


class _Checkpoint:
    def __init__(self, path: Path) -> None:
        self.arrays = {name.removeprefix("model."): own for name, own in load_file(path).items()}

    def linear(self, spec: Any, *names: str) -> None:
        """Several layers are stacked into one. A key projection has no bias."""
        weights = [self.arrays[f"{name}.weight"] for name in names]
        biases = [
            self.arrays.get(f"{name}.bias", np.zeros(len(weight), weight.dtype))
            for name, weight in zip(names, weights, strict=True)
        ]
        spec.weight, spec.bias = np.concatenate(weights), np.concatenate(biases)

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self.arrays[f"{name}.weight"], self.arrays[f"{name}.bias"]

    def attention(self, spec: Any, name: str, groups: tuple[str, ...]) -> None:
        """Each of `groups` has the initials of the projections that one layer holds."""
        for layer, group in zip(spec.linear[:-1], groups, strict=True):
            self.linear(layer, *(f"{name}.{initial}_proj" for initial in group))
        self.linear(spec.linear[-1], f"{name}.out_proj")
        self.norm(spec.layer_norm, f"{name}_layer_norm")

    def stack(self, spec: Any, side: str) -> None:
        spec.position_encodings.encodings = self.arrays[f"{side}.embed_positions.weight"]
        self.norm(spec.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(spec.layer):
            name = f"{side}.layers.{number}"
            self.attention(layer.self_attention, f"{name}.self_attn", ("qkv",))
            if side == "decoder":
                self.attention(layer.attention, f"{name}.encoder_attn", ("q", "kv"))
            self.linear(layer.ffn.linear_0, f"{name}.fc1")
            self.linear(layer.ffn.linear_1, f"{name}.fc2")
            self.norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")


def convert(source: Path, target: Path) -> None:
    shape, generation = (json.loads((source / name).read_bytes()) for name in SETTINGS)
    sides, sizes = ("encoder", "decoder"), ("layers", "attention_heads")
    spec = WhisperSpec(*(shape[f"{side}_{size}"] for side in sides for size in sizes))
    checkpoint = _Checkpoint(source / WEIGHTS)
    for side in sides:
        checkpoint.stack(getattr(spec, side), side)
    checkpoint.linear(spec.encoder.conv1, "encoder.conv1")
    checkpoint.linear(spec.encoder.conv2, "encoder.conv2")
    embeddings = checkpoint.arrays["decoder.embed_tokens.weight"]
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = embeddings
    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    spec.register_vocabulary([tokenizer.id_to_token(n) for n in range(shape["vocab_size"])])
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.validate()
    spec.optimize(quantization="int8")
    with drafting(target) as draft:
        spec.save(str(draft))
        for name in COPIED:
            shutil.copyfile(source / name, draft / name)


if __name__ == "__main__" and not MODEL.is_dir():
    files = [*COPIED, *SETTINGS, WEIGHTS]
    convert(Path(snapshot_download("openai/whisper-tiny", allow_patterns=files)), MODEL)
