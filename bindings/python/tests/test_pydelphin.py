import sys

import pytest
from delphin import ace, derivation, interface
from fixtures import EXPECTED, ITEMS, answer

import realrank

CANDIDATES = ITEMS["scripts"]
MRS = "[ TOP: h0 RELS: < > ]"


@pytest.fixture
def stand_in_for_ace(tmp_path):
    """Arguments that make PyDelphin run a program which answers every input with `output`."""

    def arguments(output):
        program = tmp_path / "ace"
        program.write_text(
            f"#!{sys.executable}\n"
            "import sys\n"
            "if '-V' in sys.argv:\n"
            "    sys.exit(print('ACE version 0.9.34'))\n"
            "for line in sys.stdin:\n"
            f"    print({output!a}, flush=True)\n"
        )
        program.chmod(0o755)
        return {"grm": "unused.dat", "executable": program}

    return arguments


def tsdb_results(candidates, with_surface):
    def result(candidate):
        escaped = candidate["derivation"].replace('"', '\\"')
        surface = f'(:surface . "{candidate["string"]}")' if with_surface else ""
        return f'({surface} (:derivation ." {escaped}") (:mrs ."{MRS}") (:score . 1.25))'

    return f"(:results . ({' '.join(map(result, candidates))})) (:readings . {len(candidates)})"


def interact(process, datum):
    with process:
        response = process.interact(datum)
    process._p.stdout.close()
    return response


def test_a_response_from_the_generator(ranker, stand_in_for_ace):
    generator = ace.ACEGenerator(**stand_in_for_ace(tsdb_results(CANDIDATES, True)))
    response = interact(generator, MRS)
    for given in response, response.results(), response["results"], dict(response):
        assert answer(ranker.rank(given)) == EXPECTED["scripts"]
    best = ranker.rank(response)[0]
    assert (best.string, best.candidate.derivation().entity) == ("犬 が 吠える", "subj-head")


def test_a_response_from_the_generators_plain_output(ranker, stand_in_for_ace):
    lines = "".join(f"{one['string']}\nDTREE =  {one['derivation']}\n" for one in CANDIDATES)
    arguments = stand_in_for_ace(lines + "NOTE: tsdb parse: (:readings . 3)")
    generator = ace.ACEGenerator(**arguments, cmdargs=["--show-realization-trees"], tsdbinfo=False)
    assert answer(ranker.rank(interact(generator, MRS))) == EXPECTED["scripts"]


def test_a_parsers_readings_share_the_input(ranker, stand_in_for_ace):
    parser = ace.ACEParser(**stand_in_for_ace(tsdb_results(CANDIDATES, False) + "\n\n"))
    response = interact(parser, "犬 が 吠える")
    pairs = [("犬 が 吠える", one["derivation"]) for one in CANDIDATES]
    assert ranker.rank(response).scores == ranker.rank(pairs).scores
    assert "surface" not in response["results"][0]


def test_a_response_without_results(ranker):
    assert not ranker.rank(interface.Response(results=[]))


@pytest.mark.parametrize("item", ["scripts", "alone"])
def test_derivations_keep_their_lexical_types(ranker, item):
    strings = [one["string"] for one in ITEMS[item]]
    trees = [derivation.from_string(one["derivation"]) for one in ITEMS[item]]
    pairs = list(zip(strings, trees, strict=True))
    assert answer(ranker.rank(pairs)) == EXPECTED[item]
    from_the_web = [interface.Result(surface=s, derivation=tree.to_dict()) for s, tree in pairs]
    assert answer(ranker.rank(from_the_web)) == EXPECTED[item]


def test_derivations_alone(import_model):
    ranker = realrank.Ranker(import_model('0.5 1 (0) n_le "\\"Bär\\""\n0.25 1 (0) np n_le'))
    text = '(root (1 np 0.5 0 1 (2 ^bär_n@n_le 0 0 1 ("\\"Bär\\"" 7 "token [ +FORM \\"x\\" ]"))))'
    tree = derivation.from_string(text)
    assert ranker.rank([tree]).scores == [ranker.score((None, text))] == [0.75]
    with pytest.raises(TypeError, match="a list of candidates"):
        ranker.rank(tree)
