"""A mute and a monitor are their maker's, and nobody else's."""

import json
from pathlib import Path

import pytest

from tests.helpers.home import refused

FRONT, BACK, FREEZER = "binary_sensor.front", "binary_sensor.back", "sensor.freezer"


def texts(received):
    return [sent["message"] for sent in received]


@pytest.fixture
def leave_open(home, clock):
    async def leave_open(*doors):
        for door in doors:
            await home.change(door, "off", "on")
        await clock.tick(minutes=30)

    return leave_open


@pytest.fixture
async def phones(home, anns, bobs):
    """The two phones are the household's targets."""
    await home.restart(
        notify_targets=["notify.mobile_app_ann_phone", "notify.mobile_app_bob_phone"]
    )


async def test_each_alert_has_a_button_for_each_person(
    home, phones, anns, bobs, leave_open
):
    await leave_open(FRONT, BACK)
    await home.press(home.bob, bobs[0], "Irrelevant: Front")
    await home.press(home.ann, anns[0], "Irrelevant: Back")
    await home.restart()
    await leave_open(FRONT, BACK)
    assert texts(anns[1:]) == ["Front has been open for 30 minutes."]
    assert texts(bobs[1:]) == ["Back has been open for 30 minutes."]
    mutes = (await home.call("status", topic="monitors"))["mutes"]
    assert [mute["for"] for mute in mutes] == ["Bob", "Ann"]


async def test_a_phone_gets_three_actions_at_most(home, phones, bobs):
    for name in "abcde":
        home.put(f"sensor.{name}", "3", device_class="battery")
    await home.cycle("prebriefing")
    (sent,) = bobs
    assert [action["title"] for action in sent["data"]["actions"]] == [
        "Irrelevant: a",
        "Irrelevant: b",
        "All alerts",
    ]


async def test_a_snooze_brings_it_back_only_to_whoever_snoozed(
    home, family, bobs, clock, leave_open
):
    anns = home.add_phone(home.ann)
    await home.restart(notify_targets=["notify.family", "notify.mobile_app_bob_phone"])
    await leave_open(FRONT)
    await home.press(home.bob, bobs[0], "Snooze")
    await clock.tick(step=30, hours=4)
    assert (len(family), len(bobs), anns) == (1, 2, [])


async def test_the_shared_channel_is_silent_once_all_have_muted(
    home, family, leave_open
):
    for user in (home.bob, home.ann):
        await home.call("alert_mute", user, target="Front")
        await leave_open(FRONT)
        assert len(family) == 1


async def test_a_guests_mute_covers_only_the_shared_channels(
    home, family, anns, leave_open
):
    await home.tool("alert_mute", target="Front")
    await leave_open(FRONT)
    assert (len(family), len(anns)) == (0, 1)


async def test_in_a_home_of_one_the_voice_mutes_for_that_person(home, anns, leave_open):
    await home.hass.auth.async_remove_user(home.bob)
    await home.tool("alert_mute", target="Front")
    await leave_open(FRONT)
    assert not home.told()


async def test_only_an_admin_mutes_for_everyone(home, family, bobs, leave_open):
    with refused("everyone_needs_admin"):
        await home.call("alert_mute", home.bob, target="Front", everyone=True)
    await home.call("alert_mute", home.ann, target="Front", everyone=True)
    await leave_open(FRONT)
    assert not home.told()
    with refused("mute_not_yours"):
        await home.call("alert_mute", home.bob, target="Front", enabled=False)


async def test_an_owner_hears_who_undid_their_mute(home, bobs):
    mute = await home.call("alert_mute", home.bob, target="Front")
    assert (await home.tool("alert_mute", alert=mute["id"], enabled=False)).error
    await home.call("alert_mute", home.ann, alert=mute["id"], enabled=False)
    await home.settle()
    assert texts(bobs) == ["Ann undid your mute: Front."]


@pytest.mark.parametrize("has_phone", [True, False])
async def test_an_own_condition_outlasts_mutes_and_the_model(
    home, model, family, clock, has_phone
):
    reached = home.add_phone(home.bob) if has_phone else family
    model.answers["prebriefing"] = {"alerts": []}
    await home.call("monitor_set", home.bob, target="Freezer", above=-10)
    await home.tool("alert_mute", target="Freezer")
    await home.call("alert_mute", topic="freezer")
    await home.change(FREEZER, "-5")
    await clock.tick(step=30, hours=2)
    assert len(reached) == len(home.told()) == 1
    assert len(family) == (0 if has_phone else 1)


async def test_a_guest_cannot_mute_a_condition_from_the_file(home, family, clock):
    await home.call("monitor_set", target="Freezer", above=-10)
    await home.tool("alert_mute", target="Freezer")
    await home.tool("monitor_set", target="Freezer", above=50)
    await home.change(FREEZER, "-5")
    await clock.tick(minutes=30)
    assert "above -10" in family[0]["message"]


