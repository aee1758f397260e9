"""Sentences that are understood without any model."""
