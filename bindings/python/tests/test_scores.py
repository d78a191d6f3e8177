import math
import os
import shutil
import subprocess
import sys
from collections import ChainMap, Counter
from fractions import Fraction

import fixtures
import pytest
from fixtures import EXPECTED, ITEMS, answer, answers

import realrank


def test_scores_have_the_bits_that_c_gets(ranker):
    assert answers(ranker) == EXPECTED


def test_a_score_worked_out_from_the_fixture_files(ranker):
    trees = 0.731 + 0.157 + 0.401 + 0.523 + 0.127
    log10_prob = -0.31 - 0.41 - 0.59 - 0.73 + (-0.19 - 1.11) - 0.03
    measures = 0.41 * log10_prob * math.log(10) + 0.07 * 5
    own = -0.3 + 0.7 * -1.9 - 0.35 * 1
    assert ranker.score(ITEMS["everything"][0]) == pytest.approx(trees + measures + own, abs=1e-6)


@pytest.mark.skipif(sys.platform != "linux", reason="needs glibc's locales")
@pytest.mark.parametrize(("name", "seen"), [("C", ". ascii"), ("de_DE.ISO-8859-1", ", iso8859-1")])
def test_the_locale_changes_nothing(prepared, model_path, lm_path, tmp_path, name, seen):
    accented = shutil.copy(model_path, tmp_path / "Bären.model")
    settings = {"LOCPATH": str(prepared / "locales"), "LC_ALL": name, "PYTHONUTF8": "0"}
    command = [sys.executable, fixtures.__file__, accented, lm_path]
    assert subprocess.check_output(command, env=os.environ | settings, text=True).strip() == seen


@pytest.mark.parametrize(
    "form",
    [
        lambda index, string, tree: (string, tree),
        lambda index, string, tree: [string, tree],
        lambda index, string, tree: realrank.Candidate(string, tree),
        lambda index, string, tree: ChainMap({"string": string}, {"derivation": tree, "gold": 1}),
        lambda index, string, tree: [(string, tree), realrank.Candidate(string, tree)][index % 2],
    ],
)
def test_every_form_of_candidate_scores_alike(ranker, form):
    given = [form(i, one["string"], one["derivation"]) for i, one in enumerate(ITEMS["scripts"])]
    ranking = ranker.rank(iter(given))
    assert answer(ranking) == EXPECTED["scripts"]
    assert ranking[0].candidate is given[2]
    assert ranking[0].string == "犬 が 吠える"


def test_an_item_of_json_lines_is_a_list(ranker):
    assert answer(ranker.rank({"id": 1, "candidates": ITEMS["base"]})) == EXPECTED["base"]


def test_numbers_of_any_kind_and_empty_features(ranker):
    first, second, third = ITEMS["features"]
    given = [first, second | {"features": {"transfer": Fraction(-1, 10)}}, third | {"features": {}}]
    assert answer(ranker.rank(given)) == EXPECTED["features"]
    assert ranker.score(third | {"features": {}}) == ranker.score(third)


def test_a_ranking_reads_best_first(ranker):
    ranking = ranker.rank(ITEMS["ties"])
    assert [one.index for one in ranking] == ranking.order == [1, 3, 0, 2]
    assert (len(ranking), ranking[:2], ranking[-1].index) == (4, list(ranking)[:2], 2)
    total = sum(map(math.exp, ranking.scores))
    for one in ranking:
        assert one.probability == pytest.approx(math.exp(one.score) / total)


def test_an_empty_list_gives_an_empty_ranking(ranker):
    assert not ranker.rank([])


def test_strings_and_the_options_for_language_models(lm_path):
    strings = ["Straße die.", "Die Bären."]
    lm = realrank.LanguageModel(lm_path)
    ln_probs = [lm.log10_prob(string) * math.log(10) for string in strings]
    assert realrank.Ranker(lm=lm).rank(strings).scores == pytest.approx(ln_probs)
    twice_a_quarter = realrank.Ranker(lm=[lm, lm_path], lm_weight=0.25)
    assert twice_a_quarter.rank(strings).scores == pytest.approx([p / 2 for p in ln_probs])
    tokenized = realrank.Ranker(lm=lm, tokenized=True)
    assert tokenized.score("die bären .") == pytest.approx(ln_probs[1])
    assert tokenized.score("Die Bären.") < ln_probs[1]


def test_a_null_character_does_not_end_a_string(lm_path):
    ranker = realrank.Ranker(lm=lm_path)
    assert ranker.score("die \0 Bären") != ranker.score("die")


def test_files_open_from_bytes_and_rankers_keep_them(model_path, lm_path):
    with (
        realrank.Model.from_bytes(model_path.read_bytes()) as model,
        realrank.LanguageModel.from_bytes(bytearray(lm_path.read_bytes())) as lm,
    ):
        ranker = realrank.Ranker(model, lm)
    assert answers(ranker) == EXPECTED


def test_weights_by_name(model_path):
    model = realrank.Model(model_path)
    assert model.weight("feature Lücken") == pytest.approx(-0.35)
    assert model.weight("feature absent") is None


def test_an_explanation_sums_to_the_score(ranker):
    candidates = ITEMS["everything"]
    explanation = ranker.explain(candidates, -1)
    assert explanation.score == ranker.rank(candidates).scores[2]
    parts = {part.name: part for part in explanation.contributions}
    assert sum(part.contribution for part in parts.values()) == pytest.approx(explanation.score)
    assert parts["feature Lücken"][1:] == pytest.approx((3, -0.35, -1.05))


def test_a_difference_lists_only_what_separates_two_candidates(ranker):
    candidates = ITEMS["everything"]
    ranking = ranker.rank(candidates)
    winner, runner_up = ranking[0], ranking.runner_up
    lead = ranker.explain_difference(candidates, winner.index, runner_up.index)
    assert lead.score == pytest.approx(winner.score - runner_up.score)
    values = Counter()
    for sign, one in (1, winner), (-1, runner_up):
        for part in ranker.explain(candidates, one.index).contributions:
            values[part.name] += sign * part.value
    differing = {name: value for name, value in values.items() if value}
    assert 0 < len(differing) < len(values)
    assert {part.name: part.value for part in lead.contributions} == pytest.approx(differing)


def test_the_runner_up_is_another_sentence_if_there_is_one(ranker):
    ties = ITEMS["ties"]
    assert ranker.rank(ties).runner_up.index == 0
    assert ranker.rank([ties[1], ties[3]]).runner_up.index == 1
    assert ranker.rank(ties[:1]).runner_up is None


def test_a_packed_string_expands():
    assert realrank.expand_packed_string("Die { Bären | Füchse } schlafen.") == [
        "Die Bären schlafen.",
        "Die Füchse schlafen.",
    ]


def test_a_packed_xle_term_expands_and_ranks(import_model):
    readings = realrank.expand_packed_xle(
        """fstructure('Bären', [], [choice([A1,A2], 1)], [],
        [cf(1,eq(attr(var(0),'PRED'),semform('Bär',1,[],[])))],
        [cf(A1,subtree(2,'N',-,1)), cf(A2,subtree(2,'NAME',-,1)), cf(1,phi(2,var(0))),
         cf(1,terminal(1,'Bären',[1])), cf(1,phi(1,var(0))), cf(1,surfaceform(1,'Bären',1,7))])."""
    )
    ranking = realrank.Ranker(import_model("0.25 cs_label N\n1.5 cs_label NAME")).rank(readings)
    assert [(one.candidate.name, one.string, one.score) for one in ranking] == [
        ("A2", "Bären", 1.5),
        ("A1", "Bären", 0.25),
    ]
