"""The one error and the one warning that users meet."""


class TopicLatticeError(ValueError):
    """Something the user can put right. The message is one line: the cause, then the fix."""


class TopicLatticeWarning(UserWarning):
    """The result is right, but may not be what the user hoped for."""
