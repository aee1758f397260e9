"""What happened and what was said in the last seven days."""
