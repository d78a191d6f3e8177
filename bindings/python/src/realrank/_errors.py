"""One exception for each status of the C library."""


class Error(Exception):
    """A failure that the library reports. It leaves every object usable."""

    item: int | None = None
    """The index of the item at fault, among items that were given from memory."""
    candidate: int | None = None
    """The index of the candidate at fault."""
    offset: int | None = None
    """The UTF-8 byte at fault in the text that the message names, counted from 0."""


class ArgumentError(Error, ValueError):
    """A NaN, an index out of range, options that do not fit together, or a closed object."""


class FileError(Error, OSError):
    """A file could not be read."""


class ParseError(Error, ValueError):
    """A broken derivation, XLE term or packed string, or text that is not valid Unicode."""


class NotAPairError(ParseError, TypeError):
    """The second of two strings is no derivation: it is a broken one, or the two are words."""


class ItemTypeError(Error, TypeError):
    """An item, or a part of one, is of a type that cannot stand there."""


class BadFileError(Error, ValueError):
    """A model or language model file that is cut, damaged, foreign or too new, or has changed."""


class MismatchError(Error, ValueError):
    """A wrong or missing language model, another grammar's trees, or a candidate's missing part."""


class LimitError(Error, ValueError):
    """Input beyond one of the library's limits."""


class InternalError(Error, RuntimeError):
    """A fault in realrank."""


class CancelledError(Error):
    """The call's `Cancellation` was cancelled."""


class TimedOutError(Error, TimeoutError):
    """The call's `timeout` ran out."""


BY_STATUS: dict[int, type[Error]] = {
    1: ArgumentError,
    2: FileError,
    3: ParseError,
    4: BadFileError,
    5: MismatchError,
    6: LimitError,
    7: InternalError,
    8: CancelledError,
    9: TimedOutError,
}
