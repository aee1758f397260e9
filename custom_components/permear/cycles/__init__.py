"""What PERMEAR does at set times. Each cycle gathers, asks, validates and applies."""
