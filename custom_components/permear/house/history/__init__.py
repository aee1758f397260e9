"""An entity's past in figures: how often, how long, when last, how cold and how much."""
