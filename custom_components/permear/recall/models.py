"""The sentence models that can be downloaded, pinned to exact files."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final

MODEL_FILES: Final = ("config.json", "tokenizer.json", "model.safetensors")


@dataclass(frozen=True, slots=True)
class Model:
    """A model on Hugging Face. `files` gives each file's size and SHA-256."""

    repository: str
    revision: str
    files: Mapping[str, tuple[int, str]]

    @property
    def size(self) -> int:
        """Return the bytes to download."""
        return sum(size for size, _ in self.files.values())


MODELS: Final = {
    "english": Model(
        "sentence-transformers/all-MiniLM-L6-v2",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        {
            "config.json": (
                612,
                "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
            ),
            "tokenizer.json": (
                466_247,
                "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
            ),
            "model.safetensors": (
                90_868_376,
                "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
            ),
        },
    ),
    "multilingual": Model(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        {
            "config.json": (
                645,
                "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
            ),
            "tokenizer.json": (
                9_081_518,
                "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
            ),
            "model.safetensors": (
                470_641_600,
                "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
            ),
        },
    ),
}
