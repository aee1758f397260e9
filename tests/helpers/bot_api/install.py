"""Set up the real `telegram_bot` for a bot, through the forms that a user fills in."""

import asyncio
from contextlib import asynccontextmanager
from functools import partial
import time

from demo import flows
from demo.waiting import wait_for

_DOMAIN = "telegram_bot"
_CHAT = "allowed_chat_ids"


async def install_in_home(api, bot, *chats):
    """Install in a real process. Returns each allowed chat's notify entity id."""
    bot.join(*chats)
    bot.entry_id = await flows.add_entry(api, _DOMAIN, _form(bot))
    entities = {}

    async def entity_of(subentry_id):
        states = {s["entity_id"]: s["state"] for s in await api.get("/api/states")}
        found = {
            entity["config_subentry_id"]: entity["entity_id"]
            for entity in await api.ws("config/entity_registry/list")
            if entity["config_entry_id"] == bot.entry_id
            and entity["config_subentry_id"]
        }
        is_ready = all(states.get(entity) == "unknown" for entity in found.values())
        return is_ready and found.get(subentry_id)

    for chat in chats:
        added = await flows.add_subentry(api, bot.entry_id, _CHAT, {"chat_id": chat.id})
        # Each new chat reloads the entities, and two reloads must not overlap.
        entities[chat] = await wait_for(
            partial(entity_of, added), f"{chat.name}'s notify entity"
        )
    return entities


@asynccontextmanager
async def install_in_hass(hass, bot, *chats):
    """Install on the `hass` fixture, and stop polling on the way out.

    Yields each allowed chat's notify entity id. It needs the `socket_enabled` fixture.
    """
    # Imported late, so that tests on a real process do not load Home Assistant twice.
    from homeassistant.helpers import entity_registry as er  # noqa: PLC0415

    entries = hass.config_entries
    bot.join(*chats)
    bot.entry_id = (await _fill_in(hass, entries.flow, _DOMAIN, _form(bot))).entry_id
    try:
        for chat in chats:
            handler = (bot.entry_id, _CHAT)
            await _fill_in(hass, entries.subentries, handler, {"chat_id": chat.id})
        subentries = entries.async_get_entry(bot.entry_id).subentries
        found = {
            subentries[entity.config_subentry_id].data["chat_id"]: entity.entity_id
            for entity in er.async_entries_for_config_entry(
                er.async_get(hass), bot.entry_id
            )
            if entity.config_subentry_id
        }
        yield {chat: found[chat.id] for chat in chats}
    finally:
        # A moved clock times the poll out. Stopped just then, the library leaves that error unread.
        await asyncio.to_thread(time.sleep, 0.05)
        if entries.async_get_entry(bot.entry_id):
            await entries.async_unload(bot.entry_id)
        await hass.async_block_till_done()


def _form(bot):
    return {
        "platform": "polling",
        "api_key": bot.token,
        "additional_settings": {"api_endpoint": bot.url},
    }


async def _fill_in(hass, manager, handler, form):
    step = await manager.async_init(handler, context={"source": "user"})
    step = await manager.async_configure(step["flow_id"], form)
    assert step["type"] == "create_entry", step
    await hass.async_block_till_done()
    return step.get("result")
