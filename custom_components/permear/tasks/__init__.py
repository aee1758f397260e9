"""Tasks: something to do or say, at a time or on a change, once or again and again."""
