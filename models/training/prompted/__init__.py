"""Making the prompted net from SAM 2.1."""
