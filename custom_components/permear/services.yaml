memory_save:
  fields:
    content:
      required: true
      example: The dog is called Spot.
      selector:
        text:
          multiline: true
    name:
      example: dog
      selector:
        text:
    description:
      selector:
        text:
    type:
      selector:
        select:
          translation_key: memory_type
          options: [user, feedback, project, reference, vocabulary]
    private:
      selector:
        boolean:
    pinned:
      selector:
        boolean:
    expires:
      selector:
        date:

memory_read:
  fields:
    name:
      required: true
      example: dog
      selector:
        text:

memory_delete:
  fields:
    name: &any_memory_name
      example: dog
      selector:
        text:
    topic:
      example: dinosaurs
      selector:
        text:
    confirm:
      selector:
        boolean:

memory_search:
  fields:
    query:
      example: What is the dog called?
      selector:
        text:
    period:
      example: last spring
      selector:
        text:
    limit:
      default: 10
      selector:
        number:
          min: 1
          max: 100
          mode: box

memory_restore:
  fields:
    name: *any_memory_name
    version:
      selector:
        number:
          min: 1
          mode: box

memory_import:
  fields:
    file:
      required: true
      example: memories.json
      selector:
        text:

task_schedule:
  fields:
    delay_seconds:
      example: 1200
      selector: &seconds
        number:
          min: 0
          mode: box
          unit_of_measurement: s
    at:
      example: "22:00"
      selector:
        text:
    repeat: &repeat
      example: every other Tuesday
      selector: &text
        text:
    until:
      selector: *text
    nag: &nag
      selector: &flag
        boolean:
    only_if: &only_if
      example: nobody home
      selector: *text
    undo_after: &undo_after
      example: 20 minutes
      selector: *text
    action: &action
      example: light.turn_off
      selector:
        text:
    target: &target
      example: light.porch
      selector:
        text:
    data: &data
      selector:
        object:
    message: &message
      selector:
        text:
    recipient: &recipient
      selector:
        text:

task_watch:
  fields:
    watch: &entity
      required: true
      example: binary_sensor.front_door
      selector:
        text:
    to: &to
      example: "on"
      selector:
        text:
    above: &threshold
      selector:
        number:
          step: any
          mode: box
    below: *threshold
    for_seconds: &for_seconds
      selector: *seconds
    expires:
      example: "07:00"
      selector:
        text:
    repeat:
      selector: *flag
    starts:
      example: Friday
      selector: *text
    nag: *nag
    only_if: *only_if
    undo_after: *undo_after
    action: *action
    target: *target
    data: *data
    message: *message
    recipient: *recipient

task_change:
  fields:
    snooze:
      example: 10 minutes
      selector: *text
    id:
      required: true
      example: "2"
      selector: *text
    at:
      selector: *text
    repeat: *repeat
    message: *message
    skip:
      selector: *flag
    pause_until:
      example: Sunday
      selector: *text
    done:
      selector: *flag
    until:
      selector: *text
    watch:
      example: binary_sensor.front_door
      selector: *text
    to: *to
    above: *threshold
    below: *threshold
    for_seconds: *for_seconds
    action: *action
    target: *target
    data: *data
    undo_after: *undo_after
    only_if: *only_if
    recipient: *recipient
    nag: *nag

task_cancel:
  fields:
    id: &id
      required: true
      example: "2"
      selector:
        text:

task_undo:
  fields:
    id: *id

action_run:
  fields:
    action:
      required: true
      example: light.turn_on
      selector:
        text:
    target: *target
    data: *data

entity_history:
  fields:
    target: *entity
    to: *to
    period:
      example: last week
      selector:
        text:
    start:
      example: "2027-03-01"
      selector:
        text:
    end:
      example: "2027-03-31"
      selector:
        text:

entity_inspect:
  fields:
    target: *entity

status:
  fields:
    topic:
      required: true
      selector:
        select:
          translation_key: topic
          options: [tasks, automations, monitors, alerts, health, today, briefing]

monitor_set:
  fields:
    target: *entity
    role:
      example: inner_door
      selector: *text
    enabled: &enabled
      default: true
      selector:
        boolean:
    to: *to
    above: *threshold
    below: *threshold
    for_seconds: *for_seconds
    critical:
      selector:
        boolean:
    undo:
      selector:
        boolean:

alert_mute:
  fields:
    alert:
      example: a12
      selector:
        text:
    target:
      selector:
        entity:
    topic:
      example: batteries
      selector:
        text:
    until:
      example: 3 days
      selector:
        text:
    enabled: *enabled
    everyone:
      selector:
        boolean:
    undo:
      selector:
        boolean:

journal_add:
  fields:
    text:
      required: true
      example: The boiler was serviced.
      selector:
        text:

alert_test:

briefing_set:
  fields:
    at:
      required: true
      example: "07:00"
      selector: *text

run_cycle:
  fields:
    cycle:
      required: true
      selector:
        select:
          translation_key: cycle
          options: [discovery, prebriefing, briefing, compile, morning]

automation_propose:
  fields:
    config:
      required: true
      selector:
        object:

automation_remove:
  fields:
    id:
      required: true
      example: Close the blinds at sunset
      selector:
        text:
