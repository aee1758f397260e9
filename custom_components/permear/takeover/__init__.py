"""Taking over from PERMEAR 9, a separate integration that had this domain."""
