"""What can go wrong that is not the agent's doing."""


class ReaError(RuntimeError):
    """`rea` could not be started or reached."""


class PoolError(ReaError):
    """A pool refused a request. The code "broken_down" means that the episode should be played again."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code
