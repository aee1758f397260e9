"""The caretaker: what is watched, what is wrong, and who has been told."""
