"""How a reading of a sentence is given up."""


class UncertainError(Exception):
    """A reading that may not be what was meant."""


def require(condition: object) -> None:
    """Give up a reading unless something holds."""
    if not condition:
        raise UncertainError
