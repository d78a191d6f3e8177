"""The ranker."""

import os
from collections.abc import Iterable, Iterator, Mapping
from ctypes import byref, c_double
from pathlib import Path
from typing import Any

from ._abi import CANDIDATE_SIZE
from ._c_array import CandidateArray
from ._call import Call, Cancellation
from ._candidates import CandidateLike, type_name
from ._columns import columns
from ._errors import ArgumentError
from ._forest import Forest, ForestTree, Nodes, as_forest
from ._hub import neural_folder
from ._inputs import Input
from ._item_json import in_item
from ._keywords import option_values
from ._library import Handle, StrPath, c, encode
from ._lists import CandidateList, ListInContext, in_context, setting_of
from ._models import InMemory, LanguageModel, Model, reopen
from ._options import Options, open_ranker
from ._resource import Resource
from ._results import Explanation, Ranking
from ._warnings import pass_on_warnings

LmLike = LanguageModel | StrPath
_Context = str | Iterable[str] | None


class Ranker(Resource):
    """Scores candidates with a model, language models, consensus, or several of these.

    Any number of threads may use one at once. It pickles as its paths and options, so that worker
    processes map the same files and share their memory. A part that has no file, such as a model
    that was just trained, pickles as its content.
    """

    notes: tuple[str, ...] = ()
    """For a ranker that `train` made: what was chosen, and why the optimiser stopped."""
    _saves_lm_beside = False

    def __init__(
        self,
        model: Model | StrPath | None = None,
        lm: LmLike | Iterable[LmLike] | None = None,
        *,
        lexicon: StrPath | Iterable[StrPath] | None = None,
        encoding: str | None = None,
        lm_weight: float | None = None,
        consensus: bool = False,
        consensus_weight: float | None = None,
        base_weight: float | None = None,
        tokenized: bool = False,
        per_word: bool = False,
        neural: StrPath | None = None,
        neural_weight: float | None = None,
        neural_best: int | None = None,
        neural_margin: float | None = None,
        threads: int | None = None,
        **options: Any,
    ) -> None:
        """Opens the parts that are given as paths. Closing the others does not affect the ranker.

        Args:
            model: The log-linear model: realrank's own file, a .mem file or a list of weights.
                "starter" names the built-in one, unless a file has that name.
            lm: One language model or several: realrank's own files or ARPA files. All that the
                model was trained with must be there.
            lexicon: One file or several with the lexical types for a .mem file or a list of
                weights: a table, TDL files or a grammar's top file.
            encoding: The encoding of such a model and its lexicon, such as "latin1".
            lm_weight: The weight of ln P from each language model that the model was not trained
                with. Such a language model needs it; without a model it is 1.
            consensus: Rank by each candidate's expected chrF against its list, from 0 to 100.
                Without a model, base scores then weight the list, in place of being added.
            consensus_weight: Adds that chrF with this weight, in place of the trained one.
            base_weight: The weight of the base scores, in place of the trained weight or 1.
            tokenized: Split strings at white space only, not as each language model's file says.
            per_word: Divide each score by the number of words and punctuation marks, for
                candidates that differ in content.
            neural: A neural model, which rescores the best strings: its folder, or a str
                with its name on the Hugging Face Hub, which is downloaded once.
            neural_weight: The weight of its ln P, in place of the trained weight or 1.
            neural_best: How many distinct strings it sees, in place of the trained number.
                Untrained, it is 12 with a model and all without one.
            neural_margin: How far behind the first stage's best a string may be for the neural
                model to see it. `math.inf` passes all of the `neural_best`.
            threads: How many threads the neural model has; by default, one for each core.
            options: Any other option that the library has: `some_option=` is the command's
                `--some-option`. A list sets it repeatedly, and None leaves it alone.
        """
        single = {
            "model": model,
            "encoding": encoding,
            "lm_weight": lm_weight,
            "consensus": bool(consensus),
            "consensus_weight": consensus_weight,
            "base_weight": base_weight,
            "tokenized": bool(tokenized),
            "per_word": bool(per_word),
            "neural": None if neural is None else neural_folder(neural),
            "neural_weight": neural_weight,
            "neural_best": neural_best,
            "neural_margin": neural_margin,
            "threads": threads,
        }
        self._handle, self._options = open_ranker(single, {"lm": lm, "lexicon": lexicon, **options})
        pass_on_warnings(c.realrank_ranker_next_warning, self._handle)

    @classmethod
    def starter(
        cls,
        *,
        lm: LmLike | Iterable[LmLike] | None = None,
        lm_weight: float | None = None,
        tokenized: bool = False,
        per_word: bool = False,
        neural: StrPath | None = None,
        neural_weight: float | None = None,
        neural_best: int | None = None,
        neural_margin: float | None = None,
        **options: Any,
    ) -> "Ranker":
        """The built-in ranker for English, which needs no files. The options are `Ranker`'s.

        It ranks a list by its derivations if they are the English Resource Grammar's, and any
        other list by its strings.
        """
        return cls(
            None,
            lm,
            starter=True,
            lm_weight=lm_weight,
            tokenized=tokenized,
            per_word=per_word,
            neural=neural,
            neural_weight=neural_weight,
            neural_best=neural_best,
            neural_margin=neural_margin,
            **options,
        )

    @property
    def model(self) -> Model | None:
        """The log-linear model, if there is one."""
        if address := c.realrank_ranker_model(self._live()):
            return reopen(Model, InMemory("model", Handle(c.realrank_model_free, address)))
        return None

    def save(self, path: StrPath, lm: StrPath | Iterable[StrPath] | None = None) -> None:
        """Writes the model file, which `Ranker(path, lm)` opens again.

        Language models have files of their own. For each that has none yet, as one from
        `build_lm`, `lm` must give a path; that of `train(corpus=…)` goes beside the model by
        default. It refuses a ranker whose scores depend on an option that the file cannot hold,
        such as `per_word`.
        """
        model, paths = self.model, option_values(lm)
        if model is None or ("starter", "true") in self._options.texts:
            raise ArgumentError("the ranker has no model of its own to save")
        if lost := self._options.beyond_the_model():
            raise ArgumentError(
                f"a model file cannot hold {', '.join(f'{keyword}=' for keyword in lost)}, so it "
                "would open as another ranker; write the model alone with ranker.model.save(path)"
            )
        lms = self._options.lms_in_memory()
        if self._saves_lm_beside and not paths and not any(one.is_unsaved for one in lms[:-1]):
            lms, paths = lms[-1:], [Path(path).with_suffix(".lm")]
        if len(paths) != len(lms) and (paths or any(one.is_unsaved for one in lms)):
            raise ArgumentError(
                f"{len(lms)} of the ranker's language models are only in memory, and lm= has "
                f"{len(paths)} paths; give one for each, since the model cannot rank without them"
            )
        outputs = [os.path.realpath(one) for one in [path, *paths]]
        lm_files = map(os.path.realpath, self._options.lm_paths())
        if len(set(outputs)) < len(outputs) or outputs[0] in lm_files:
            raise ArgumentError("the model and each language model need a path of their own")
        for one, lm_path in zip(lms, paths, strict=False):
            one.save(lm_path)
        model.save(path)

    def close(self) -> None:
        super().close()
        self._options = Options([], [], [])

    def rank(
        self,
        candidates: CandidateList,
        context: _Context = None,
        *,
        top: int | None = None,
        timeout: float | None = None,
        cancellation: Cancellation | None = None,
    ) -> Ranking:
        """Ranks the candidates for one input. What they share is done once.

        Args:
            context: The text before each candidate, or its sentences. Only a neural model reads
                it. By default it is that of an item of JSON Lines or of a table.
            top: How many of the best a neural model must not estimate. By default, the winner.
            timeout: The seconds after which the call raises `TimedOutError`.
            cancellation: Lets another thread stop the call.
        """
        with Call(self._live(), timeout, cancellation) as call:
            given = in_context(candidates, context)
            if top is None and not self._options.has_neural_model():
                return call.rank_exactly(given)
            return call.rank(Input(given, top))

    def best(
        self,
        forest: Forest | Nodes | Mapping[str, Any] | str,
        top: int = 10,
        *,
        slots: Mapping[str, object] | None = None,
        context: _Context = None,
        distinct_strings: bool = False,
        timeout: float | None = None,
        cancellation: Cancellation | None = None,
        **more_slots: object,
    ) -> Ranking:
        """A ranking of a forest's `top` best trees, by the full score, a neural model's too.

        A str is a template: `best("{Hello|Hi} {name}!", name="Kim")[0].string`. A slot with the
        name of an argument, such as "context", goes in `slots`. The other arguments are as for
        `rank` and `search`. Under a neural model each string comes only once.
        """
        if isinstance(forest, str):
            forest = Forest.from_template(forest, {**(slots or {}), **more_slots})
        elif slots or more_slots:
            raise TypeError(
                f"only a template has slots, such as {[*more_slots, *(slots or ())][0]!r}"
            )
        with Call(self._live(), timeout, cancellation) as call:
            given = Input.of_forest(forest, context, top)
            given.struct.distinct_strings = bool(distinct_strings)
            return call.rank(given)

    def rank_many(
        self,
        items: Iterable[CandidateList | Forest],
        *,
        top: int | None = None,
        timeout: float | None = None,
        cancellation: Cancellation | None = None,
    ) -> list[Ranking]:
        """What `rank` or `best` gives each of `items`. A neural model is faster this way.

        An item is what `rank` takes, a `Forest`, or an item of JSON Lines that has one.
        """
        if isinstance(items, str | Mapping) or hasattr(items, "columns"):
            raise TypeError(f"expected a list of items, not one {type_name(items)}")
        with Call(self._live(), timeout, cancellation) as call:
            inputs = []
            for index, item in enumerate(items):
                with in_item(index):
                    inputs.append(Input.of_either(item, top))
            return call.rank_many(inputs)

    def search(
        self,
        forest: Forest | Nodes | Mapping[str, Any],
        *,
        distinct_strings: bool = False,
        timeout: float | None = None,
        cancellation: Cancellation | None = None,
    ) -> Iterator[ForestTree]:
        """Offers a forest's trees, best first, and finds each only when it is asked for.

        The order is exact, but for a neural model. To apply that, `rank` the trees that you keep,
        or use `best`.

        Args:
            forest: A `Forest`, its nodes, or an item of JSON Lines that has one.
            distinct_strings: Offer only the best tree of each string. If you may reject trees,
                this would lose the strings whose best tree you reject.
            timeout, cancellation: As for `rank`, for the whole search.
        """
        with Call(self._live(), timeout, cancellation) as call:
            if (made := as_forest(forest)) is None:
                return iter(())
            call.set_context(ListInContext([], setting_of(forest), ""))
            return call.search(made._live(), bool(distinct_strings))

    def score(
        self,
        candidate: CandidateLike,
        context: _Context = None,
        *,
        timeout: float | None = None,
        cancellation: Cancellation | None = None,
    ) -> float:
        """One candidate's score, as in any list that the same model ranks without a neural one.

        A ranker with consensus refuses.
        """
        with Call(self._live(), timeout, cancellation) as call:
            given = in_context([candidate], context)
            structs, score = CandidateArray(1, columns(given)), c_double()
            call.set_context(given)
            call.run(c.realrank_ranker_score, structs.address, CANDIDATE_SIZE, byref(score))
            return score.value

    def explain(
        self,
        candidates: CandidateList,
        index: int,
        context: _Context = None,
        *,
        timeout: float | None = None,
        cancellation: Cancellation | None = None,
    ) -> Explanation:
        """Explains the score that `candidates[index]` has in this list."""
        with Call(self._live(), timeout, cancellation) as call:
            return call.explain(c.realrank_ranker_explain, in_context(candidates, context), index)

    def explain_difference(
        self,
        candidates: CandidateList,
        index: int,
        other: int,
        context: _Context = None,
        *,
        timeout: float | None = None,
        cancellation: Cancellation | None = None,
    ) -> Explanation:
        """Explains why `candidates[index]` is ahead of `candidates[other]`.

        It lists the features in which they differ, each with the first one's value less the
        other's. The score is the gap between them.
        """
        with Call(self._live(), timeout, cancellation) as call:
            given = in_context(candidates, context)
            return call.explain(c.realrank_ranker_explain_difference, given, index, other)

    def knows_feature(self, name: str) -> bool:
        """Whether the model has a weight for your feature of this name."""
        text = encode(name)
        return bool(c.realrank_ranker_knows_feature(self._live(), text, len(text)))

    def __getstate__(self) -> tuple[Options, tuple[str, ...]]:
        options = self._options
        self._live()
        options.check_picklable()
        return options, self.notes

    def __setstate__(self, state: tuple[Options, tuple[str, ...]]) -> None:
        self._options, self.notes = state
        self._handle = self._options.reopen()
        pass_on_warnings(c.realrank_ranker_next_warning, self._handle)
