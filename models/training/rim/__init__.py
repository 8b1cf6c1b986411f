"""Training the rim net."""
