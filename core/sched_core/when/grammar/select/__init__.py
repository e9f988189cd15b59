"""Step 2: the schedule is told from the task's own text, by where words stand and never by what the task is.

`grouping` makes `phrases` of the tokens, `frame` reads the request around them, unless it is part of some `work`,
`layout` places them, and `choice` picks the leading ones, unless a `form` does; `joining` adds the rest of the
schedule's. `leftovers` and `unknown` refuse other words that may be the schedule's, `remarks` notes some more, and
`task_text` is the rest.
"""
