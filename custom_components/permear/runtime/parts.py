"""The parts of a running PERMEAR."""

from dataclasses import dataclass

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback

from ..actions.approvals import Approvals
from ..actions.describe import Describer
from ..actions.guard import Guard
from ..actions.runner import Runner
from ..automations.manager import Automations
from ..const import DOMAIN, ToolGroup
from ..cycles.cycles import Cycles
from ..cycles.gateway import Gateway
from ..errors import RefusedError
from ..house.causes import Causes
from ..house.entities import Entities
from ..house.history.history import History
from ..journal.conversations import Conversations
from ..journal.journal import Journal
from ..journal.long_journal import LongJournal
from ..journal.search import JournalSearch
from ..learning.forgetting import Forgetting
from ..memory.folder import MemoryFolder
from ..monitoring.caretaker import Caretaker
from ..outbox.outbox import Outbox
from ..people.household import Household
from ..recall.indexer import Indexer
from ..recall.memories import Recall
from ..storage.numbers import Numbers
from ..tasks.manager import Tasks
from ..util.translations import Translations
from ..util.when import Clock

type PermearConfigEntry = ConfigEntry[Runtime]


@dataclass(frozen=True, slots=True, kw_only=True)
class Runtime:
    """The running parts, which the ways in and the operations work with."""

    hass: HomeAssistant
    tool_groups: tuple[ToolGroup, ...]
    translations: Translations
    household: Household
    folder: MemoryFolder
    recall: Recall
    indexer: Indexer
    entities: Entities
    causes: Causes
    history: History
    outbox: Outbox
    guard: Guard
    runner: Runner
    describer: Describer
    clock: Clock
    approvals: Approvals
    numbers: Numbers
    tasks: Tasks
    automations: Automations
    journal: Journal
    long_journal: LongJournal
    journal_search: JournalSearch
    caretaker: Caretaker
    conversations: Conversations
    forgetting: Forgetting
    gateway: Gateway
    cycles: Cycles


@callback
def async_get_runtime(hass: HomeAssistant) -> Runtime:
    """Return the running PERMEAR. Ask each time, since a reload replaces it."""
    entries: list[PermearConfigEntry] = hass.config_entries.async_loaded_entries(DOMAIN)
    if not entries:
        raise RefusedError("not_loaded")
    return entries[0].runtime_data
