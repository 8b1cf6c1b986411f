"""The prompted net: a point in, an outline out. It serves fish, taps and counting by example."""
