"""Decides from the binaries whether a card can run them."""
