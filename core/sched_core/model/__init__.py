"""Plain frozen values and the rules about them. No I/O.

An instant is a float of Unix seconds; a zone travels beside it by its IANA name.
"""
