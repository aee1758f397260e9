"""Stores of memories, with questions whose answers are known."""

from dataclasses import dataclass, replace
import json
from pathlib import Path
import random

HOUSEHOLD = Path(__file__).parent / "household"
LOOKALIKES = HOUSEHOLD / "lookalikes"


@dataclass(frozen=True)
class Question:
    """`answers` are positions in the store's memories."""

    text: str
    answers: list[int]
    kind: str = ""
    in_english: str | None = None


@dataclass(frozen=True)
class Store:
    """One home's memories."""

    language: str
    memories: list[str]
    questions: list[Question]


def household(language: str, size: int, seed: int | None = None) -> Store:
    """Hide a language's labelled facts among fillers, new ones on every run."""
    data = json.loads((HOUSEHOLD / f"{language}.json").read_bytes())
    facts, filler = data["facts"][:size], data["filler"]
    chance = random.Random(seed)
    texts = dict.fromkeys(fact["text"] for fact in facts)
    while len(texts) < size:
        values = {
            slot: chance.choice(options) for slot, options in filler["slots"].items()
        }
        texts[chance.choice(filler["templates"]).format(**values)] = None
    memories = chance.sample(list(texts), size)
    questions = [
        Question(
            f["question"], [memories.index(f["text"])], f["kind"], f.get("question_en")
        )
        for f in facts
    ]
    return Store(language, memories, questions)


def lookalikes(file: Path) -> Store:
    """Ask for fillers, each of which stands among dozens that read much the same."""
    store = household(file.stem, 1000, seed=1)
    questions = [
        Question(question, [store.memories.index(text)])
        for question, text in json.loads(file.read_bytes()).items()
    ]
    return replace(store, questions=questions)


def locomo(file: Path) -> Store:
    """Read one LoCoMo conversation's observations and questions."""
    data = json.loads(file.read_bytes())
    return Store(
        "en",
        [memory["text"] for memory in data["memories"]],
        [Question(q["question"], q["evidence"]) for q in data["questions"]],
    )
