"""One module for each `type` of agent, with one function: `ask(agent, question) -> Reply`."""
