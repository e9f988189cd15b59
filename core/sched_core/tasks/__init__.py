"""From keys to a checked task, by one set of rules for flags, REST, chats and files."""
