"""One-shot tasks: something to do or say, once, at a time or on a change."""
