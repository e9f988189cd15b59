"""Records as people read them.

A view turns a record into `layout.Block`s. `output.show` draws those with `panels` on a terminal and with
`plain` anywhere else, so the two always say the same thing.
"""
