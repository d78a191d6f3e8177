"""What models and rankers have in common: they hold a C object until they are closed."""

from typing import TypeVar

from ._errors import ArgumentError
from ._library import Handle

_Self = TypeVar("_Self", bound="Resource")


class Resource:
    _handle: Handle | None = None

    def close(self) -> None:
        """Frees the object, once the calls that other threads have begun are over.

        This does not wait for them. Later calls raise `ArgumentError`.
        """
        self._handle = None

    @property
    def closed(self) -> bool:
        """Whether `close` has been called."""
        return self._handle is None

    def __enter__(self: _Self) -> _Self:
        self._live()
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _live(self) -> Handle:
        handle = self._handle
        if handle is None:
            raise ArgumentError(f"the {type(self).__name__} is closed")
        return handle
