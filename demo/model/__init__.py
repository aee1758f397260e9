"""Model servers on loopback that record what Home Assistant sends them."""
