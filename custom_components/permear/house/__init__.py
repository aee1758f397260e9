"""Reading the house: what entities are called, who may see them, and why they changed."""
