"""The rim net, which moves each round outline onto its true edge and finds where the bark begins."""
