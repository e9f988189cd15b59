"""The store keeps only a hash of a turn's token."""

from hashlib import sha256


def token_hash(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()
