"""Durable files: records with their migrations, atomic writes and earlier versions."""
