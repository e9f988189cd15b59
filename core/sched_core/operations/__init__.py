"""Add, edit, list, send and the rest: the one door for the command line, REST, MCP, chats and Python.

Each function takes a `Context`, which says who is calling, and returns plain records.
"""
