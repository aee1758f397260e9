# The demo house. Each device mirrors a helper of the same name, so that a test can
# move it and its state survives a restart. By Home Assistant's defaults, Assist sees
# every device except the lock, and none of the helpers.
input_boolean:
  kitchen:
  living_room:
  porch:
  coffee_maker:
  heater:
  vacuum:
  front_door:
  front_door_unlocked:

input_number:
  living_room_temperature:
    min: 5
    max: 40
    step: 0.1
    initial: 21

template:
  - light:
      - name: Kitchen
        unique_id: kitchen
        state: "{{ is_state('input_boolean.kitchen', 'on') }}"
        turn_on: {action: input_boolean.turn_on, entity_id: input_boolean.kitchen}
        turn_off: {action: input_boolean.turn_off, entity_id: input_boolean.kitchen}
      - name: Living room
        unique_id: living_room
        state: "{{ is_state('input_boolean.living_room', 'on') }}"
        turn_on: {action: input_boolean.turn_on, entity_id: input_boolean.living_room}
        turn_off: {action: input_boolean.turn_off, entity_id: input_boolean.living_room}
      - name: Porch
        unique_id: porch
        state: "{{ is_state('input_boolean.porch', 'on') }}"
        turn_on: {action: input_boolean.turn_on, entity_id: input_boolean.porch}
        turn_off: {action: input_boolean.turn_off, entity_id: input_boolean.porch}
  - switch:
      - name: Coffee maker
        unique_id: coffee_maker
        state: "{{ is_state('input_boolean.coffee_maker', 'on') }}"
        turn_on: {action: input_boolean.turn_on, entity_id: input_boolean.coffee_maker}
        turn_off: {action: input_boolean.turn_off, entity_id: input_boolean.coffee_maker}
      - name: Heater
        unique_id: heater
        state: "{{ is_state('input_boolean.heater', 'on') }}"
        turn_on: {action: input_boolean.turn_on, entity_id: input_boolean.heater}
        turn_off: {action: input_boolean.turn_off, entity_id: input_boolean.heater}
  - vacuum:
      - name: Vacuum
        unique_id: vacuum
        state: "{{ 'cleaning' if is_state('input_boolean.vacuum', 'on') else 'docked' }}"
        start: {action: input_boolean.turn_on, entity_id: input_boolean.vacuum}
        return_to_base: {action: input_boolean.turn_off, entity_id: input_boolean.vacuum}
  - sensor:
      - name: Living room temperature
        unique_id: living_room_temperature
        device_class: temperature
        state_class: measurement
        unit_of_measurement: °C
        state: "{{ states('input_number.living_room_temperature') }}"
  - binary_sensor:
      - name: Front door
        unique_id: front_door
        device_class: door
        state: "{{ is_state('input_boolean.front_door', 'on') }}"
  - lock:
      - name: Front door lock
        unique_id: front_door_lock
        state: "{{ is_state('input_boolean.front_door_unlocked', 'off') }}"
        lock: {action: input_boolean.turn_off, entity_id: input_boolean.front_door_unlocked}
        unlock: {action: input_boolean.turn_on, entity_id: input_boolean.front_door_unlocked}
