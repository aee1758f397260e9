"""Builds the parts, each with the collaborators that it needs, and starts them."""

from functools import partial

from homeassistant.core import HomeAssistant

from ..actions.approvals import Approvals
from ..actions.describe import Describer
from ..actions.exposure import Exposure
from ..actions.guard import Guard
from ..actions.runner import Runner
from ..automations.manager import Automations
from ..automations.predecessor import async_watch_predecessor
from ..automations.review import Reviewer
from ..const import CONF_PROMPT_BUDGET, CONF_TOOL_GROUPS, DEFAULTS, ToolGroup
from ..cycles.cycles import Cycles
from ..cycles.digest import Digests
from ..cycles.gateway import Gateway
from ..cycles.parts import Parts
from ..errors import NewerDataError
from ..house.causes import Causes
from ..house.entities import Entities
from ..house.history.history import History
from ..house.sun import sun_of
from ..journal.conversations import Conversations
from ..journal.entries import Event
from ..journal.index import JournalIndex
from ..journal.journal import Journal
from ..journal.long_journal import LongJournal
from ..journal.search import JournalSearch
from ..journal.watcher import async_follow_edits
from ..learning.claimed import async_mark_claimed_profiles
from ..learning.extraction import Extractor
from ..learning.forgetting import Forgetting
from ..learning.traces import (
    Forgotten,
    Holder,
    JournalTraces,
    ProfileTraces,
    RecordTraces,
)
from ..memory.folder import MemoryFolder
from ..memory.location import folder_of, is_from_newer_release
from ..monitoring.caretaker import Caretaker
from ..monitoring.error_log import TASKS_SOURCE
from ..monitoring.rules import check_monitored
from ..outbox.message import Message
from ..outbox.outbox import Outbox
from ..people.household import Household
from ..profile.files import Profile, ProfileFile
from ..recall.indexer import Indexer
from ..recall.memories import Recall
from ..storage.numbers import Numbers
from ..storage.records import async_refuse_newer
from ..tasks.access import Access
from ..tasks.assembly import build_tasks
from ..tasks.manager import Tasks
from ..tasks.model import Status, Task
from ..util.translations import Translations
from ..util.when import Clock
from .parts import PermearConfigEntry, Runtime


async def async_assemble(hass: HomeAssistant, entry: PermearConfigEntry) -> Runtime:
    """Return a PERMEAR that has read its stored state, and does nothing by itself yet."""
    await async_refuse_newer(hass)
    path = folder_of(hass, entry)
    if await hass.async_add_executor_job(is_from_newer_release, path):
        raise NewerDataError(path)
    runtime = _build(hass, entry)
    for part in (
        runtime.translations,
        runtime.outbox.messages,
        runtime.approvals,
        runtime.tasks,
        runtime.automations,
        runtime.caretaker,
        runtime.gateway.records,
        runtime.long_journal.records,
        runtime.cycles,
    ):
        await part.async_load()
    languages = (words.language for words in runtime.translations.all())
    entry.async_on_unload(await runtime.describer.async_load(languages))
    await runtime.numbers.async_load(
        runtime.tasks.records, runtime.approvals.waiting, runtime.automations.proposals
    )
    await runtime.journal.async_refresh()
    runtime.indexer.async_start()
    return runtime


class _Basics:
    """The parts that the features are built on: the files, the house and its people."""

    def __init__(self, hass: HomeAssistant, entry: PermearConfigEntry) -> None:
        self.hass, self.entry = hass, entry
        self.translations = translations = Translations(hass)
        self.household = household = Household(hass, entry)

        path = folder_of(hass, entry)
        languages = [hass.config.language, *household.languages()]
        budget = int((DEFAULTS | entry.options)[CONF_PROMPT_BUDGET])
        self.recall, index = Recall(budget, languages), JournalIndex(languages)
        self.indexer = Indexer(hass, entry, self.recall, index)
        self.folder = MemoryFolder(
            hass,
            entry,
            path,
            Profile(path, {ProfileFile.MONITORED: check_monitored}),
            translations=translations,
            on_change=self.indexer.memories_changed,
        )
        self.long_journal = LongJournal(hass, entry, path, index, translations)
        self.journal = Journal(
            hass, entry, path, translations, self.long_journal.async_take
        )
        self.journal_search = JournalSearch(
            hass,
            entry,
            journal=self.journal,
            long_journal=self.long_journal,
            index=index,
            indexer=self.indexer,
        )

        self.entities = Entities(hass, entry, household, translations)
        self.causes = Causes(hass, entry)
        self.outbox = Outbox(hass, entry, household, translations)
        self.guard, self.runner = Guard(hass, self.entities), Runner(hass)
        self.approvals = Approvals(hass, entry, self.outbox, translations)
        self.numbers = Numbers(hass)
        self.describer = Describer(hass, self.entities)
        self.clock = Clock(sun_of(hass), southern=hass.config.latitude < 0)


def _build(hass: HomeAssistant, entry: PermearConfigEntry) -> Runtime:
    """Make each part from those that were made before it."""
    basics = _Basics(hass, entry)
    automations = _automations(basics)
    caretaker = _caretaker(basics, automations)
    tasks = _tasks(basics, caretaker)
    conversations = Conversations(hass, entry, basics.journal)
    gateway = Gateway(hass, entry, basics.outbox, caretaker.health.errors)
    cycles = _cycles(basics, caretaker, gateway, tasks, automations)
    groups = (DEFAULTS | entry.options)[CONF_TOOL_GROUPS]
    return Runtime(
        hass=hass,
        tool_groups=tuple(group for group in ToolGroup if group in groups),
        translations=basics.translations,
        household=basics.household,
        folder=basics.folder,
        recall=basics.recall,
        indexer=basics.indexer,
        entities=basics.entities,
        causes=basics.causes,
        outbox=basics.outbox,
        guard=basics.guard,
        describer=basics.describer,
        clock=basics.clock,
        runner=basics.runner,
        approvals=basics.approvals,
        numbers=basics.numbers,
        journal=basics.journal,
        long_journal=basics.long_journal,
        journal_search=basics.journal_search,
        history=History(hass, entry, basics.entities),
        tasks=tasks,
        automations=automations,
        caretaker=caretaker,
        conversations=conversations,
        forgetting=_forgetting(basics, conversations, tasks, cycles),
        gateway=gateway,
        cycles=cycles,
    )


