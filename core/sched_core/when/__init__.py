"""When things fire, in arithmetic and in words. Pure: `now` is always passed in."""