async def test_conditions_stand_side_by_side_until_one_is_stopped_openly(home, anns):
    await home.call("monitor_set", home.ann, target="Freezer", above=-10)
    for limit in (40, 50):
        await home.call("monitor_set", home.bob, target="Freezer", above=limit)
    conditions = (await home.status("monitors"))[0]["conditions"]
    assert [(c["owner"], c["text"][-3:]) for c in conditions] == [
        ("Ann", "-10"),
        ("Bob", " 50"),
    ]
    await home.call("monitor_set", home.bob, target="Freezer", above=50, enabled=False)
    await home.settle()
    assert not anns
    await home.tool("monitor_set", target="Freezer", enabled=False)
    await home.settle()
    assert "A guest stopped this monitor: Freezer is above -10." in texts(anns)


async def test_a_guests_lax_condition_does_not_hide_an_open_door(home, leave_open):
    await home.tool("monitor_set", target="Front", to="on", for_seconds=86400)
    await leave_open(FRONT)
    assert home.told() == ["Front has been open for 30 minutes."]


async def test_the_model_is_not_told_one_persons_restriction(home, model, leave_open):
    users = {
        home.bob.id: {"restrictions": ["Doors bore me"]},
        "household": {"restrictions": ["Not the cat flap"]},
    }
    home.write("users.json", json.dumps(users))
    await home.call("alert_mute", topic="humidity")
    await leave_open(FRONT)
    (prompt,) = model.prompts("prebriefing")
    assert ["bore" in prompt, "cat flap" in prompt, "humidity" in prompt] == [
        False,
        True,
        True,
    ]


@pytest.mark.parametrize("everyone", [False, True])
async def test_a_topic_muted_in_private_stays_private(
    home, model, leave_open, everyone
):
    cy = await home.hass.auth.async_create_user("Cy", group_ids=["system-admin"])
    mute = await home.call("alert_mute", cy, topic="my pregnancy", everyone=everyone)
    assert "pregnancy" in str(await home.call("status", cy, topic="monitors"))
    await leave_open(FRONT)
    for is_gone in (False, True):
        if is_gone:
            await home.hass.auth.async_remove_user(cy)
        seen = [
            await home.call("status", home.ann, topic="alerts"),
            await home.call("status", topic="monitors"),
            await home.tool("alert_mute", topic="cats", enabled=False),
            await home.tool("alert_mute", alert=mute["id"]),
            await home.prompt(user=home.bob),
            home.hass.states.async_all("sensor"),
            home.read("users.json"),
            model.prompts(),
        ]
        assert "pregnancy" not in str(seen)


async def test_a_mutes_end_leaves_a_restriction_with_the_same_words(home, clock):
    home.write("users.json", '{"household": {"restrictions": ["Batteries"]}}')
    await home.call("alert_mute", topic="Batteries", until="1 hour")
    await clock.tick(step=30, hours=2)
    assert home.read("users.json")["household"]["restrictions"] == ["Batteries"]


async def test_mutes_of_the_first_version_hold_for_all(home, family, leave_open):
    worded = "Front left open or unlocked"
    home.write(
        "users.json", json.dumps({home.bob.id: {"restrictions": [worded, "back"]}})
    )
    folder = Path(home.hass.config.path(".storage/permear/mutes"))
    folder.mkdir(parents=True, exist_ok=True)
    for mute in (
        {"id": "m1", "text": worded, "alerts": [f"open {FRONT}"]},
        {"id": "m2", "text": "back", "topic": "back"},
    ):
        data = mute | {"profile": home.bob.id, "by_admin": False}
        stored = json.dumps({"version": 1, "data": data})
        (folder / f"{mute['id']}.json").write_text(stored)
    await home.restart()
    await leave_open(FRONT, BACK)
    assert not family
    for mute_id in ("m1", "m2"):
        await home.call("alert_mute", home.bob, alert=mute_id, enabled=False)
    assert home.read("users.json")[home.bob.id]["restrictions"] == ["back"]


async def test_a_button_of_the_first_version_works_for_each(
    home, phones, anns, bobs, leave_open
):
    await leave_open(FRONT)
    await home.hass.config_entries.async_unload(home.entry.entry_id)
    records = Path(home.hass.config.path(".storage/permear"))
    (alert,) = (json.loads(f.read_text()) for f in records.glob("alerts/*.json"))
    (file,) = records.glob("messages/*.json")
    stored = json.loads(file.read_text())
    subject = alert["data"]["message"]
    stored["data"]["buttons"] = [{"verb": "irrelevant", "subject": subject}]
    file.write_text(json.dumps(stored))
    await home.restart()
    await home.press(home.bob, bobs[0], "Irrelevant")
    await home.press(home.ann, anns[0], "Irrelevant")
    await leave_open(FRONT)
    assert len(home.told()) == 1
