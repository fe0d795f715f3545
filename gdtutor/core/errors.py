"""The one exception family for faults in what the user gave."""


class UserError(Exception):
    """A translated message that names the cause and the way out.

    `field` names the setting at fault, so that the window can show the message beside it.
    """

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field
