"""The box: camera, store, reports, button, worker, settings and self-check."""
