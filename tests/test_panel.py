"""What the panel may do is decided on the server."""

import json

from homeassistant.config_entries import ConfigEntryDisabler
from homeassistant.setup import async_setup_component
import pytest
from pytest_homeassistant_custom_component.components.diagnostics import (
    get_diagnostics_for_config_entry,
)

from custom_components.permear.backup import async_pre_backup


@pytest.fixture
async def panels(home, connect):
    """Ann's and Bob's. Each returns a result, or the key of the error."""

    async def panel_of(user):
        send = await connect(user)

        async def call(operation, /, **fields):
            reply = await send("permear/call", operation=operation, fields=fields)
            return reply["result"] if reply["success"] else reply["error"]["code"]

        return call

    return await panel_of(home.ann), await panel_of(home.bob)


async def test_pages_and_filters(bare_home, connect):
    bare_home.write_all(f"Fact number {number}" for number in range(60))
    await bare_home.start()
    await bare_home.call(
        "memory_save", name="dog", content="The dog is Spot", pinned=True
    )
    await bare_home.call("memory_delete", name="m7")
    send = await connect(bare_home.bob)

    async def names(**fields):
        page = (await send("permear/call", operation="memory_list", fields=fields))[
            "result"
        ]
        return [item["name"] for item in page["items"]]

    pages = [await names(offset=offset) for offset in (0, 25, 50)]
    assert (pages[0][0], len({name for page in pages for name in page})) == ("dog", 60)
    assert [
        await names(kind="pinned"),
        await names(kind="deleted"),
        await names(query="spot"),
    ] == [["dog"], ["m7"], ["dog"]]


async def test_an_admin_sees_nothing_private_of_others(home, panels, caplog):
    ann, bob = panels
    await bob("memory_edit", name="marker", content="The marker", private=True)
    await bob("memory_delete", name="marker")
    await bob("memory_edit", name="marker", content="The marker again", private=True)
    await bob("task_schedule", delay_seconds=60, message="Another marker")
    await home.say("A spoken marker", user=home.bob)
    assert await bob("memory_read", name="marker2") == "memory_unknown"
    seen = [
        *[
            await ann("memory_list", **fields)
            for fields in (
                {},
                {"kind": "private"},
                {"kind": "deleted"},
                {"query": "marker"},
            )
        ],
        *[
            await ann(view)
            for view in ("overview", "journal_day", "learning", "approval_list")
        ],
        await ann("status", topic="tasks"),
        await ann("prompt_preview", text="marker"),
    ]
    assert "marker" not in json.dumps(seen)
    assert await ann("memory_open", name="marker", private=True) == "memory_unknown"
    assert "A spoken marker" in json.dumps(await bob("journal_day"))
    assert not [
        record
        for record in caplog.records
        if record.levelno > 10 and "marker" in record.getMessage()
    ]


async def test_what_needs_an_admin(home, panels):
    ann, bob = panels
    await ann("memory_edit", name="dog", content="The dog is Spot")
    opened = await bob("memory_open", name="dog")
    await bob(
        "memory_edit",
        name="dog",
        content="The dog is Spot",
        pinned=True,
        revision=opened["revision"],
    )
    opened = await bob("memory_open", name="dog")
    hide = {
        "name": "dog",
        "content": "Mine",
        "revision": opened["revision"],
        "private": True,
    }
    assert (
        await bob("memory_erase", name="dog")
        == await bob("memory_edit", **hide)
        == "erase_not_allowed"
    )
    for file, key in (("soul.json", None), ("users.json", home.ann.id)):
        assert (
            await bob("profile_edit", file=file, key=key, after={"tone": "rude"})
            == "admin_only"
        )
    assert (
        await ann("profile_edit", file="guidelines.json", after={"a": "b"})
        == "invalid_argument"
    )
    await bob(
        "profile_edit",
        file="users.json",
        key=home.bob.id,
        after={"interests": ["chess"]},
    )
    assert "chess" in await home.prompt(user=home.bob)

    await ann("memory_edit", **hide)
    assert (
        await home.found("Mine", home.ann),
        await bob("memory_open", name="dog"),
    ) == (["dog"], "memory_unknown")


async def test_a_collision_loses_neither_edit(home, panels):
    ann, _ = panels
    await ann("memory_edit", name="dog", content="The dog is Spot")
    opened = await ann("memory_open", name="dog")
    home.write("dog.md", "The dog is Rex")
    assert (
        await ann(
            "memory_edit", name="dog", content="Fido", revision=opened["revision"]
        )
        == "edit_collision"
    )
    assert await ann("memory_edit", name="Dog", content="Fido") == "name_taken"
    assert (home.folder / "dog.md").read_text() == "The dog is Rex"

    home.write("soul.json", '{"tone": "by hand", "name": "Jeeves"}')
    assert (
        await ann(
            "profile_edit",
            file="soul.json",
            before={"tone": "old"},
            after={"tone": "dry"},
        )
        == "edit_collision"
    )
    await ann(
        "profile_edit",
        file="soul.json",
        before={"name": "Jeeves"},
        after={"name": "Alfred"},
    )
    assert home.read("soul.json") == {"tone": "by hand", "name": "Alfred"}


async def test_the_panel_comes_and_goes_with_the_entry(home):
    assert home.hass.data["frontend_panels"]["permear"].require_admin is False
    entries, entry_id = home.hass.config_entries, home.entry.entry_id
    await entries.async_set_disabled_by(entry_id, ConfigEntryDisabler.USER)
    assert "permear" not in home.hass.data["frontend_panels"]
    await entries.async_set_disabled_by(entry_id, None)
    assert "permear" in home.hass.data["frontend_panels"]
    await entries.async_remove(entry_id)
    assert "permear" not in home.hass.data["frontend_panels"]


async def test_diagnostics_hold_no_text(home, hass_client):
    assert await async_setup_component(home.hass, "diagnostics", {})
    await home.restart(telegram_chats=["424242"])
    await home.say("Remember the marker", ("memory_save", {"content": "The marker"}))
    await home.call("task_schedule", delay_seconds=60, message="A marker")
    report = await get_diagnostics_for_config_entry(home.hass, hass_client, home.entry)
    assert (report["memories"]["all"], report["tasks"]) == (1, {"scheduled": 1})
    assert not any(text in json.dumps(report) for text in ("marker", "424242"))


async def test_a_backup_has_what_was_being_batched(home):
    await home.say("Just said")
    await async_pre_backup(home.hass)
    assert "Just said" in "".join(
        file.read_text() for file in home.folder.glob("daily/*.json")
    )
