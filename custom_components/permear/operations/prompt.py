"""Puts together what a conversation agent is told for one caller."""

from ..household import Caller
from ..memory.profile import ProfileFile
from ..recall import prompt
from ..recall.ranking import Query
from ..runtime import Runtime


def query_for(runtime: Runtime, caller: Caller, text: str) -> Query:
    """Put what was said in its setting: who said it, where and in which language."""
    first_name = (caller.user.name or "").partition(" ")[0] if caller.user else None
    names = tuple(filter(None, (first_name, runtime.household.room_of(caller))))
    return Query(text, caller.reader, caller.user_id, names, caller.language)


async def async_build_prompt(runtime: Runtime, caller: Caller, utterance: str) -> str:
    """Return the prompt, with the parts that change least at the start."""
    profile = runtime.folder.profile
    users = profile[ProfileFile.USERS]
    accounts = await runtime.household.async_user_ids()
    speaker = caller.user or await runtime.household.async_only_resident()
    name = speaker.name if speaker else None
    own_profile = [users.get(speaker.id)] if speaker else []
    selection = await runtime.hass.async_add_executor_job(
        runtime.recall.for_prompt, query_for(runtime, caller, utterance)
    )
    parts = [
        prompt.MEMORY_GUIDANCE,
        prompt.describe_soul(profile[ProfileFile.SOUL]),
        prompt.describe_profiles(
            prompt.HOUSEHOLD,
            (users[key] for key in users if key not in accounts and key[:1] != "_"),
        ),
        prompt.describe_speaker(name, private=caller.is_private),
        prompt.describe_profiles(name or "the speaker", own_profile),
        prompt.describe_memories(selection),
    ]
    return "\n".join(filter(None, parts))
