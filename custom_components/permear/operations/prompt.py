"""Puts together what a conversation agent is told for one caller."""

from ..const import ToolGroup
from ..memory.seen import Seen
from ..people.callers import Caller
from ..profile.files import ProfileFile
from ..recall import prompt
from ..recall.ranking import Query
from ..recall.selection import is_short
from ..runtime.parts import Runtime

_MOST_TOPICS = 20


def query_for(runtime: Runtime, caller: Caller, text: str) -> Query:
    """Put what was said in its setting: who said it, where and in which language."""
    first_name = (caller.user.name or "").partition(" ")[0] if caller.user else None
    names = tuple(filter(None, (first_name, runtime.household.room_of(caller))))
    return Query(text, caller.reader, caller.user_id, names, caller.language)


async def async_build_prompt(
    runtime: Runtime, caller: Caller, utterance: str, seen: Seen
) -> str:
    """Return the prompt, with the parts that change least at the start."""
    profile = runtime.folder.profile
    users = profile[ProfileFile.USERS]
    speaker = await runtime.household.async_speaker(caller)
    name = speaker.name if speaker else None
    own = [users.get(speaker.key), users.get(speaker.profile or "")] if speaker else []
    actor = await runtime.caretaker.owners.async_caller(caller)
    own.append({"restrictions": runtime.caretaker.mutes.topics(actor)[-_MOST_TOPICS:]})
    parts = [
        *(prompt.GUIDANCE[group] for group in runtime.tool_groups),
        prompt.describe_soul(profile[ProfileFile.SOUL]),
        prompt.describe_profiles(
            prompt.HOUSEHOLD,
            (users[key] for key in runtime.household.shared_profiles(users)),
        ),
        prompt.describe_insights(profile[ProfileFile.INSIGHTS]),
        prompt.describe_speaker(name, private=caller.is_private),
        prompt.describe_profiles(name or prompt.HOUSEHOLD, own),
    ]
    if ToolGroup.MEMORY in runtime.tool_groups:
        selection = await runtime.hass.async_add_executor_job(
            runtime.recall.for_prompt, query_for(runtime, caller, utterance)
        )
        for memory in selection.memories:
            seen.add(memory, in_full=is_short(memory))
        parts.append(prompt.describe_memories(selection))
    parts.append(prompt.describe_turns(runtime.conversations.just_expired(caller)))
    return "\n".join(filter(None, parts))
