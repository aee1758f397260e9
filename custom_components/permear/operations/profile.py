"""The soul, the profiles and the insights, as the panel shows and edits them."""

from typing import Any

from probatio import Optional, Required, Schema

from ..errors import RefusedError
from ..profile.files import ProfileFile
from ..storage.keys import shown_fields
from ..util import yaml_input
from ..util.times import local_time
from .base import READS, Operation, Request, Response
from .fields import LINE, one_of

_EDITABLE = (ProfileFile.SOUL, ProfileFile.USERS, ProfileFile.INSIGHTS)


async def _learning(request: Request) -> Response:
    runtime, caller = request.runtime, request.caller
    profile, words = runtime.folder.profile, runtime.translations(caller.language)
    users, names = (
        profile[ProfileFile.USERS],
        await runtime.household.async_profile_names(),
    )
    own = await _async_own_keys(request)
    shared = runtime.household.shared_profiles(users)
    keys = dict.fromkeys(
        [*filter(None, [caller.user_id]), *(key for key in users if key[:1] != "_")]
    )
    return {
        "is_admin": caller.is_admin,
        "soul": _fields(profile[ProfileFile.SOUL]),
        "insights": _fields(profile[ProfileFile.INSIGHTS]),
        "guidelines": _fields(profile[ProfileFile.GUIDELINES]),
        "users": [
            {
                "key": key,
                "name": names.get(key),
                "fields": _fields(users.get(key, {})),
                "editable": caller.is_admin or key in own,
            }
            for key in keys
            if caller.is_admin or key in own or key in shared
        ],
        "compiles": [
            {
                "time": local_time(compiled.time),
                "changes": [
                    {"file": c.file, "text": c.describe(words), "evidence": c.evidence}
                    for c in compiled.changes
                ],
                "versions": {
                    c.file: compiled.versions[c.file]
                    for c in compiled.changes
                    if c.file in compiled.versions
                },
            }
            for compiled in sorted(
                runtime.cycles.compile.records.all(),
                key=lambda compiled: compiled.time,
                reverse=True,
            )
        ],
    }


def _fields(holder: Any) -> dict[str, Any]:
    return {k: v for k, v in shown_fields(holder).items() if k != "last_compilation"}


async def _async_own_keys(request: Request) -> set[str]:
    member = await request.runtime.household.async_member(request.caller.user_id)
    return set(filter(None, (member.key, member.profile))) if member else set()


async def _edit(
    request: Request,
    *,
    file: str,
    after: Any,
    before: Any = None,
    key: str | None = None,
) -> Response:
    """Change some fields, unless one of them has changed since it was shown."""
    old, new = yaml_input.load(before or {}), yaml_input.load(after)
    if not (
        request.caller.is_admin
        or (file == ProfileFile.USERS and key in await _async_own_keys(request))
    ):
        raise RefusedError("admin_only", operation=f"profile_edit ({file})")

    def change(value: dict[str, Any]) -> None:
        holder = value.setdefault(key, {}) if key else value
        if not isinstance(holder, dict) or any(
            (holder.get(name) or None) != (old.get(name) or None) for name in new
        ):
            raise RefusedError("edit_collision")
        holder |= new

    await request.runtime.folder.async_update(ProfileFile(file), change, keep=True)
    return {"file": file}


OPERATIONS = (
    Operation(
        name="learning",
        description="The profile, and what compiles changed.",
        schema=Schema({}),
        handler=_learning,
        annotations=READS,
        is_action=False,
    ),
    Operation(
        name="profile_edit",
        description="Change fields of the soul, a profile or the insights.",
        schema=Schema(
            {
                Required("file"): one_of(_EDITABLE),
                Optional("key"): LINE,
                Optional("before"): dict,
                Required("after"): dict,
            }
        ),
        handler=_edit,
        is_action=False,
    ),
)
