"""The requests, each with what has to have happened afterwards."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

FACTS = {
    "plumber": "Our plumber is Declan Whitlow",
    "stopcock": "The stopcock is behind the tumble dryer",
    "mila_shoes": "Mila wears shoe size 31",
    "piano_lesson": "Mila's piano lesson is on Thursday",
    "tortoise": "The tortoise is called Gulliver",
    "loft_ladder": "The loft ladder hook hangs in the airing cupboard",
}


@dataclass(frozen=True, kw_only=True)
class Case:
    """One request. Whatever it does not list must not happen."""

    said: str
    given: list[dict[str, Any]] = field(default_factory=list)
    """Tasks that are set beforehand."""
    task: list[str] = field(default_factory=list)
    """Words in the summary of the one task or request that results."""
    does: str = ""
    """The action in it, if one was asked for."""
    due: str | int | None = None
    """Its next time: minutes from now, or "18:00" after an optional "tomorrow" or weekday."""
    repeats: bool = False
    cancelled: bool = False
    states: dict[str, str] = field(default_factory=dict)
    saved: list[str] = field(default_factory=list)
    gone: str = ""
    """A fact that no memory holds any more."""
    answer: str = ""


def load_cases() -> dict[str, list[Case]]:
    """Return the requests that PERMEAR was tuned on, and those written afterwards."""
    text = Path(__file__).with_name("cases.yaml").read_text(encoding="utf-8")
    return {
        part: [Case(**case) for case in cases]
        for part, cases in yaml.safe_load(text).items()
    }
