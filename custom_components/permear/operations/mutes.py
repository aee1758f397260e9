"""Muting alerts, undoing that, and listing what is muted."""

from dataclasses import replace

from probatio import All, Length, Optional, Schema

from ..const import ToolGroup
from ..errors import RefusedError
from ..monitoring.mutes import Mute, MuteChange
from ..monitoring.owners import GUESTS, Actor
from ..util.text import shorten
from ..util.times import local_time
from ..util.translations import Words
from .base import Operation, Request, Response
from .fields import FLAG, LINE, unlisted


async def _mute(
    request: Request,
    *,
    until: str | None = None,
    enabled: bool = True,
    everyone: bool = False,
    undo: bool = False,
    **subject: str,
) -> Response:
    caretaker = request.runtime.caretaker
    actor = await caretaker.actors.async_caller(request.caller)
    visible = await _async_visible(request, actor)
    mute_id = subject.get("alert", "").lower()
    if undo:
        return await _async_undo(request, actor, mute_id)
    mute = next((m for m in visible if m.id == mute_id), None)
    if not enabled:
        return await _async_unmute(request, actor, mute, subject)
    if mute and not mute.is_open_to(actor):
        raise RefusedError("mute_not_yours")
    mute = mute or await _async_draft(request, actor, **subject)
    draft = replace(
        mute,
        for_everyone=everyone or (mute.for_everyone and actor.is_admin),
        until=request.runtime.clock.end(until) if until else None,
    )
    earlier = caretaker.mutes.current()
    made = await caretaker.mutes.async_add(draft, actor)
    replaced = [old for old in earlier if old.id == made.id]
    # Giving the household's mute another end changes it, whoever made it.
    if mute.id not in ("", made.id) and mute.for_everyone and made.for_everyone:
        await _async_lift(request, actor, [mute])
        replaced.append(mute)
    caretaker.mutes.last.note(actor, made.id, MuteChange(replaced, made))
    (item,) = await _async_items(request, actor, [made])
    note = _note(request, made, draft)
    return item | {"enabled": True} | ({"note": note} if note else {})


async def _async_undo(request: Request, actor: Actor, mute_id: str) -> Response:
    undone = await request.runtime.caretaker.mutes.async_undo(mute_id, actor)
    await _async_tell_owners(request, actor, undone.lifted, "mute_restored_by")
    item, *_ = await _async_items(
        request, actor, [*undone.lifted, *filter(None, [undone.made])]
    )
    return item | {"enabled": bool(undone.lifted)}


def _note(request: Request, made: Mute, draft: Mute) -> str | None:
    """Say where a mute does less than was asked for."""
    if made.until != draft.until:
        return "A critical alert is muted for a day at most."
    if any(
        request.runtime.caretaker.roles.is_safety_sensor(
            request.runtime.hass.states.get(t)
        )
        for t in made.things
    ):
        return (
            "Its critical alerts are still sent, unless an admin mutes one by its id."
        )
    return None


async def _async_draft(
    request: Request,
    actor: Actor,
    *,
    alert: str | None = None,
    target: str | None = None,
    topic: str | None = None,
) -> Mute:
    runtime, caller = request.runtime, request.caller
    feedback, entities = runtime.caretaker.feedback, runtime.entities
    if alert or not (target or topic):
        return feedback.exact_mute([feedback.meant(alert, actor)])
    if not target:
        return Mute(text=topic or "", topic=topic)
    # An alert may name an entity that is not exposed, such as a battery.
    if named := feedback.named(target, is_admin=caller.is_admin):
        return Mute(text=named.name, things=named.things)
    things = await entities.async_find(caller, target, hidden=caller.is_admin)
    names = [entities.name(thing) for thing in things]
    return Mute(text=runtime.translations().names(names), things=things)


async def _async_unmute(
    request: Request, actor: Actor, mute: Mute | None, subject: dict[str, str]
) -> Response:
    found = [mute] if mute else await _async_meant(request, actor, subject)
    lifted = [m for m in found if _may_lift(actor, m)]
    if not lifted:
        raise RefusedError("mute_not_yours")
    await _async_lift(request, actor, lifted)
    request.runtime.caretaker.mutes.last.note(actor, lifted[0].id, MuteChange(lifted))
    (item,) = await _async_items(request, actor, lifted[:1])
    response = item | {"enabled": False}
    if len(lifted) < len(found):
        response["note"] = "It is still muted for everyone. An admin can undo that."
    return response


