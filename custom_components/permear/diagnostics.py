"""Counts and settings for a bug report. Nothing that anyone said or saved."""

from collections import Counter
from typing import Any

from homeassistant.components.diagnostics import async_redact_data
from homeassistant.core import HomeAssistant

from .const import (
    CONF_MODEL_FOLDER,
    CONF_NOTIFY_TARGETS,
    CONF_SHARED_ACCOUNTS,
    CONF_TELEGRAM_CHATS,
)
from .journal.entries import Event, Turn
from .runtime.parts import PermearConfigEntry

_PERSONAL = (
    CONF_MODEL_FOLDER,
    CONF_NOTIFY_TARGETS,
    CONF_SHARED_ACCOUNTS,
    CONF_TELEGRAM_CHATS,
)


async def async_get_config_entry_diagnostics(
    hass: HomeAssistant, entry: PermearConfigEntry
) -> dict[str, Any]:
    """Return how PERMEAR is set up, and how much it holds."""
    runtime = entry.runtime_data
    catalog, caretaker = runtime.folder.store.catalog, runtime.caretaker
    deliveries = (
        delivery
        for message in runtime.outbox.messages.all()
        for delivery in message.deliveries
    )
    return {
        "options": async_redact_data(entry.options, _PERSONAL),
        "members": len(entry.subentries),
        "memories": {
            "all": len(catalog),
            "shared": catalog.shared_count,
            "broken": len(catalog.broken),
        },
        "broken_profile_files": list(runtime.folder.profile.broken),
        "search": {
            "mode": runtime.indexer.mode,
            "step": runtime.indexer.step,
            "progress": runtime.indexer.percent,
        },
        "tasks": Counter(str(task.status) for task in runtime.tasks.records.all()),
        "approvals": Counter(
            approval.kind for approval in runtime.approvals.waiting.all()
        ),
        "automations": len(runtime.automations.own()),
        "monitored": len(caretaker.monitors.watched()),
        "alerts": Counter(
            f"{alert.problem} {alert.outcome}"
            for alert in caretaker.alerts.records.all()
        ),
        "mutes": len(caretaker.mutes.current()),
        "errors": {
            errors.source: len(errors.times)
            for errors in caretaker.health.errors.recent()
        },
        "deliveries": Counter(
            f"{d.routes[0].partition(':')[0]} {d.state}" for d in deliveries
        ),
        "journal": {
            str(day): [
                len(runtime.journal.all_entries(kind, day)) for kind in (Event, Turn)
            ]
            for day in runtime.journal.days()
        },
        "model": {
            "calls_today": runtime.gateway.usage.calls,
            "failures": runtime.gateway.usage.failures,
        },
        "cycles": {
            progress.id: progress.slot for progress in runtime.cycles.progress.all()
        },
    }
