"""Answers the question named on the command line with outside tools, from JSON to JSON."""

import csv
import io
import itertools
import json
import sys

import numpy as np
import pandas as pd
from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.significance import PairedTest
from scipy import stats


def bleu(corpus):
    hypotheses, references = corpus["hypotheses"], corpus["references"]
    options = {"tokenize": "none"} if corpus["tokenized"] else {"lowercase": True}
    if corpus.get("chinese"):
        options["tokenize"] = "zh"
    smoothed = BLEU(smooth_method="add-k", effective_order=True, **options)
    columns = list(zip(*references, strict=True))
    return {
        "corpus": BLEU(force=True, **options).corpus_score(hypotheses, columns).score,
        "sentences": [
            smoothed.sentence_score(*pair).score
            for pair in zip(hypotheses, references, strict=True)
        ],
    }


def chrf(corpus):
    metric = CHRF(lowercase=not corpus["nbest"])
    columns = list(zip(*corpus["references"], strict=True))
    return metric.corpus_score(corpus["hypotheses"], columns).score


def bootstrap(study):
    systems = list(zip(["first", "second"], study["systems"], strict=True))
    metrics = {"BLEU": BLEU(), "chrF2": CHRF()}
    results = PairedTest(systems, metrics, study["references"], test_type="bs")()[1]
    return [results[name][1].p_value for name in metrics]


def csv_rows(text):
    frame = pd.read_csv(io.StringIO(text))
    rows = list(csv.reader(io.StringIO(text), strict=True))
    assert [len(row) for row in rows] == [len(frame.columns)] * (len(frame) + 1)
    systems = frame[frame["table"] == "systems"]
    return [list(row) for row in zip(systems["system"], systems["exact match"], strict=True)]


def sign_test(first, second):
    differences = np.subtract(first, second)
    trials = np.count_nonzero(differences)
    return stats.binomtest(int(np.sum(differences > 0)), trials).pvalue if trials else 1.0


def paired(samples):
    t_test = np.nan_to_num(stats.ttest_rel(*samples).pvalue, nan=1.0)
    return [sign_test(*samples), stats.wilcoxon(*samples).pvalue, t_test]


def intervals(sample):
    values = sample["values"]
    wilson = stats.binomtest(sample["right"], len(values)).proportion_ci(method="wilson")
    return [list(wilson), list(stats.ttest_1samp(values, 0).confidence_interval())]


def judges(study):
    choices = [question["choices"] for question in study["key"]["questions"]]
    ranks = [[stats.rankdata(row) for row in sheet] for sheet in study["sheets"]]
    # Indexed by judge, item and system.
    given = np.array([[row[at] for row, at in zip(sheet, choices, strict=True)] for sheet in ranks])
    firsts = [[set(np.flatnonzero(row == row.min())) for row in sheet] for sheet in ranks]

    def agreement(group):
        return 100 * np.mean([bool(set.intersection(*sets)) for sets in zip(*group, strict=True)])

    def rhos(judge):
        others = np.delete(np.arange(len(ranks)), judge)
        by_item = [
            stats.spearmanr(row, np.mean([ranks[other][item] for other in others], 0)).statistic
            for item, row in enumerate(ranks[judge])
        ]
        by_system = stats.spearmanr(given[judge].sum(0), given[others].sum((0, 1))).statistic
        return {"item_rho": np.nanmean(by_item), "system_rho": by_system}

    return {
        "systems": [
            {"sum_of_ranks": own.sum(), "mean_sum": own.sum(0).mean(), "mean_rank": own.mean()}
            for own in given.T
        ],
        "judges": [rhos(judge) for judge in range(len(ranks))],
        "pairs": [
            {"sign_test": sign_test(*pair)} for pair in itertools.combinations(given.sum(0).T, 2)
        ],
        "agreement": {
            "pairwise": np.mean([agreement(pair) for pair in itertools.combinations(firsts, 2)]),
            "unanimous": agreement(firsts),
        },
    }


if __name__ == "__main__":
    answers = [bleu, chrf, bootstrap, csv_rows, paired, intervals, judges]
    answer = {each.__name__: each for each in answers}[sys.argv[1]]
    with open(sys.argv[2], encoding="utf-8") as cases:
        json.dump([answer(case) for case in json.load(cases)], sys.stdout)
