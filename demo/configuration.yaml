# No `http:` block: Home Assistant would treat it as a trial, and fall back to listening
# on every address. No `default_config:`, which scans the network.
homeassistant:
  name: Demo house
  latitude: 51.48
  longitude: 0
  elevation: 0
  country: GB
  time_zone: Europe/London
  unit_system: metric
  packages:
    house: !include house.yaml

assist_pipeline:
automation: !include automations.yaml
history:
logbook:
logger:
  default: warning
recorder:
  commit_interval: 0
