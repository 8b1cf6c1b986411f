"""Making the models. Nothing here is needed to measure."""
