"""PERMEAR's set-up and options, filled in as the frontend does."""

from homeassistant.helpers import config_validation as cv
import probatio

from demo.flows import fill_in


def fields_of(form):
    return probatio.to_field_list(
        form["data_schema"], custom_serializer=cv.custom_serializer
    )


def shown_in(form):
    """Return what each field holds when a form with sections opens."""
    return {
        field["name"]: field.get("description", {}).get(
            "suggested_value", field.get("default")
        )
        for section in fields_of(form)
        for field in section["schema"]
    }


async def submit(flows, form, **answers):
    """Answer some fields, whichever sections they are in. None empties one."""
    filled = fill_in(fields_of(form), answers)
    return await flows.async_configure(form["flow_id"], filled)


async def set_up(home, **answers):
    """Open the set-up form, and submit it if there are answers."""
    flows = home.hass.config_entries.flow
    form = await flows.async_init("permear", context={"source": "user"})
    return await submit(flows, form, **answers) if answers else form


async def set_options(home, **answers):
    """Open the options, and submit them if there are answers."""
    flows = home.hass.config_entries.options
    form = await flows.async_init(home.entry.entry_id)
    if answers:
        form = await submit(flows, form, **answers)
        await home.settle()
    return form
