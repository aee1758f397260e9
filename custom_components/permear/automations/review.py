"""Everything that is checked before an admin is asked, and again before it is written."""

import asyncio
from dataclasses import dataclass, replace
import json
from typing import Any

from homeassistant.components.automation.config import async_validate_config_item
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import config_validation as cv
import probatio

from ..actions.effects import entity_run_by
from ..actions.guard import Guard
from ..actions.plan import Call
from ..actions.sensitive import Wiring
from ..actions.steps import (
    CONTROL_FLOW,
    TARGET_KEYS,
    as_list,
    is_template,
    leaves,
    walk,
)
from ..errors import Phrase, RefusedError
from ..house.entities import Entities
from ..people.callers import Caller
from .loops import sets_itself_off
from .normalize import Config, all_triggers, brief, invalid, read
from .reading import Reading, split_ids

_CALL_KEYS = ("action", "target", "data", *TARGET_KEYS)


@dataclass(frozen=True, slots=True)
class Reviewed:
    """An automation with ids for names, exactly as it would be written."""

    config: Config
    calls: list[Call]
    opens: list[str]
    """The locks and doors that it is seen to open."""
    unchecked: list[str]
    """The scripts, scenes and other entities whose steps could not be followed."""
    reads_hidden: bool

    @property
    def controlled(self) -> list[str]:
        """Return the entities that it acts on."""
        return list(dict.fromkeys(i for call in self.calls for i in call.entity_ids))


class Reviewer:
    """The validator of proposals. A refusal says how to correct one."""

    def __init__(self, hass: HomeAssistant, entities: Entities, guard: Guard) -> None:
        self._hass = hass
        self._entities = entities
        self._guard = guard

    async def async_review(
        self, caller: Caller, source: Any, *, is_stored: bool = False
    ) -> Reviewed:
        """Check what Home Assistant's validator misses, and then ask that too."""
        config = read(source, is_stored=is_stored)
        await self._entities.async_prepare_namesakes()  # Its description needs them.
        reading = Reading(
            self._hass,
            self._entities,
            caller,
            await self._entities.async_readable_by(caller),
        )
        for trigger in all_triggers(config):
            await reading.async_trigger(trigger)
        await reading.async_resolve(config["conditions"])
        calls: list[Call] = []
        for kind, step in list(walk(config["actions"])):
            if kind == cv.SCRIPT_ACTION_CALL_SERVICE:
                calls += await self._async_judge(caller, step)
            elif kind in CONTROL_FLOW:
                await reading.async_resolve(_conditions_in(kind, step))
            else:
                raise invalid(
                    Phrase(
                        "a step of the kind {kind} is not allowed; use `action:` with a target",
                        kind=kind,
                    )
                )
            await asyncio.sleep(0)
        await reading.async_check_templates(config)
        for trigger in config["triggers"]:
            if sets_itself_off(self._hass, trigger, reading.watched_by(trigger), calls):
                raise RefusedError("triggers_itself", trigger=trigger["trigger"])
        try:
            await async_validate_config_item(self._hass, "proposal", _copy(config))
        except (probatio.Invalid, HomeAssistantError) as err:
            raise invalid(
                Phrase("Home Assistant does not accept it", brief(err))
            ) from err
        wiring = Wiring(self._hass)
        verdicts = [wiring.follow(self._with_script(call)) for call in calls]
        return Reviewed(
            _copy(config),
            calls,
            opens=sorted({i for verdict in verdicts for i in verdict.opens}),
            unchecked=sorted({i for verdict in verdicts for i in verdict.unchecked}),
            reads_hidden=reading.has_hidden,
        )

    def _with_script(self, call: Call) -> Call:
        """Give a script that is called by its own name itself as the target."""
        script = entity_run_by(self._hass, call.action)
        return replace(call, entity_ids=[script]) if script else call

    async def _async_judge(self, caller: Caller, step: Config) -> list[Call]:
        """Put a step through the guard, and rewrite it as the calls that were judged."""
        data = step.get("data") or {}
        if not isinstance(data, dict) or not isinstance(step["action"], str):
            raise invalid(
                Phrase("action must be a name, and data must be `key: value` lines")
            )
        if any(
            map(
                is_template,
                leaves(
                    [
                        v
                        for k, v in data.items()
                        if "entit" in k or k in TARGET_KEYS or is_template(k)
                    ]
                ),
            )
        ):
            raise RefusedError("template_not_allowed")
        fields = [key for key in data if key.endswith("_entity_id")]
        if self._takes_entity_as_field(step["action"]):
            _move_target(step, data)
            fields += data.keys() & {"entity_id"}
        for key in fields:
            found = [
                await self._entities.async_find_one(
                    caller, said, hidden=caller.is_admin
                )
                for value in as_list(data[key])
                for said in split_ids(str(value))
            ]
            data[key] = (
                [state.entity_id for state in found]
                if len(found) != 1
                else found[0].entity_id
            )
        beside = {key: step[key] for key in TARGET_KEYS if key in step}
        plan = await self._guard.async_plan(
            caller, step["action"], step.get("target"), data | beside, in_proposal=True
        )
        rest = {key: value for key, value in step.items() if key not in _CALL_KEYS}
        written = [_as_step(call) for call in plan.calls]
        step.clear()
        step |= (written[0] if len(written) == 1 else {"sequence": written}) | rest
        return plan.calls

    def _takes_entity_as_field(self, action: str) -> bool:
        """Tell whether an action, like `tts.cloud_say`, has an `entity_id` but no target."""
        domain, _, name = action.strip().lower().partition(".")
        service = self._hass.services.async_services_for_domain(domain).get(name)
        schema: Any = service and service.schema
        fields = getattr(schema, "schema", None)
        return (
            domain != "homeassistant"
            and isinstance(fields, dict)
            and "entity_id" in fields
            and not cv.is_entity_service_schema(schema)
        )


def _move_target(step: Config, data: Config) -> None:
    """Put a step's entities among its data, as Home Assistant does when it runs it."""
    target = step.get("target")
    if isinstance(target, dict) and target.keys() == {"entity_id"}:
        data |= step.pop("target")
    elif isinstance(target, str | list):
        data["entity_id"] = step.pop("target")
    if "entity_id" in step:
        data["entity_id"] = step.pop("entity_id")


def _as_step(call: Call) -> Config:
    ids = call.entity_ids
    step = {
        "action": call.action,
        "target": ids and {"entity_id": ids if len(ids) > 1 else ids[0]},
        "data": call.data,
    }
    return {key: value for key, value in step.items() if value}


def _conditions_in(kind: str, step: Config) -> list[Any]:
    if kind == cv.SCRIPT_ACTION_CHECK_CONDITION:
        return [step]
    branches = (*as_list(step.get("choose")), *as_list(step.get("repeat")))
    return [
        step.get("if"),
        *(
            branch.get(key)
            for branch in branches
            for key in ("conditions", "while", "until")
        ),
    ]


def _copy(config: Config) -> Config:
    """Copy with no object shared, which YAML would write as an alias."""
    copy: Config = json.loads(json.dumps(config))
    return copy
