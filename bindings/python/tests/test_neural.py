import pickle

import pytest
import uniform_llama

import realrank


def test_a_neural_model_rescores_the_best_strings(import_model, tmp_path):
    uniform_llama.write(tmp_path)
    model = import_model("1 word-count")
    try:
        ranker = realrank.Ranker(model, neural=tmp_path, neural_weight=0.5, neural_best=2)
    except realrank.ArgumentError as error:
        assert "--features neural" in str(error)
        pytest.skip("the library was built without the neural model")
    ranking = pickle.loads(pickle.dumps(ranker)).rank(["a b c", "a b", "a"])
    per_letter = 0.5 * uniform_llama.LN_PROB
    assert ranking.scores[:2] == pytest.approx([3 + 5 * per_letter, 2 + 3 * per_letter])
    assert ranking.order == [1, 0, 2]
