"""The sentence models that tests and benchmarks use. Run this module to fetch them."""

import os
from pathlib import Path
import sys

import pytest

from custom_components.permear.recall.models import MODEL_FILES, MODELS

FOLDER = Path(__file__).parents[2] / ".tools" / "models"


def fetch(name):
    from huggingface_hub import hf_hub_download  # noqa: PLC0415

    if name == "reference":
        hf_hub_download(
            "Xenova/all-MiniLM-L6-v2", "onnx/model.onnx", local_dir=FOLDER / name
        )
        return FOLDER / name
    model = MODELS[name]
    for file in MODEL_FILES:
        if not (FOLDER / name / file).exists():
            hf_hub_download(
                model.repository, file, revision=model.revision, local_dir=FOLDER / name
            )
    return FOLDER / name


def require(name):
    """Return a model's folder. Only outside CI may it be missing."""
    last_file = "onnx/model.onnx" if name == "reference" else MODEL_FILES[-1]
    if not (FOLDER / name / last_file).exists():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"Run: .venv/bin/python -m tests.helpers.models {name}")
    return FOLDER / name


if __name__ == "__main__":
    for wanted in sys.argv[1:]:
        fetch(wanted)
