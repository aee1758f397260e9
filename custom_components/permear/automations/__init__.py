"""Native automations: proposed, checked, replayed, approved and written."""
