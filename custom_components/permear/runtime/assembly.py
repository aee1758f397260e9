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


def _build(hass: HomeAssistant, entry: PermearConfigEntry) -> Runtime:
    """Make each part from those that were made before it."""
    options = DEFAULTS | entry.options
    path = folder_of(hass, entry)
    translations, household = Translations(hass), Household(hass, entry)
    languages = [hass.config.language, *household.languages()]
    recall = Recall(int(options[CONF_PROMPT_BUDGET]), languages)
    journal_index = JournalIndex(languages)
    indexer = Indexer(hass, entry, recall, journal_index)
    profile = Profile(path, {ProfileFile.MONITORED: check_monitored})
    folder = MemoryFolder(
        hass,
        entry,
        path,
        profile,
        translations=translations,
        on_change=indexer.memories_changed,
    )
    long_journal = LongJournal(hass, entry, path, journal_index, translations)
    journal = Journal(hass, entry, path, translations, long_journal.async_take)
    entities = Entities(hass, entry, household, translations)
    causes = Causes(hass, entry)
    outbox = Outbox(hass, entry, household, translations)
    guard, runner = Guard(hass, entities), Runner(hass)
    approvals = Approvals(hass, entry, outbox, translations)

    numbers = Numbers(hass)
    describer = Describer(hass, entities)
    automations = Automations(
        hass,
        entry,
        reviewer=Reviewer(hass, entities, guard),
        describer=describer,
        household=household,
        approvals=approvals,
        numbers=numbers,
        outbox=outbox,
        translations=translations,
    )
    caretaker = Caretaker(
        hass,
        entry,
        folder=folder,
        journal=journal,
        household=household,
        entities=entities,
        causes=causes,
        describer=describer,
        runner=runner,
        own_automations=lambda: (state.entity_id for state in automations.own()),
        outbox=outbox,
        translations=translations,
    )
    tasks = build_tasks(
        hass,
        entry,
        household=household,
        entities=entities,
        causes=causes,
        guard=guard,
        runner=runner,
        approvals=approvals,
        outbox=outbox,
        describer=describer,
        numbers=numbers,
        translations=translations,
        on_outcome=partial(
            _note_outcome, journal=journal, caretaker=caretaker, access=Access(entities)
        ),
    )
    conversations = Conversations(hass, entry, journal)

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
        translations=translations,
    )
    extractor = Extractor(
        hass, folder=folder, journal=journal, recall=recall, translations=translations
    )
    digests = Digests(parts, tasks, approvals)
    cycles = Cycles(
        entry, parts, extractor=extractor, digests=digests, automations=automations
    )
    holders: dict[str, Holder] = {
        "journal": JournalTraces(journal, long_journal),
        "profile": ProfileTraces(folder),
        "briefing": RecordTraces(hass, cycles.briefing.records),
        "compiles": RecordTraces(hass, cycles.compile.records),
        "tasks": RecordTraces(hass, tasks.records, _may_redact_task),
        "messages": RecordTraces(hass, outbox.messages, _may_redact_message),
    }
    return Runtime(
        hass=hass,
        tool_groups=tuple(g for g in ToolGroup if g in options[CONF_TOOL_GROUPS]),
        translations=translations,
        household=household,
        folder=folder,
        recall=recall,
        indexer=indexer,
        entities=entities,
        causes=causes,
        history=History(hass, entry, entities),
        outbox=outbox,
        guard=guard,
        describer=describer,
        clock=Clock(sun_of(hass), southern=hass.config.latitude < 0),
        runner=runner,
        approvals=approvals,
        numbers=numbers,
        tasks=tasks,
        automations=automations,
        journal=journal,
        long_journal=long_journal,
        journal_search=JournalSearch(
            hass,
            entry,
            journal=journal,
            long_journal=long_journal,
            index=journal_index,
            indexer=indexer,
        ),
        caretaker=caretaker,
        conversations=conversations,
        forgetting=Forgetting(
            hass, folder, conversations, holders, indexer.async_purge
        ),
        gateway=gateway,
        cycles=cycles,
    )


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
