"""Builds the parts, each with the collaborators that it needs, and starts them."""

from functools import partial
from pathlib import Path

from homeassistant.core import HomeAssistant

from .actions.approvals import Approvals
from .actions.exposure import async_watch_exposure
from .actions.guard import Guard
from .actions.runner import Runner
from .automations.manager import Automations
from .automations.predecessor import async_watch_predecessor
from .automations.review import Reviewer
from .const import (
    CONF_FOLDER,
    CONF_PROMPT_BUDGET,
    CONF_TOOL_GROUPS,
    DEFAULT_FOLDER,
    DEFAULTS,
    CycleName,
    ToolGroup,
)
from .cycles.briefing import Briefing
from .cycles.compile import Compile
from .cycles.cycles import Cycles
from .cycles.digest import Digests
from .cycles.discovery import Discovery
from .cycles.gateway import Gateway
from .cycles.parts import Parts
from .cycles.prebriefing import Prebriefing
from .folder import MemoryFolder
from .house.causes import Causes
from .house.entities import Entities
from .household import Household
from .indexer import Indexer
from .journal import Journal
from .learning.amendments import Amendment
from .learning.conversations import Conversations
from .learning.extraction import Extractor
from .learning.forgetting import Forgetting
from .memory.days import EVENTS
from .monitoring.caretaker import Caretaker
from .monitoring.error_log import TASKS_SOURCE
from .outbox.outbox import Outbox
from .recall.ranking import Recall
from .runtime import PermearConfigEntry, Runtime
from .tasks.buttons import answer_reminder_buttons
from .tasks.execution import Execution
from .tasks.manager import Tasks
from .tasks.model import Status, Task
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
    entities = Entities(hass, entry, household)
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

    automations = Automations(
        hass,
        entry,
        reviewer=Reviewer(hass, entities, guard),
        household=household,
        entities=entities,
        approvals=approvals,
        outbox=outbox,
        wording=wording,
    )
    journal = Journal(hass, entry, path)
    caretaker = Caretaker(
        hass,
        entry,
        folder=folder,
        journal=journal,
        entities=entities,
        causes=causes,
        runner=runner,
        outbox=outbox,
        wording=wording,
    )
    conversations = Conversations(hass, entry, journal)
    forgetting = Forgetting(folder, journal, conversations)
    gateway = Gateway(hass, entry, outbox, caretaker.health.errors)
    parts = Parts(
        hass=hass,
        folder=folder,
        journal=journal,
        household=household,
        entities=entities,
        caretaker=caretaker,
        gateway=gateway,
        outbox=outbox,
        wording=wording,
    )
    extractor = Extractor(
        hass, folder=folder, journal=journal, recall=recall, wording=wording
    )
    discovery, weekly = Discovery(parts), Compile(parts)
    briefing = Briefing(parts, extractor, Digests(parts, tasks, approvals))
    cycles = Cycles(
        hass,
        entry,
        {
            CycleName.DISCOVERY: discovery,
            CycleName.PREBRIEFING: Prebriefing(parts),
            CycleName.BRIEFING: briefing,
            CycleName.COMPILE: weekly,
        },
    )
    weekly.on_suggestions.append(partial(_async_suggest, automations))
    weekly.idle_automations = lambda: [
        s.name for s in automations.own() if not s.attributes.get("last_triggered")
    ]
    caretaker.health.own_automations = lambda: {
        state.entity_id for state in automations.own()
    }
    forgetting.elsewhere.append(briefing.async_forget)
    tasks.on_finished.append(partial(_note_outcome, journal, caretaker, tasks))

    stored = (
        outbox.messages,
        gateway.records,
        cycles.progress,
        discovery.records,
        briefing.records,
        weekly.records,
    )
    for part in (wording, approvals, tasks, automations, caretaker, *stored):
        await part.async_load()
    await journal.async_refresh()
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
        automations=automations,
        journal=journal,
        caretaker=caretaker,
        conversations=conversations,
        forgetting=forgetting,
        gateway=gateway,
        briefing=briefing,
        compile=weekly,
        cycles=cycles,
    )


async def _async_suggest(
    automations: Automations, suggestions: list[Amendment]
) -> None:
    for suggestion in suggestions:
        about = {line.entity_id for line in suggestion.lines if line.entity_id}
        await automations.async_suggest(suggestion.automation, about)


def _note_outcome(
    journal: Journal, caretaker: Caretaker, tasks: Tasks, task: Task
) -> None:
    is_shared = tasks.is_shared(task)
    if is_shared or task.asker.reader:
        journal.async_add(
            EVENTS,
            type="task",
            detail=task.outcome,
            private=None if is_shared else task.asker.reader,
        )
    if task.status is Status.FAILED:
        text = task.outcome if is_shared and task.outcome else f"Task {task.id} failed"
        caretaker.health.errors.async_note(TASKS_SOURCE, text, reported=True)


async def async_start(entry: PermearConfigEntry, *, after_boot: bool) -> None:
    """Begin to act, now that the entities and channels are there."""
    runtime = entry.runtime_data
    runtime.outbox.async_start()
    runtime.approvals.async_start()
    async_watch_exposure(runtime.hass, entry, runtime.entities)
    async_watch_predecessor(runtime.hass, entry)
    await runtime.caretaker.async_start()
    await runtime.tasks.async_start(after_boot=after_boot)
    await runtime.automations.async_start()
    await runtime.folder.loaded.wait()
    await runtime.cycles.async_start()
