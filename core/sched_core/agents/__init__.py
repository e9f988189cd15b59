"""Getting one reply from an AI agent: back ends, prompt assembly and reply signals."""