def _automations(basics: _Basics) -> Automations:
    return Automations(
        basics.hass,
        basics.entry,
        reviewer=Reviewer(basics.hass, basics.entities, basics.guard),
        describer=basics.describer,
        household=basics.household,
        approvals=basics.approvals,
        numbers=basics.numbers,
        outbox=basics.outbox,
        translations=basics.translations,
    )


def _caretaker(basics: _Basics, automations: Automations) -> Caretaker:
    return Caretaker(
        basics.hass,
        basics.entry,
        folder=basics.folder,
        journal=basics.journal,
        household=basics.household,
        entities=basics.entities,
        causes=basics.causes,
        describer=basics.describer,
        runner=basics.runner,
        own_automations=lambda: (state.entity_id for state in automations.own()),
        outbox=basics.outbox,
        translations=basics.translations,
    )


def _tasks(basics: _Basics, caretaker: Caretaker) -> Tasks:
    return build_tasks(
        basics.hass,
        basics.entry,
        household=basics.household,
        entities=basics.entities,
        causes=basics.causes,
        guard=basics.guard,
        runner=basics.runner,
        approvals=basics.approvals,
        outbox=basics.outbox,
        describer=basics.describer,
        numbers=basics.numbers,
        translations=basics.translations,
        clock=basics.clock,
        on_outcome=partial(
            _note_outcome,
            journal=basics.journal,
            caretaker=caretaker,
            access=Access(basics.entities),
        ),
    )


def _cycles(
    basics: _Basics,
    caretaker: Caretaker,
    gateway: Gateway,
    tasks: Tasks,
    automations: Automations,
) -> Cycles:
    parts = Parts(
        hass=basics.hass,
        folder=basics.folder,
        journal=basics.journal,
        household=basics.household,
        entities=basics.entities,
        caretaker=caretaker,
        gateway=gateway,
        outbox=basics.outbox,
        translations=basics.translations,
    )
    extractor = Extractor(
        basics.hass,
        folder=basics.folder,
        journal=basics.journal,
        recall=basics.recall,
        translations=basics.translations,
    )
    return Cycles(
        basics.entry,
        parts,
        extractor=extractor,
        digests=Digests(parts, tasks, basics.approvals),
        automations=automations,
    )


def _forgetting(
    basics: _Basics, conversations: Conversations, tasks: Tasks, cycles: Cycles
) -> Forgetting:
    hass, folder = basics.hass, basics.folder
    holders: dict[str, Holder] = {
        "journal": JournalTraces(basics.journal, basics.long_journal),
        "profile": ProfileTraces(folder),
        "briefing": RecordTraces(hass, cycles.briefing.records),
        "compiles": RecordTraces(hass, cycles.compile.records),
        "tasks": RecordTraces(hass, tasks.records, _may_redact_task),
        "messages": RecordTraces(hass, basics.outbox.messages, _may_redact_message),
    }
    return Forgetting(hass, folder, conversations, holders, basics.indexer.async_purge)


def _may_redact_task(task: Task, forgotten: Forgotten) -> bool:
    """Spare a task that is pending: it is a promise."""
    owner = task.asker.reader if task.is_private else None
    return task.end is not None and owner in forgotten.scopes


def _may_redact_message(message: Message, forgotten: Forgotten) -> bool:
    """Spare a message that its reader has yet to get, unless it is erased for good."""
    owner = message.audience.member if message.audience.private else None
    return (not message.is_owed or forgotten.is_for_good) and owner in forgotten.scopes


def _note_outcome(
    task: Task,
    status: Status,
    text: str,
    *,
    journal: Journal,
    caretaker: Caretaker,
    access: Access,
) -> None:
    is_shared = access.is_shared(task)
    if is_shared or task.asker.reader:
        private = None if is_shared else task.asker.reader
        journal.async_add(Event(type="task", detail=text, private=private))
    if status is Status.FAILED:
        said = text if is_shared else f"#{task.id}"
        caretaker.health.errors.async_note(TASKS_SOURCE, said, reported=True)


async def async_start(entry: PermearConfigEntry, *, after_boot: bool) -> None:
    """Begin to act, now that the entities and channels are there."""
    runtime = entry.runtime_data
    entry.async_on_unload(runtime.household.async_follow_renames())
    runtime.journal_search.async_start()
    async_follow_edits(runtime.hass, entry, runtime.journal, runtime.long_journal)
    runtime.outbox.async_start()
    runtime.approvals.async_start()
    Exposure(runtime.hass, entry, runtime.entities).async_start()
    async_watch_predecessor(runtime.hass, entry)
    runtime.history.states.async_start()
    await runtime.caretaker.async_start()
    await runtime.tasks.async_start(after_boot=after_boot)
    await runtime.automations.async_start()
    await runtime.folder.loaded.wait()
    await async_mark_claimed_profiles(
        runtime.hass, entry, runtime.household, runtime.folder
    )
    await runtime.cycles.async_start()
