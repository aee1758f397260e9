"""Builds the parts, each with the collaborators that it needs, and starts them."""

from pathlib import Path

from homeassistant.core import HomeAssistant

from .actions.approvals import Approvals
from .actions.exposure import async_watch_exposure
from .actions.guard import Guard
from .actions.runner import Runner
from .const import (
    CONF_FOLDER,
    CONF_PROMPT_BUDGET,
    CONF_TOOL_GROUPS,
    DEFAULT_FOLDER,
    DEFAULTS,
    ToolGroup,
)
from .folder import MemoryFolder
from .house.causes import Causes
from .house.entities import Entities
from .household import Household
from .indexer import Indexer
from .outbox.outbox import Outbox
from .recall.ranking import Recall
from .runtime import PermearConfigEntry, Runtime
from .tasks.buttons import answer_reminder_buttons
from .tasks.execution import Execution
from .tasks.manager import Tasks
from .wording import Wording


async def async_assemble(hass: HomeAssistant, entry: PermearConfigEntry) -> Runtime:
    """Return a PERMEAR that has read its stored state, and does nothing by itself yet."""
    options = DEFAULTS | entry.options
    wording = Wording(hass)
    household = Household(hass, entry)
    budget = int(options[CONF_PROMPT_BUDGET])
    recall = Recall(budget, [hass.config.language, *household.languages()])
    indexer = Indexer(hass, entry, recall)
    path = Path(hass.config.path(entry.data.get(CONF_FOLDER, DEFAULT_FOLDER)))
    folder = MemoryFolder(hass, entry, path, indexer.memories_changed)
    entities = Entities(hass, household)
    causes = Causes(hass, entry)
    outbox = Outbox(hass, entry, household, wording)
    guard = Guard(hass, entities)
    runner = Runner(hass)
    approvals = Approvals(hass, entry, outbox, wording)
    tasks = Tasks(
        hass,
        entry,
        entities=entities,
        execution=Execution(household, entities, guard, runner, outbox),
        approvals=approvals,
        wording=wording,
    )
    answer_reminder_buttons(outbox, tasks)

    for part in (wording, outbox.messages, approvals, tasks):
        await part.async_load()
    indexer.async_start()
    return Runtime(
        hass=hass,
        tool_groups=tuple(g for g in ToolGroup if g in options[CONF_TOOL_GROUPS]),
        wording=wording,
        household=household,
        folder=folder,
        recall=recall,
        indexer=indexer,
        entities=entities,
        causes=causes,
        outbox=outbox,
        guard=guard,
        runner=runner,
        approvals=approvals,
        tasks=tasks,
    )


async def async_start(
    entry: PermearConfigEntry, hass: HomeAssistant, *, after_boot: bool
) -> None:
    """Begin to act, now that the entities and channels are there."""
    runtime = entry.runtime_data
    runtime.outbox.async_start()
    runtime.approvals.async_start()
    async_watch_exposure(hass, entry, runtime.entities)
    await runtime.tasks.async_start(after_boot=after_boot)
