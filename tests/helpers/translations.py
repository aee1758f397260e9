"""The translation files, as flat keys."""

import json
from pathlib import Path

from custom_components.permear import const

TRANSLATIONS = Path(const.__file__).with_name("translations")
LANGUAGES = sorted(file.stem for file in TRANSLATIONS.glob("*.json"))


def strings(language):
    def flatten(node, path):
        for key, value in node.items():
            if isinstance(value, dict):
                yield from flatten(value, f"{path}{key}.")
            else:
                yield f"{path}{key}", value

    text = (TRANSLATIONS / f"{language}.json").read_text(encoding="utf-8")
    return dict(flatten(json.loads(text), ""))
