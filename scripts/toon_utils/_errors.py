"""What a call raises, and what it warns of."""
import sys
import warnings


class ToonError(ValueError):
    """Bad input or a bad option. `line` and `column` count from 1, and are 0 without a place."""

    __module__ = "toon_utils"

    def __init__(self, reason: str, line: int = 0, column: int = 0, hint: str = "") -> None:
        super().__init__(reason, line, column, hint)
        self.reason, self.line, self.column, self.hint = reason, line, column, hint

    def __str__(self) -> str:
        place = f"line {self.line}, column {self.column}: " if self.line else ""
        return place + self.reason + (f" ({self.hint})" if self.hint else "")


class ToonWarning(UserWarning):
    """Something was dropped or changed, and the call went on."""

    __module__ = "toon_utils"


def warn(message: str) -> None:
    """Names the line of the caller. With no registry, a loss is told each time that it happens."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    warnings.warn_explicit(message, ToonWarning, frame.f_code.co_filename, frame.f_lineno,
                           frame.f_globals.get("__name__", "<string>"))