def _may_lift(actor: Actor, mute: Mute) -> bool:
    # What guests muted is anybody's to undo, since anybody can speak as a guest.
    return actor.is_admin or mute.owner in (actor.key, GUESTS)


async def _async_meant(
    request: Request, actor: Actor, subject: dict[str, str]
) -> list[Mute]:
    """Return the mutes that "tell me about this again" means: the actor's own first."""
    feedback = request.runtime.caretaker.feedback
    asked = (
        await _async_draft(request, actor, **subject)
        if subject
        else feedback.exact_mute(feedback.last_sent(actor))
    )
    known = [m for m in await _async_visible(request, actor) if m.is_open_to(actor)]
    found = [m for m in known if m.subject == asked.subject or _overlap(m, asked)]
    if not found:
        listed = ", ".join(f"{m.id} ({m.text})" for m in known)
        raise RefusedError("mute_unknown", mutes=shorten(listed, 400) or "-")
    return [m for m in found if m.holds_for(actor) or m.owner == GUESTS] or found


def _overlap(mute: Mute, asked: Mute) -> bool:
    things = {*mute.things, *(key.partition(" ")[2] for key in mute.alerts)}
    return not (
        things.isdisjoint(asked.things) and set(mute.alerts).isdisjoint(asked.alerts)
    )


async def _async_lift(request: Request, actor: Actor, mutes: list[Mute]) -> None:
    await request.runtime.caretaker.mutes.async_lift(mutes)
    await _async_tell_owners(request, actor, mutes, "mute_lifted_by")


async def _async_tell_owners(
    request: Request, actor: Actor, mutes: list[Mute], notice: str
) -> None:
    for mute in mutes:

        def say(words: Words, what: str = mute.text) -> str:
            return words(notice, name=actor.name(words), what=what)

        await request.runtime.caretaker.actors.async_tell(
            [mute.owner],
            actor,
            say,
            private=mute.is_private or _is_for_admins(request, mute),
        )


def _is_for_admins(request: Request, mute: Mute) -> bool:
    """Tell whether a mute names something that only admins know of."""
    return mute.by_admin and (
        any(problem.is_for_admins for problem in mute.problems)
        or not all(map(request.runtime.entities.is_shared, mute.things))
    )


async def _async_visible(request: Request, actor: Actor) -> list[Mute]:
    """Return the mutes that someone may know of. Of a private one, only that it binds them."""
    # The mute of somebody who has left holds for nobody.
    here = {GUESTS, *(m.key for m in await request.runtime.household.async_members())}
    return [
        mute
        for mute in request.runtime.caretaker.mutes.current()
        if (mute.for_everyone or (mute.owner in here and mute.is_open_to(actor)))
        and (actor.is_admin or not _is_for_admins(request, mute))
    ]


async def _async_items(
    request: Request, actor: Actor, mutes: list[Mute]
) -> list[Response]:
    words = request.runtime.translations(request.caller.language)
    names: dict[str | None, str] = {
        member.key: member.name
        for member in await request.runtime.household.async_members()
    }
    names[GUESTS] = words("mute_for_shared")
    return [
        {
            "id": mute.id,
            "text": mute.text if mute.is_open_to(actor) else words("mute_private"),
            "until": local_time(mute.until) if mute.until else None,
            "for": words("mute_for_everyone")
            if mute.for_everyone
            else names.get(mute.owner),
        }
        | ({} if _may_lift(actor, mute) else {"needs_admin": True})
        for mute in mutes
    ]


async def async_list(request: Request) -> list[Response]:
    """Return the mutes that the caller may know of."""
    actor = await request.runtime.caretaker.actors.async_caller(request.caller)
    return await _async_items(request, actor, await _async_visible(request, actor))


MUTE = Operation(
    name="alert_mute",
    description="Stop an unwanted alert.",
    schema=Schema(
        {
            Optional("alert"): LINE,
            Optional("target"): LINE,
            Optional("topic"): unlisted(All(LINE, Length(max=200))),
            Optional("until"): LINE,
            Optional("enabled"): FLAG,
            Optional("everyone"): FLAG,
            Optional("undo"): FLAG,
        }
    ),
    handler=_mute,
    not_offered=("undo",),
    for_admins=("everyone",),
    example={"topic": "humidity", "until": "3 days"},
    groups=(ToolGroup.MONITORING,),
)
