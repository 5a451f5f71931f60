class Failure(Exception):
    """Ends the job with a message for the user."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


def usage_error(message: str) -> Failure:
    return Failure(message, 2)
