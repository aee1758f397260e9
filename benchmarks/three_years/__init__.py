"""Three simulated years of a family, and forty questions about them."""
