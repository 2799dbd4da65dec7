"""The ways in which work can stop, by what should happen next."""


class NamesakesError(Exception):
    """Stops the command. The message is one line that a user can act on, and holds no secret."""


class Outage(NamesakesError):
    """A server failed. The same work may succeed later, so nothing is rejected."""


class NoDatabase(NamesakesError):
    """The database has not been created yet."""


class NotFound(NamesakesError):
    """A name, person, page or correction that a user asked for is not there."""


class Invalid(NamesakesError):
    """A user's request makes no sense, or is past a limit."""


class Conflict(NamesakesError):
    """A correction contradicts an earlier one, or what is stored now."""


class Rejected(Exception):
    """One record is faulty. It is kept among the rejects, and the records after it go on.

    `reason` is a short fixed phrase that rejects are counted by; `detail` says what to mend.
    """

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}" if self.detail else self.reason


class Skipped(Exception):
    """One record is sound but holds nothing to file. It is counted under `reason`, a short fixed phrase."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason
