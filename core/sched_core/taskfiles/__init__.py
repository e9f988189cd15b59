"""Files of tasks, translated to and from plain keys. `formats` is the way in; each format has a module."""
