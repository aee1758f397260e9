"""What is entered in set-up and the options holds, or the form says why not."""

import pytest

from custom_components.permear.const import DEFAULTS
from tests.helpers.forms import fields_of, set_options, set_up, shown_in, submit
from tests.helpers.translations import LANGUAGES, strings


async def test_saving_unchanged_options_answers_no_open_question(bare_home):
    home = bare_home
    home.write("A/b.md", "A zeppelin")
    await home.start()
    before = {"briefing_time": "20:30:00", "from_a_later_release": 1}
    home.hass.config_entries.async_update_entry(home.entry, options=before)

    shown = shown_in(await set_options(home))
    assert shown.keys() >= DEFAULTS.keys()
    await set_options(home, **shown | {"quiet_end": "06:00:00"})

    assert home.entry.options == before | {"quiet_end": "06:00:00"}
    assert home.repairs("subfolders_offer")
    assert home.repairs("sentences_offer")

    await set_options(home, subfolders=True, sentences=True)
    assert await home.found("zeppelin") == ["A/b"]
    await set_options(home, subfolders=False, sentences=False)
    assert await home.found("zeppelin") == []
    assert not home.repairs()


@pytest.mark.parametrize("emptied", [None, [], ["", " "]])
async def test_an_emptied_list_stays_empty(home, emptied):
    await set_options(home, self_error_sources=emptied, cycles=None)
    shown = shown_in(await set_options(home))
    assert shown["self_error_sources"] == shown["cycles"] == []


async def test_a_model_can_be_taken_away(home):
    model = await home.add_model()
    await set_options(home, ai_task_entity=model.entity_id)
    await set_options(home, ai_task_entity=None)
    await home.cycle("briefing")
    assert not model.tasks


async def test_each_fault_is_shown_alone_and_no_other_answer_is_lost(home):
    flows = home.hass.config_entries.options
    before = dict(home.entry.options)
    form = await set_options(
        home,
        stillness=True,
        briefing_time=None,
        prompt_budget=5,
        model_folder="nowhere",
    )
    assert form["errors"] == {"schedule": "value_needed"}
    assert shown_in(form) == {"briefing_time": "21:00:00"}
    form = await submit(flows, form, briefing_time="19:00:00")
    assert form["errors"] == {"advanced": "out_of_range"}
    assert form["description_placeholders"]["lowest"] == "200"
    form = await submit(flows, form, prompt_budget=500)
    assert form["errors"] == {"advanced": "model_missing"}
    assert shown_in(form) == {"model_folder": "nowhere"}
    assert home.entry.options == before

    await submit(flows, form, model_folder="")
    await home.settle()
    changes = {"stillness": True, "briefing_time": "19:00:00", "prompt_budget": 500}
    assert home.entry.options == before | changes


async def test_a_no_at_set_up_outlasts_a_refused_folder(bare_home):
    form = await set_up(bare_home, folder="www", subfolders=False, sentences=False)
    done = await submit(bare_home.hass.config_entries.flow, form, folder=" notes ")
    assert done["data"] == {"folder": "notes"}
    assert done["options"]["subfolders"] is done["options"]["sentences"] is False
    assert not bare_home.repairs()


async def test_the_folder_is_shown_and_offered_again(bare_home):
    home, entries = bare_home, bare_home.hass.config_entries
    home.entry = (await set_up(home, folder="notes"))["result"]
    await home.call("memory_save", name="dog", content="The dog is Spot")
    moving = await entries.flow.async_init(
        "permear", context={"source": "reconfigure", "entry_id": home.entry.entry_id}
    )
    for form in (moving, await set_options(home)):
        folder = form["description_placeholders"]["folder"]
        assert home.hass.config.path("notes") in folder
    entries.flow.async_abort(moving["flow_id"])

    await entries.async_remove(home.entry.entry_id)
    entry = (await submit(entries.flow, await set_up(home)))["result"]
    assert await home.found("dog") == ["dog"]

    entries.async_update_entry(entry, data={"folder": "memory"})
    await entries.async_remove(entry.entry_id)
    assert shown_in(await set_up(home))["folder"] == "memory"


async def test_every_field_has_a_name_and_a_line_of_help(bare_home):
    forms = {"config.step.user": await set_up(bare_home)}
    await bare_home.start()
    forms["options.step.init"] = await set_options(bare_home)
    for language in LANGUAGES:
        texts = strings(language)
        for step, form in forms.items():
            for section in fields_of(form):
                place = f"{step}.sections.{section['name']}"
                assert texts[f"{place}.name"]
                for field in section["schema"]:
                    assert texts[f"{place}.data.{field['name']}"]
                    assert len(texts[f"{place}.data_description.{field['name']}"]) < 80
