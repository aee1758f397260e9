"""How each kind of record was stored before, and how it becomes the next version.

A migration works on plain JSON and names its values itself, so that it never changes.
"""

from collections.abc import Callable, Mapping
from typing import Any

type Data = dict[str, Any]


def _alert_with_listeners(alert: Data) -> Data:
    """In version 1, an alert went to all or to nobody."""
    return alert | {"told": {"guests": alert["time"]} if alert.get("message") else {}}


def _mute_with_owner(mute: Data) -> Data:
    """In version 1, every mute held for the whole household."""
    profile, nobody = mute["profile"], None if mute["by_admin"] else "guests"
    return mute | {
        "owner": nobody if profile == "household" else profile,
        "for_everyone": True,
        "noted_in": profile,
    }


def _message_with_fallbacks(message: Data) -> Data:
    """In version 1, a delivery had one route, and no message had an urgency."""
    deliveries = [
        d
        | {
            "routes": [d["route"]],
            "rounds": d["tries"],
            "sent_by": d["route"] if d["state"] == "sent" else None,
            "errors": {d["route"]: d["error"]} if d["error"] else {},
        }
        for d in message["deliveries"]
    ]
    return message | {
        "urgency": "asked",
        "deliveries": deliveries,
        # What was in the sidebar went with the restart, and is not to come back now.
        "dismissed": any(d["sent_by"] for d in deliveries),
    }


def _task_with_trigger_and_steps(task: Data) -> Data:
    """In version 1, a task was one flat record of fields that could be empty."""
    trigger: Data = {"kind": "now"}
    if task["due"]:
        trigger = {
            "kind": "at",
            "due": task["due"],
            "delay_seconds": task["delay_seconds"],
        }
    elif task["watch"]:
        trigger = {"kind": "change", "entity_id": task["watch"]}
        trigger |= {key: task[key] for key in ("condition", "expires", "held_since")}
    steps: list[Data] = []
    if task["plan"]:
        report_to = None if task["message"] else task["recipient"]
        steps.append({"kind": "act", "plan": task["plan"], "report_to": report_to})
    if task["message"]:
        steps.append({"kind": "tell"} | {k: task[k] for k in ("message", "recipient")})
    status, finished = task["status"], task["finished"]
    started = task["due"] or task["created"]
    return {key: task[key] for key in ("id", "asker", "created")} | {
        "trigger": trigger,
        "steps": steps,
        "needs_approval": status == "awaiting_approval",
        "run": {"started": started, "due": task["due"]}
        if status == "running"
        else None,
        "end": finished
        and {"status": status, "time": finished, "text": task["outcome"]},
    }


MIGRATIONS: Mapping[str, tuple[Callable[[Data], Data], ...]] = {
    "alerts": (_alert_with_listeners,),
    "messages": (_message_with_fallbacks,),
    "mutes": (_mute_with_owner,),
    "tasks": (_task_with_trigger_and_steps,),
}
"""By the records' folder. The first version is 1, and each migration adds one."""


def current_version(name: str) -> int:
    """Return the version in which a kind of record is written."""
    return len(MIGRATIONS.get(name, ())) + 1
