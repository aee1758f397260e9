"""An automation in plain words, made from exactly what will run."""

from collections.abc import Callable, Iterable
from typing import Any

from homeassistant.const import WEEKDAYS
from homeassistant.helpers import config_validation as cv
import probatio

from ..actions.plan import Call
from ..actions.steps import as_list
from ..util import yaml_input
from ..util.text import one_line, shorten
from ..util.translations import Words
from .normalize import Config

_LONGEST_RAW = 200
_LOGIC = ("and", "or", "not")


class Summary:
    """What it has no words for, it shows as it is written."""

    def __init__(
        self,
        words: Words,
        name_of: Callable[[str], str],
        state_of: Callable[[str, str], str],
    ) -> None:
        self._words = words
        self._name_of = name_of
        self._state_of = state_of

    def of(self, config: Config) -> str:
        """Say when it runs, and what it does."""
        words = self._words
        lines = [
            f"“{config['alias']}”",
            words(
                "summary_when", text=self._any(map(self._trigger, config["triggers"]))
            ),
        ]
        if config["conditions"]:
            lines.append(
                words("summary_if", text=self._conditions(config["conditions"]))
            )
        return "\n".join(
            [*lines, words("summary_do", text=self._steps(config["actions"]))]
        )

    def _trigger(self, trigger: Config) -> str:
        words, kind = self._words, trigger["trigger"]
        known = trigger.keys() - {"trigger", "id", "alias", "for", "entity_id"}
        if kind == "state" and known <= {"to", "from", "not_from"}:
            key = "becomes" if trigger.get("to") else "changes"
            text = words(
                key, name=self._names(trigger), state=self._states(trigger, "to")
            )
            if trigger.get("from"):
                text = words(
                    "coming_from", text=text, state=self._states(trigger, "from")
                )
            elif trigger.get("not_from"):
                text = words(
                    "not_coming_from",
                    text=text,
                    state=self._states(trigger, "not_from"),
                )
        elif kind == "zone" and known <= {"zone", "event"}:
            key = f"zone_{trigger.get('event', 'enter')}"
            text = words(
                key, name=self._names(trigger), zone=self._name_of(trigger["zone"])
            )
        elif kind == "numeric_state" and known <= {"above", "below"}:
            text = self._range(trigger)
        elif kind == "time" and known <= {"at", "weekday"}:
            text = words(
                "at_time", time=self._any(map(self._time, as_list(trigger["at"])))
            ) + self._days(trigger, " ")
        elif kind == "sun" and known <= {"event", "offset"}:
            text = words("at_sun", time=self._sun(trigger, "event", "offset"))
        else:
            return _raw(trigger)
        return self._held(text, trigger)

    def _conditions(self, conditions: Any) -> str:
        return f" {self._words('and')} ".join(map(self._condition, as_list(conditions)))

    def _condition(self, condition: Any) -> str:
        words = self._words
        if not isinstance(condition, dict):
            return _raw(condition)
        kind = condition.get("condition") or next(
            (key for key in _LOGIC if key in condition), None
        )
        known = condition.keys() - {"condition", "alias", "for", "entity_id"}
        if kind in _LOGIC and known <= {"conditions", kind}:
            inner = as_list(condition.get("conditions") or condition.get(kind))
            text = (
                self._conditions(inner)
                if kind == "and"
                else self._any(map(self._condition, inner))
            )
            return f"{words('not')} ({text})" if kind == "not" else f"({text})"
        if kind == "state" and known == {"state"}:
            return self._held(
                words(
                    "entity_is",
                    name=self._names(condition),
                    state=self._states(condition, "state"),
                ),
                condition,
            )
        if kind == "numeric_state" and known <= {"above", "below"}:
            return self._range(condition)
        if kind in ("time", "sun") and known <= {
            "after",
            "before",
            "weekday",
            "after_offset",
            "before_offset",
        }:
            limits = (
                words(
                    side,
                    time=self._time(condition[side])
                    if kind == "time"
                    else self._sun(condition, side, f"{side}_offset"),
                )
                for side in ("after", "before")
                if side in condition
            )
            return ", ".join(filter(None, (*limits, self._days(condition, ""))))
        return _raw(condition)

    def _steps(self, steps: Any) -> str:
        return "; ".join(
            self._steps(step) if isinstance(step, list) else self._step(step)
            for step in as_list(steps)
        )

    def _step(self, step: Config) -> str:
        text = self._what(step)
        if "timeout" in step:
            goes_on = str(step.get("continue_on_timeout", True)).lower() not in (
                "false",
                "no",
                "off",
            )
            text = self._words(
                "step_timeout" if goes_on else "step_timeout_stop",
                text=text,
                duration=self._duration(step["timeout"]),
            )
        return (
            text
            if step.get("enabled", True) is True
            else f"{text} {_raw({'enabled': step['enabled']})}"
        )

    def _what(self, step: Config) -> str:
        words = self._words
        match cv.determine_script_action(step):
            case cv.SCRIPT_ACTION_CALL_SERVICE:
                call = Call(
                    step["action"],
                    as_list(step.get("target", {}).get("entity_id")),
                    step.get("data", {}),
                )
                return call.describe(words, self._name_of)
            case cv.SCRIPT_ACTION_DELAY:
                return words("step_delay", duration=self._duration(step["delay"]))
            case cv.SCRIPT_ACTION_WAIT_FOR_TRIGGER:
                return words(
                    "step_wait",
                    text=self._any(map(self._trigger, step["wait_for_trigger"])),
                )
            case cv.SCRIPT_ACTION_CHECK_CONDITION:
                return words("step_check", text=self._condition(step))
            case cv.SCRIPT_ACTION_IF:
                return self._branches([(step["if"], step["then"])], step.get("else"))
            case cv.SCRIPT_ACTION_CHOOSE:
                return self._branches(
                    [(b["conditions"], b["sequence"]) for b in as_list(step["choose"])],
                    step.get("default"),
                )
            case cv.SCRIPT_ACTION_REPEAT:
                rest = {
                    key: value
                    for key, value in step["repeat"].items()
                    if key != "sequence"
                }
                how = f"{rest['count']}×" if "count" in rest else _raw(rest)
                return words(
                    "step_repeat", how=how, text=self._steps(step["repeat"]["sequence"])
                )
            case cv.SCRIPT_ACTION_SEQUENCE | cv.SCRIPT_ACTION_PARALLEL:
                return self._steps(step.get("sequence") or step.get("parallel"))
        return _raw(step)

    def _branches(self, branches: list[tuple[Any, Any]], otherwise: Any) -> str:
        texts = [
            self._words(
                "step_if", condition=self._conditions(c), text=self._steps(steps)
            )
            for c, steps in branches
        ]
        texts += [f"[{self._steps(otherwise)}]"] if otherwise else []
        return f" {self._words('otherwise')} ".join(texts)

    def _any(self, texts: Iterable[str]) -> str:
        return f" {self._words('or')} ".join(texts)

    def _names(self, node: Config) -> str:
        return self._words.names([self._name_of(i) for i in as_list(node["entity_id"])])

    def _states(self, node: Config, key: str) -> str:
        entity_id = as_list(node["entity_id"])[0]
        return self._any(
            dict.fromkeys(
                self._state_of(entity_id, state) for state in as_list(node.get(key))
            )
        )

    def _range(self, node: Config) -> str:
        limits = (
            self._words(side, value=self._name_of(str(node[side])))
            for side in ("above", "below")
            if side in node
        )
        return self._words("entity_is", name=self._names(node), state=", ".join(limits))

    def _held(self, text: str, node: Config) -> str:
        return (
            self._words(
                "held_for", condition=text, duration=self._duration(node["for"])
            )
            if "for" in node
            else text
        )

    def _time(self, value: Any) -> str:
        text = self._name_of(value) if isinstance(value, str) else _raw(value)
        return text.removesuffix(":00") if text.count(":") == 2 else text

    def _sun(self, node: Config, event: str, offset: str) -> str:
        name, seconds = (
            self._words(str(node[event]).lower()),
            cv.time_period(node.get(offset) or 0).total_seconds(),
        )
        return (
            f"{name} {'+' if seconds > 0 else '−'} {self._words.exact_duration(abs(seconds))}"
            if seconds
            else name
        )

    def _days(self, node: Config, prefix: str) -> str:
        days = ", ".join(
            self._words(f"weekday_{WEEKDAYS.index(day)}")
            for day in as_list(node.get("weekday"))
        )
        return days and prefix + self._words("on_days", days=days)

    def _duration(self, value: Any) -> str:
        try:
            seconds = cv.time_period(value).total_seconds()
        except probatio.Invalid:
            return _raw(value)
        return self._words.exact_duration(seconds)


def _raw(value: Any) -> str:
    text = (
        yaml_input.dump(value, inline=True)
        if isinstance(value, dict | list)
        else str(value)
    )
    return shorten(one_line(text), _LONGEST_RAW)
