"""The parts of `tallycam measure`."""
