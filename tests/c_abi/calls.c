/* Many inputs in one call, deadlines, cancelling, and structs of other sizes. */
#include <math.h>

#include "checks.h"

static realrank_forest *new_forest(const char *packed) {
    realrank_forest *forest;
    SUCCEEDS(realrank_forest_from_packed_string(packed, strlen(packed), &forest, &error));
    return forest;
}

static void each_input_gets_the_ranking_that_it_has_alone(realrank_ranker *ranker) {
    realrank_candidate list[] = {candidate("bark bark bark", NULL), candidate("dogs bark", NULL)};
    realrank_forest *forest = new_forest("{ bark bark bark | dogs bark | x x }");
    realrank_input inputs[3] = {{0}};
    inputs[0].candidates = list;
    inputs[0].count = 2;
    inputs[1].forest = forest;
    inputs[1].top = 2;
    realrank_ranking *rankings[4];
    SUCCEEDS(realrank_ranker_rank_many(ranker, inputs, 3, sizeof *inputs, SIZE, rankings, &error));
    SUCCEEDS(realrank_ranker_best(ranker, forest, 2, &rankings[3], &error));

    double alone[2], together[2];
    size_t order[2];
    realrank_exactness exactness[2] = {9, 9};
    SUCCEEDS(realrank_ranker_rank(ranker, list, 2, SIZE, alone, NULL, NULL, &error));
    realrank_ranking_values(rankings[0], together, NULL, order, exactness);
    REQUIRE(memcmp(alone, together, sizeof alone) == 0 && order[0] == 1 && exactness[1] == REALRANK_EXACT);
    REQUIRE(!realrank_ranking_tree(rankings[0], 0) && realrank_ranking_count(rankings[2]) == 0);
    for (int index = 1; index < 4; index += 2) {
        realrank_tree *best = realrank_ranking_tree(rankings[index], 0);
        REQUIRE(realrank_ranking_count(rankings[index]) == 2 && !realrank_ranking_tree(rankings[index], 2));
        REQUIRE(strcmp(realrank_tree_string(best, NULL), "dogs bark") == 0 && realrank_tree_score(best) == alone[1]);
        realrank_tree_free(best);
    }
    for (int index = 0; index < 4; index++) realrank_ranking_free(rankings[index]);

    inputs[2] = inputs[0];
    inputs[2].forest = forest;
    realrank_status status = realrank_ranker_rank_many(ranker, inputs, 3, sizeof *inputs, SIZE, rankings, &error);
    REQUIRE(realrank_error_item(error) == 2);
    FAILS(status, REALRANK_ERROR_ARGUMENT, "both");
    FAILS(realrank_ranker_rank_many(ranker, inputs, 1, 8, SIZE, rankings, &error), REALRANK_ERROR_ARGUMENT, "input_size");
    FAILS(realrank_ranker_best(ranker, NULL, 1, rankings, &error), REALRANK_ERROR_ARGUMENT, "`forest`");
    realrank_forest_free(forest);
}

static void a_stop_gives_its_status_and_leaves_the_ranker_usable(realrank_ranker *ranker) {
    realrank_candidate only = candidate("dogs bark", NULL);
    realrank_forest *forest = new_forest("{ bark | dogs }");
    realrank_cancellation *cancellation = realrank_cancellation_new();
    realrank_ranker *cancellable, *late, *timely;
    realrank_search *search;
    double score;
    SUCCEEDS(realrank_ranker_with_cancellation(ranker, cancellation, &cancellable, &error));
    SUCCEEDS(realrank_ranker_score(cancellable, &only, SIZE, &score, &error));
    realrank_cancellation_cancel(cancellation);
    realrank_cancellation_free(cancellation);
    FAILS(realrank_ranker_score(cancellable, &only, SIZE, &score, &error), REALRANK_ERROR_CANCELLED, "cancelled");

    SUCCEEDS(realrank_ranker_with_deadline(ranker, -1, &late, &error));
    FAILS(realrank_ranker_rank(late, &only, 1, SIZE, NULL, NULL, NULL, &error), REALRANK_ERROR_TIMED_OUT, "deadline");
    FAILS(realrank_ranker_search(late, forest, 0, &search, &error), REALRANK_ERROR_TIMED_OUT, "deadline");
    FAILS(realrank_ranker_with_deadline(ranker, NAN, &timely, &error), REALRANK_ERROR_ARGUMENT, "not a number");
    SUCCEEDS(realrank_ranker_with_deadline(ranker, INFINITY, &timely, &error));
    SUCCEEDS(realrank_ranker_score(timely, &only, SIZE, &score, &error));
    realrank_ranker_free(cancellable);
    realrank_ranker_free(late);
    realrank_ranker_free(timely);
    realrank_forest_free(forest);
}

static void tokenized_strings_are_split_at_white_space_only(realrank_ranker *ranker) {
    realrank_ranker *derived, *opened = new_ranker(OPTIONS("lm", "words.arpa", "tokenized", "true"));
    SUCCEEDS(realrank_ranker_for_tokenized(ranker, &derived, &error));
    realrank_ranker *rankers[] = {ranker, derived, opened};
    realrank_candidate only = candidate("dogs,bark", NULL);
    double scores[3];
    for (int index = 0; index < 3; index++) {
        SUCCEEDS(realrank_ranker_score(rankers[index], &only, SIZE, &scores[index], &error));
    }
    REQUIRE(scores[0] != scores[1] && scores[1] == scores[2]);
    realrank_ranker_free(derived);
    realrank_ranker_free(opened);
}

static void a_feature_may_have_fields_of_a_later_version(void) {
    struct {
        realrank_feature known;
        int64_t later;
    } features[2] = {{{"transfer", 8, 1.5}, 0}, {{"transfer", 8, 2}, 0}};
    realrank_ranker *ranker = new_ranker(OPTIONS("model", "transfer.weights"));
    realrank_candidate only = candidate("a", NULL);
    only.features = &features[0].known;
    only.feature_count = 1;
    double first, both;
    SUCCEEDS(realrank_ranker_score(ranker, &only, SIZE, &first, &error));
    only.feature_count = 2;
    only.feature_size = sizeof *features;
    SUCCEEDS(realrank_ranker_score(ranker, &only, SIZE, &both, &error));
    REQUIRE(first != 0 && both == first / 1.5 * 3.5);
    features[1].later = 1;
    FAILS(realrank_ranker_score(ranker, &only, SIZE, &both, &error), REALRANK_ERROR_ARGUMENT, "older library");
    realrank_ranker_free(ranker);
}

static void a_tree_gives_its_words(void) {
    const char *tree = "(S (N Dogs) (-NONE- *) (V bark) (X -LRB-))";
    realrank_text *words;
    SUCCEEDS(realrank_text_from_tree(tree, strlen(tree), &words, &error));
    REQUIRE(strcmp(realrank_text_string(words, NULL), "Dogs bark (") == 0);
    realrank_text_free(words);
    FAILS(realrank_text_from_tree(tree, 5, &words, &error), REALRANK_ERROR_SYNTAX, "");
}

int main(void) {
    realrank_ranker *ranker = new_ranker(OPTIONS("lm", "words.arpa"));
    each_input_gets_the_ranking_that_it_has_alone(ranker);
    a_stop_gives_its_status_and_leaves_the_ranker_usable(ranker);
    tokenized_strings_are_split_at_white_space_only(ranker);
    realrank_ranker_free(ranker);
    a_feature_may_have_fields_of_a_later_version();
    a_tree_gives_its_words();
    puts("the contract holds");
}
