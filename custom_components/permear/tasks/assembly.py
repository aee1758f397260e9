"""Builds the parts that tasks are made of."""

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant

from ..actions.approvals import Approvals
from ..actions.describe import Describer
from ..actions.guard import Guard
from ..actions.runner import Runner
from ..house.causes import Causes
from ..house.entities import Entities
from ..outbox.outbox import Outbox
from ..people.household import Household
from ..storage.numbers import Numbers
from ..util.translations import Translations
from ..util.when import Clock
from .access import Access
from .approval import TaskApprovals
from .buttons import answer_reminder_buttons
from .execution import Execution
from .manager import Tasks
from .notices import Notices
from .renames import async_follow_entities
from .runs import OutcomeListener, Runs
from .scheduler import Scheduler
from .store import TaskStore


def build_tasks(
    hass: HomeAssistant,
    entry: ConfigEntry,
    *,
    household: Household,
    entities: Entities,
    causes: Causes,
    guard: Guard,
    runner: Runner,
    approvals: Approvals,
    outbox: Outbox,
    describer: Describer,
    numbers: Numbers,
    translations: Translations,
    clock: Clock,
    on_outcome: OutcomeListener,
) -> Tasks:
    """Return the tasks, with everything behind them connected."""
    store, access, notices = (
        TaskStore(hass, numbers),
        Access(entities),
        Notices(outbox, describer),
    )
    execution = Execution(
        hass, household=household, guard=guard, runner=runner, notices=notices
    )
    runs = Runs(
        hass,
        store=store,
        execution=execution,
        notices=notices,
        translations=translations,
        on_outcome=on_outcome,
    )
    asking = TaskApprovals(
        entry,
        approvals=approvals,
        store=store,
        runs=runs,
        access=access,
        notices=notices,
        translations=translations,
    )
    scheduler = Scheduler(
        hass,
        entry,
        store=store,
        runs=runs,
        execution=execution,
        notices=notices,
        causes=causes,
    )
    tasks = Tasks(
        store=store,
        scheduler=scheduler,
        access=access,
        approvals=asking,
        runs=runs,
        execution=execution,
        notices=notices,
        translations=translations,
        clock=clock,
    )
    entry.async_on_unload(answer_reminder_buttons(outbox, tasks, runs))
    entry.async_on_unload(async_follow_entities(hass, store, runs, asking, notices))
    return tasks
