# A self-assessment. Home Assistant awards tiers only to its own integrations, so the
# manifest claims none.
rules:
  # Bronze
  action-setup:
    status: done
    comment: Actions are registered in async_setup, and refuse while no entry is loaded.
  appropriate-polling:
    status: exempt
    comment: No entity polls.
  brands:
    status: done
    comment: The icons are in brand/.
  common-modules:
    status: exempt
    comment: >-
      The entities' base class is in entity.py. The coordinators feed no entity, and are in
      cycles/.
  config-flow:
    status: done
    comment: >-
      Every field has a description. The folder is entry data, and the rest are options.
  config-flow-test-coverage:
    status: todo
    comment: >-
      Set-up, reconfiguration, options and members have tests, but not every branch has.
  dependency-transparency:
    status: todo
    comment: >-
      All requirements are open source and on PyPI. That public CI publishes each is
      unconfirmed.
  docs-actions:
    status: done
    comment: docs/actions.md describes each action and field, and a test checks that.
  docs-conditions:
    status: exempt
    comment: It provides no conditions.
  docs-high-level-description:
    status: done
    comment: The README opens with one.
  docs-installation-instructions:
    status: done
    comment: The README has the steps, and docs/first-day.md goes on from there.
  docs-removal-instructions:
    status: done
    comment: The manual says how to remove it, and what stays.
  docs-triggers:
    status: exempt
    comment: It provides no triggers.
  entity-event-setup:
    status: done
    comment: Entities subscribe in async_added_to_hass, and unsubscribe on removal.
  entity-unique-id:
    status: done
    comment: The entry's id and the entity's key.
  has-entity-name:
    status: done
    comment: Set on the entities' base class.
  runtime-data:
    status: done
    comment: A typed Runtime on the entry.
  test-before-configure:
    status: done
    comment: The flow writes a file to the memory folder before it accepts it.
  test-before-setup:
    status: exempt
    comment: >-
      There is nothing to connect to. An unusable folder raises a repair and is retried,
      since a failed set-up would break every agent that has PERMEAR ticked.
  unique-config-entry:
    status: done
    comment: The manifest sets single_config_entry.

  # Silver
  action-exceptions:
    status: done
    comment: >-
      A bad request raises ServiceValidationError, and a failure HomeAssistantError.
  config-entry-unloading:
    status: done
    comment: >-
      Listeners, timers, the folder's watcher and the panel are tied to the entry.
  docs-configuration-parameters:
    status: done
    comment: docs/options.md describes each option.
  docs-installation-parameters:
    status: done
    comment: The manual describes each field of the set-up form.
  entity-unavailable:
    status: done
    comment: Entities that need the memory folder are unavailable until it has been read.
  integration-owner:
    status: todo
    comment: The manifest names no code owner.
  log-when-unavailable:
    status: done
    comment: An unusable folder is logged once, and so is its recovery.
  parallel-updates:
    status: done
    comment: Zero on each platform, since no entity talks to a device.
  reauthentication-flow:
    status: exempt
    comment: It holds no credentials.
  test-coverage:
    status: todo
    comment: The in-process tests cover 97% of the lines, but not 95% of every module.

  # Gold
  devices:
    status: done
    comment: One service device holds the sensors, the calendar and the to-do list.
  diagnostics:
    status: done
    comment: Counts and redacted options, with nothing that anyone said or saved.
  discovery:
    status: exempt
    comment: There is nothing on the network to discover.
  discovery-update-info:
    status: exempt
    comment: There is no network address to keep up to date.
  docs-data-update:
    status: done
    comment: The manual says when sensors change and when cycles run.
  docs-examples:
    status: done
    comment: The manual has automations to copy.
  docs-known-limitations:
    status: done
    comment: The README lists the limits.
  docs-supported-devices:
    status: exempt
    comment: It connects to no device.
  docs-supported-functions:
    status: done
    comment: The manual describes the tools, actions, entities and events.
  docs-troubleshooting:
    status: done
    comment: The manual has a page for it.
  docs-use-cases:
    status: done
    comment: The manual shows what to say, and what then happens.
  dynamic-devices:
    status: exempt
    comment: Its one device is fixed.
  entity-category:
    status: done
    comment: The sensors for model calls and monitored entities are diagnostic.
  entity-device-class:
    status: done
    comment: Timestamp and enum where they apply. Counts have only a state class.
  entity-disabled-by-default:
    status: exempt
    comment: There are few sensors, and none of their attributes is recorded.
  entity-translations:
    status: done
    comment: Names and states come from the translations.
  exception-translations:
    status: done
    comment: >-
      PermearError takes a translation key, and a test matches the keys to their
      messages.
  icon-translations:
    status: done
    comment: Sensors and actions take their icons from icons.json.
  reconfiguration-flow:
    status: done
    comment: It changes the memory folder.
  repair-issues:
    status: done
    comment: >-
      For broken files, an unusable folder, failed deliveries, approvals and more.
  stale-devices:
    status: exempt
    comment: Its one device goes with the entry.

  # Platinum
  async-dependency:
    status: exempt
    comment: >-
      No requirement talks to a device or service. Those that block run off the event
      loop.
  inject-websession:
    status: done
    comment: >-
      The search model is downloaded with a session from async_create_clientsession, since
      the shared one ignores the proxy variables.
  strict-typing:
    status: todo
    comment: >-
      The source passes mypy in strict mode, but PyStemmer, text-unidecode and
      threadpoolctl ship no types.
