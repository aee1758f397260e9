"""The memories: their files, and the rules for changing them."""
