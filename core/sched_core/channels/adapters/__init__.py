"""One module for each service. Checking a target loads them, so they import nothing heavy."""
