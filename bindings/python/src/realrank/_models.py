"""The two kinds of mapped file."""

from ctypes import byref, c_double, c_int32
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from ._library import Handle, StrPath, c, call, create, encode, encode_terminated
from ._origin import Origin, for_pickle
from ._resource import Resource

_File = TypeVar("_File", bound="MappedFile")


class MappedFile(Resource):
    _C_TYPE: ClassVar[str]
    _origin: Origin | None = None

    def __init__(self, path: StrPath) -> None:
        """Maps one of realrank's files, in the same short time at any size, or reads a text."""
        self._origin = Origin.of(path)
        self._handle = self._create("open", encode_terminated(path))

    @classmethod
    def from_bytes(cls: type[_File], content: bytes | bytearray | memoryview) -> _File:
        """Opens a copy of one of realrank's files. The result has no path, so cannot be pickled."""
        content = content if isinstance(content, bytes) else memoryview(content).tobytes()
        opened = cls.__new__(cls)
        opened._handle = cls._create("from_bytes", content, len(content))
        return opened

    @property
    def path(self) -> Path | None:
        """The file's absolute path, or None after `from_bytes`."""
        return self._origin.path if self._origin else None

    def verify(self) -> None:
        """Reads the whole file and checks its checksum, which opening does not."""
        call(self._function("verify"), self._live())

    def __reduce__(self) -> tuple[Any, ...]:
        self._live()
        return reopen, (type(self), for_pickle(self._origin))

    def __repr__(self) -> str:
        source = repr(str(self.path)) if self.path else "from bytes"
        return f"<realrank.{type(self).__name__} {source}>"

    @classmethod
    def _function(cls, verb: str) -> Any:
        return getattr(c, f"realrank_{cls._C_TYPE}_{verb}")

    @classmethod
    def _create(cls, verb: str, *arguments: object) -> Handle:
        return create(cls._function(verb), cls._function("free"), *arguments)


def reopen(kind: type[_File], origin: Origin) -> _File:
    opened = kind(origin.path)
    origin.check_unchanged(opened._origin)
    return opened


class Model(MappedFile):
    """A log-linear model: realrank's own file, a .mem file or a list of weights.

    For a text that needs a lexicon or an encoding, give `Ranker` the path.
    """

    _C_TYPE = "model"

    def weight(self, name: str) -> float | None:
        """The weight of a feature, named as in explanations, or None if the model lacks it."""
        text, weight, is_known = encode(name), c_double(), c_int32()
        call(c.realrank_model_weight, self._live(), text, len(text), byref(weight), byref(is_known))
        return weight.value if is_known else None


class LanguageModel(MappedFile):
    """An n-gram language model: realrank's own file or an ARPA file."""

    _C_TYPE = "lm"

    def log10_prob(self, sentence: str) -> float:
        """The log10 probability of one sentence, tokenized as the file says."""
        text, log10_prob = encode(sentence), c_double()
        call(c.realrank_lm_log10_prob, self._live(), text, len(text), byref(log10_prob))
        return log10_prob.value
