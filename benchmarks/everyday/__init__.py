"""Everyday requests, put to a real model through a real Assist pipeline."""
