"""How Home Assistant itself is doing."""

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import entity_registry as er, issue_registry as ir
from homeassistant.helpers.dispatcher import async_dispatcher_send
from homeassistant.helpers.event import async_track_time_interval
from homeassistant.util import dt as dt_util

from ..actions.runner import Runner
from ..const import (
    CONF_AI_TASK_ENTITY,
    CONF_FALLBACK_MODEL,
    CONF_SELF_ERROR_SOURCES,
    DEFAULTS,
    DOMAIN,
    SIGNAL_MONITORS,
    SIGNAL_UPDATED,
)
from ..house.entities import Entities
from ..house.roles import Role
from ..util.translations import Words
from .dropouts import Dropouts
from .error_log import MODEL_SOURCE, TASKS_SOURCE, ErrorLog, Errors
from .findings import Finding, Problem
from .roles import Roles
from .survey import Battery, Down, Survey, async_survey

_SURVEY_EVERY = timedelta(minutes=5)
_OUTAGE_AFTER = timedelta(minutes=30)
_ONE_DEVICE_AFTER = timedelta(hours=2)
_GONE_FOR_GOOD = timedelta(hours=12)
_RECURRING = 3
_CHANNELS = frozenset({"telegram_bot", "notify", "mobile_app"})


class Health:
    """The system's health. Errors are live, and the rest is as the last survey found it."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        *,
        entities: Entities,
        roles: Roles,
        runner: Runner,
        own_automations: Callable[[], Iterable[str]],
    ) -> None:
        self.errors = ErrorLog(hass, entry)
        self.survey = Survey()
        self._own_automations = own_automations
        self._hass = hass
        self._entry = entry
        self._entities = entities
        self._roles = roles
        self._dropouts = Dropouts(hass, entry)
        self._runner = runner
        self._options = DEFAULTS | entry.options

    async def async_start(self) -> None:
        """Survey now, and from time to time."""
        self._entry.async_on_unload(
            async_track_time_interval(
                self._hass, self.async_refresh, _SURVEY_EVERY, cancel_on_shutdown=True
            )
        )
        await self.async_refresh()

    async def async_refresh(self, _: datetime | None = None) -> None:
        """Survey the entities."""
        self.survey = self._without_the_harmless(await async_survey(self._hass))
        async_dispatcher_send(self._hass, SIGNAL_MONITORS)  # Entities come and go.
        async_dispatcher_send(self._hass, SIGNAL_UPDATED)

    def _without_the_harmless(self, survey: Survey) -> Survey:
        """Leave out devices that are off at the wall, and batteries that get charged."""
        roles, states = self._roles, self._hass.states
        down = {
            integration: away
            for integration, group in survey.down.items()
            if (
                away := [
                    d
                    for d in group
                    if d.is_unloaded or not roles.is_off_at_wall(d.entity_ids)
                ]
            )
        }
        batteries = [
            battery
            for battery in survey.batteries
            if (state := states.get(battery.entity_id))
            and roles.of(state) is not Role.CHARGED_BATTERY
        ]
        return replace(survey, down=down, batteries=batteries)

    @callback
    def report(self, words: Words, *, with_text: bool = False) -> dict[str, Any]:
        """Return what is wrong, by kind. Log text is for admins."""
        own, others = [], []
        own_sources = self._own_sources()
        for errors in self.errors.recent():
            item = {"source": errors.source, "count": len(errors.times)}
            item |= {"text": errors.text} if with_text else {}
            if errors.source in own_sources:
                own.append(
                    item
                    | {
                        "last_action": self._runner.last_action,
                        "fix": self._fix(errors, words),
                    }
                )
            else:
                others.append(item)
        return {
            "self_errors": own,
            "errors": others,
            "unavailable": [
                {
                    "name": group[0].name if len(group) == 1 else name,
                    "count": sum(len(d.entity_ids) for d in group),
                }
                for name, group in self.survey.down.items()
            ],
            "batteries": [
                {"name": b.name, "percent": b.percent}
                for b in self.survey.batteries
                if b.is_low
            ],
            "repairs": [
                {"source": issue.domain, "kind": issue.translation_key}
                for issue in ir.async_get(self._hass).issues.values()
                if issue.active
                and not issue.dismissed_version
                and issue.domain != DOMAIN
            ],
            "updates": self.survey.updates,
        }

    def findings(self, is_told: Callable[[Problem, str], bool]) -> Iterator[Finding]:
        """Yield the errors, outages and batteries."""
        own_sources = self._own_sources()
        for errors in self.errors.recent():
            is_own = errors.source in own_sources
            is_due = errors.unreported >= (1 if is_own else _RECURRING)
            say = partial(self._say_errors, errors, is_own=is_own)
            yield Finding(
                Problem.ERROR,
                (errors.source,),
                errors.source,
                say,
                is_due,
                is_verbatim=is_own,
            )
        for battery in self.survey.batteries:
            say = partial(_say_battery, battery)
            yield Finding(
                Problem.BATTERY, (battery.entity_id,), battery.name, say, battery.is_low
            )
        flaky = {
            thing: entity_ids
            for thing, entity_ids in self._dropouts.frequent().items()
            if not self._roles.is_off_at_wall(entity_ids)
            and self._is_missed(thing, entity_ids)
        }
        for thing, entity_ids in flaky.items():
            name = self._entities.name(entity_ids[0])
            yield Finding(
                Problem.DROPOUTS, (thing,), name, partial(_say_dropouts, name)
            )
        yield from self._outages(is_told, flaky)

    def _is_missed(self, thing: str, entity_ids: list[str]) -> bool:
        """Tell whether it is a whole device that goes, or something monitored."""
        entries = er.async_entries_for_device(er.async_get(self._hass), thing)
        return len(entity_ids) >= len(entries) or any(
            map(self._entities.is_monitored, entity_ids)
        )

    def _outages(
        self, is_told: Callable[[Problem, str], bool], flaky: Container[str]
    ) -> Iterator[Finding]:
        now = dt_util.utcnow()
        for integration, group in self.survey.down.items():
            new = [
                down
                for down in group
                if not is_told(Problem.OUTAGE, down.thing)
                and (
                    down.is_whole
                    or any(map(self._entities.is_monitored, down.entity_ids))
                )
                and (down.thing not in flaky or now - down.since >= _GONE_FOR_GOOD)
            ]
            # Devices time out one after another, and are still one outage.
            is_vital = len(new) > 1 or any(
                self._roles.is_safety_sensor(self._hass.states.get(i))
                for d in new
                for i in d.entity_ids
            )
            patience = _OUTAGE_AFTER if is_vital else _ONE_DEVICE_AFTER
            has_lasted = any(now - down.since >= patience for down in new)
            for downs, is_due in ((group, False), (new, has_lasted)):
                if downs:
                    name = downs[0].name if len(downs) == 1 else integration
                    say = partial(_say_outage, name, downs)
                    yield Finding(
                        Problem.OUTAGE, tuple(d.thing for d in downs), name, say, is_due
                    )

    def _own_sources(self) -> set[str]:
        registry = er.async_get(self._hass)
        models = (
            registry.async_get(self._options.get(key, ""))
            for key in (CONF_AI_TASK_ENTITY, CONF_FALLBACK_MODEL)
        )
        return {
            DOMAIN,
            MODEL_SOURCE,
            TASKS_SOURCE,
            *self._options[CONF_SELF_ERROR_SOURCES],
            *(model.platform for model in models if model),
            *self._own_automations(),
        }

    def _fix(self, errors: Errors, words: Words) -> str:
        if errors.source.startswith("automation."):
            return words("fix_automation")
        if errors.source in (DOMAIN, MODEL_SOURCE, TASKS_SOURCE):
            return words(f"fix_{errors.source.rpartition('.')[2]}")
        return words(
            "fix_channel" if errors.source in _CHANNELS else "fix_integration",
            source=errors.source,
        )

    def _say_errors(self, errors: Errors, words: Words, *, is_own: bool) -> str:
        text = words(
            "found_errors",
            source=errors.source,
            count=len(errors.times),
            text=errors.text,
        )
        if not is_own:
            return text
        action = self._runner.last_action or words("no_action")
        return words(
            "found_own_errors", errors=text, action=action, fix=self._fix(errors, words)
        )


def verdict(report: dict[str, Any]) -> str:
    """Sum a report up as `ok`, `warning` or `error`."""
    if report["self_errors"]:
        return "error"
    return (
        "warning"
        if any(items for kind, items in report.items() if kind != "updates")
        else "ok"
    )


def _say_battery(battery: Battery, words: Words) -> str:
    level = "" if battery.percent is None else f" ({battery.percent:g} %)"
    return words("found_battery", name=f"{battery.name}{level}")


def _say_dropouts(name: str, words: Words) -> str:
    return words("found_dropouts", name=name)


def _say_outage(name: str, downs: list[Down], words: Words) -> str:
    time = words.when(min(down.since for down in downs))
    if len(downs) == 1:
        return words("found_down", name=name, time=time)
    count = sum(len(down.entity_ids) for down in downs)
    return words(
        "found_outage",
        name=name,
        count=count,
        time=time,
        names=words.names([d.name for d in downs]),
    )
