"""Learning little, with evidence, and reversibly."""
