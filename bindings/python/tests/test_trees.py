import random
import subprocess
import sys

import nltk
import pandas
import pytest
from nltk import Tree
from nltk.grammar import FeatStructNonterminal

import realrank
from realrank import Candidate, Ranker

TEXT = "(S (N Dogs) (V bark))"
DERIVATION = '(2 r 0 0 1 (1 dog@n 0 0 1 ("dogs")))'


@pytest.fixture
def rules(import_model):
    with Ranker(import_model("1.5 1 (0) S N V\n")) as ranker:
        yield ranker


@pytest.mark.parametrize(
    "tree",
    [
        TEXT,
        Tree.fromstring(TEXT),
        Tree.fromstring(f"( {TEXT} )"),
        nltk.ParentedTree.fromstring(TEXT),
        nltk.ImmutableTree.fromstring(TEXT),
        nltk.ProbabilisticTree("S", list(Tree.fromstring(TEXT)), prob=0.5),
        Tree(nltk.Nonterminal("S"), [("Dogs", "N"), ("bark", "V")]),
    ],
)
def test_a_tree_is_scored_in_every_form(rules, tree):
    forms = [(None, tree), ("Dogs bark", tree), [None, tree], {"tree": tree}, Candidate(tree=tree)]
    if not isinstance(tree, str):
        forms.append(tree)
    frame = pandas.DataFrame({"tree": [tree, tree]})
    for candidates in [forms, frame, *([form] for form in forms)]:
        ranking = rules.rank(candidates)
        assert {(one.score, one.string) for one in ranking} == {(1.5, "Dogs bark")}


@pytest.mark.filterwarnings("ignore::realrank.UnknownStructureWarning")
def test_a_derivation_is_used_before_a_tree(rules):
    both = {"derivation": DERIVATION, "tree": TEXT}
    assert rules.rank([both, Candidate(**both), both | {"tree": ["S"]}]).scores == [0, 0, 0]
    assert rules.rank([both, {"tree": TEXT}]).scores == [0, 1.5]
    assert rules.rank([("a", DERIVATION), ("b", TEXT)]).scores == [0, 1.5]
    assert rules.rank([both])[0].string is None


def test_mistakes_say_what_to_write(rules):
    tree = Tree.fromstring(TEXT)
    for one in [tree, ("Dogs bark", tree), ("Dogs bark", TEXT)]:
        with pytest.raises(TypeError, match="put a single candidate in a list"):
            rules.rank(one)
    with pytest.raises(TypeError, match="give it as `tree`"):
        rules.score({"derivation": tree})
    with pytest.raises(TypeError, match="or an nltk.Tree, not list"):
        rules.score({"tree": ["S", "Dogs"]})
    with pytest.raises(realrank.ParseError, match="broken tree") as caught:
        rules.rank([("a", TEXT), ("b", "(S (N Dogs)")])
    assert (caught.value.candidate, caught.value.offset) == (1, 11)
    tree.append(tree)
    with pytest.raises(TypeError, match="contains itself"):
        rules.score(tree)


def test_a_tree_may_be_deeper_than_pythons_stack(rules):
    tree = Tree.fromstring(TEXT)
    for _ in range(5000):
        tree = Tree("X", [tree])
    best = rules.rank([tree])[0]
    assert (best.score, best.string) == (1.5, "Dogs bark")


def test_feature_labels_are_those_that_nltk_prints(import_model):
    label = FeatStructNonterminal("NP[NUM='sg', SEM=<dog(x)>]")
    tree = Tree("S", [Tree(label, ["Rex"]), Tree("V", ["barks"])])
    with Ranker(import_model("2 1 (0) S NP[NUM='sg',_SEM=<dog(x)>] V\n")) as ranker:
        ranking = ranker.rank([tree, {"tree": str(tree)}])
    assert [(one.score, one.string) for one in ranking] == [(2, "Rex barks")] * 2


@pytest.mark.filterwarnings("ignore::realrank.RankerWarning")
def test_any_labels_and_leaves_survive():
    chance = random.Random(1)

    def text():
        return "".join(chance.choices('()[]\\ \n"aé', k=chance.randrange(6)))

    def tree(depth):
        count = chance.randrange(4)
        daughters = [
            tree(depth - 1) if chance.random() < depth / 3 else text() for _ in range(count)
        ]
        return Tree(text(), daughters)

    trees = [Tree(text(), [tree(2), "dog"]) for _ in range(500)]
    sentences = [" ".join(" ".join(one.leaves()).split()) for one in trees]
    with Ranker.starter() as starter:
        ranking = starter.rank(trees)
        assert ranking.scores == starter.rank(sentences).scores
    letters = [sentences[index].replace(" ", "") for index in ranking.order]
    assert [one.string.replace(" ", "") for one in ranking] == letters


def test_the_words_shown_are_those_that_are_scored():
    text = r"( (S (-LRB- -LRB-) (-NONE- *-1) (CD 1\/2) (NP[A=<f(x)>, B=1]/X cup\)) (N of tea)))"
    with Ranker.starter() as starter:
        for tree in [text, Tree("S", ["-LRB-", Tree("-NONE-", ["*"]), r"1\/2", "cup) of tea"])]:
            best = starter.rank([{"tree": tree}])[0]
            assert best.string == "(1/2 cup) of tea"
            assert best.score == starter.score("( 1/2 cup) of tea")


def test_nltk_is_not_imported():
    program = "import realrank, sys; assert 'nltk' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True)
