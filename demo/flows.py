"""Fill in Home Assistant's set-up forms, as the frontend does.

Each function takes one answer a form. Forms past the last answer are submitted empty.
A field is named by its key alone, whichever section it is in.
"""

from itertools import chain, repeat
from typing import Any

from .client import ApiError, Client
from .waiting import wait_for

type Form = dict[str, Any]

_BASE = "/api/config/config_entries"
_MOST_EMPTY_FORMS = 10


async def add_entry(api: Client, domain: str, *forms: Form) -> str:
    """Set up an integration and return its entry id once it has loaded."""
    result = await _run(api, "flow", {"handler": domain}, forms)
    entry_id: str = result["result"]["entry_id"]
    await wait_until_loaded(api, entry_id)
    return entry_id


async def set_options(api: Client, entry_id: str, *forms: Form) -> None:
    """Go through an entry's options flow."""
    await _run(api, "options/flow", {"handler": entry_id}, forms)
    await wait_until_loaded(api, entry_id)


async def add_subentry(api: Client, entry_id: str, kind: str, *forms: Form) -> str:
    """Add a subentry and return its id."""
    before = await subentry_ids(api, entry_id)
    await _run(api, "subentries/flow", {"handler": [entry_id, kind]}, forms)
    await wait_until_loaded(api, entry_id)
    (added,) = await subentry_ids(api, entry_id) - before
    return added


async def subentry_ids(api: Client, entry_id: str) -> set[str]:
    """Return the ids of an entry's subentries."""
    subentries = await api.ws("config_entries/subentries/list", entry_id=entry_id)
    return {subentry["subentry_id"] for subentry in subentries}


async def wait_until_loaded(api: Client, entry_id: str) -> None:
    """Wait out the reload that a finished flow leaves running."""

    async def loaded() -> bool:
        entry = await _entry(api, entry_id)
        if entry["state"] in ("setup_error", "migration_error", "failed_unload"):
            raise ApiError(f"{entry['domain']}: {entry['state']}, {entry['reason']}")
        return bool(entry["state"] == "loaded")

    await wait_for(loaded, f"entry {entry_id} to load")


def fill_in(fields: list[Form], answers: Form) -> Form:
    """Put answers into their sections, beside what those show. None empties a field."""
    filled = dict(answers)
    for section in (field for field in fields if field.get("type") == "expandable"):
        shown = {
            field["name"]: field.get("description", {}).get("suggested_value")
            for field in section["schema"]
        }
        if given := {key: filled.pop(key) for key in shown if key in filled}:
            filled[section["name"]] = {
                key: value
                for key, value in (shown | given).items()
                if value is not None
            }
    return filled


async def _entry(api: Client, entry_id: str) -> Any:
    found = await api.ws("config_entries/get_single", entry_id=entry_id)
    return found["config_entry"]


async def _run(api: Client, path: str, start: Form, forms: tuple[Form, ...]) -> Any:
    step = await api.post(f"{_BASE}/{path}", start)
    for form in chain(forms, repeat({}, _MOST_EMPTY_FORMS)):
        if step["type"] not in ("form", "menu") or step.get("errors"):
            break
        filled = fill_in(step.get("data_schema") or [], form)
        step = await api.post(f"{_BASE}/{path}/{step['flow_id']}", filled)
    if step["type"] == "create_entry":
        return step
    problem = step.get("errors") or step.get("reason") or step.get("step_id")
    raise ApiError(f"Setting up {start['handler']} stopped at: {problem}")
