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
    name: &memory_name
      required: true
      example: dog
      selector:
        text:

memory_delete:
  fields:
    name: *memory_name

memory_search:
  fields:
    query:
      required: true
      example: What is the dog called?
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
    name: *memory_name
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
