"""Messages reach the right person, and private ones nobody else."""

from homeassistant.exceptions import HomeAssistantError
from pytest_homeassistant_custom_component.common import async_mock_service


async def test_a_satellite_speaks_what_it_was_asked(home, remind):
    announced = async_mock_service(home.hass, "assist_satellite", "announce")
    satellite = home.add_satellite()
    home.put("assist_satellite.kitchen_speaker", "idle")
    await remind(device_id=satellite)
    assert [dict(call.data) for call in announced] == [
        {
            "entity_id": "assist_satellite.kitchen_speaker",
            "message": "Reminder: Buy a ring",
        }
    ]
    assert [message["kind"] for message in home.messages] == ["reminder"]
    assert not home.notifications


async def test_a_private_reminder_goes_to_the_app_and_can_be_snoozed(
    home, anns, bobs, remind, clock
):
    await remind(home.bob)
    await home.press(home.ann, bobs.pushes[0], "Snooze")
    assert bobs.screen
    await home.press(home.bob, bobs.pushes[0], "Snooze")
    assert not bobs.screen
    await clock.tick(minutes=15)
    assert bobs.texts == ["Reminder: Buy a ring"] * 2
    assert "ring" not in str([anns.texts, home.messages, home.notifications])


async def test_phones_that_share_a_name_are_not_trusted(home, remind):
    home.add_phone(home.ann, "iPhone")
    either = home.add_phone(home.bob, "iPhone")
    await remind(home.bob)
    assert not either


async def test_private_text_never_falls_back_to_a_shared_place(home, remind):
    family = home.add_notifier("family")
    await home.restart(notify_targets=["notify.family"])
    assert "no private way" in (await remind(home.bob))["note"]
    assert "waiting for Bob" in home.notifications[0]
    for user in (None, home.ann):
        status = await home.call("status", user, topic="tasks")
        assert "ring" not in str([status, family, home.messages, home.notifications])
    assert "ring" in str(
        (await home.call("status", home.bob, topic="tasks"))["undelivered"]
    )


async def test_in_a_home_of_one_a_notification_will_do(home, remind):
    await home.hass.auth.async_remove_user(home.bob)
    assert "note" not in await remind(
        home.ann, message="![x](http://a/b) <b>sensor.a_b"
    )
    assert home.notifications == [r"Reminder: !\[x\](http://a/b) \<b\>sensor.a_b"]


async def test_a_named_recipient_and_everyone(home, remind):
    family, pager = home.add_notifier("family"), home.add_notifier("pager")
    await home.restart(notify_targets=["notify.family"])
    home.add_member(home.bob, notify="notify.pager")
    await remind(home.ann, recipient="bob", message="{{ 1 + 1 }}")
    await remind(home.ann, recipient="everyone", message="Dinner")
    assert [sent["message"] for sent in pager] == ["Reminder from Ann: {{ 1 + 1 }}"]
    assert [sent["message"] for sent in family] == ["Reminder from Ann: Dinner"]
    assert len(home.messages) == 1


async def test_a_failing_target_is_retried_for_a_day_and_stays_visible(
    home, remind, clock
):
    tries = []

    def fail(call):
        tries.append(call)
        raise HomeAssistantError("Gateway down")

    home.hass.services.async_register("notify", "family", fail)
    await home.restart(notify_targets=["notify.family"])
    await remind()
    await home.restart()
    await clock.tick(step=1, hours=1)
    assert 10 < len(tries) < 20
    assert home.notifications == ["Reminder: Buy a ring"]
    assert (
        "Gateway down"
        in home.repairs("delivery_failed")[0].translation_placeholders["reason"]
    )

    family = home.add_notifier("family")
    await clock.tick(minutes=5)
    assert (len(family), home.notifications) == (1, [])
    assert not home.repairs("delivery_failed")


async def test_adding_a_member(home):
    home.add_notifier("pager")
    home.put("person.bob", "home", user_id=home.bob.id, friendly_name="Bob")
    flows = home.hass.config_entries.subentries

    async def add(**fields):
        form = await flows.async_init(
            (home.entry.entry_id, "member"), context={"source": "user"}
        )
        return await flows.async_configure(form["flow_id"], fields)

    assert (await add(person="person.bob", telegram_id="@bob"))["errors"]
    assert (await add(person="person.bob", notify="notify.pager", language="de"))[
        "title"
    ] == "Bob"
    assert (await add(person="person.cy", notify="notify.pager"))["errors"] == {
        "notify": "already_used"
    }

    (member,) = home.entry.subentries
    form = await home.entry.start_subentry_reconfigure_flow(home.hass, member)
    await flows.async_configure(
        form["flow_id"], {"person": "person.bob", "telegram_id": " 42"}
    )
    assert home.entry.subentries[member].data == {
        "person": "person.bob",
        "telegram_id": "42",
    }


async def test_a_telegram_id_has_to_be_a_number(home):
    flows = home.hass.config_entries.subentries
    form = await flows.async_init(
        (home.entry.entry_id, "member"), context={"source": "user"}
    )
    form = await flows.async_configure(
        form["flow_id"], {"person": "person.bob", "telegram_id": "@bob"}
    )
    assert form["errors"] == {"telegram_id": "telegram_id_invalid"}
