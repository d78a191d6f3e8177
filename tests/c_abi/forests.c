/* Forests and their search. */
#include "checks.h"

#define ALTERNATIVE_SIZE sizeof(realrank_alternative)

static realrank_alternative word(const char *surface) {
    realrank_alternative made = {0};
    made.surface = surface;
    made.surface_len = strlen(surface);
    return made;
}

static realrank_alternative rule(const size_t *daughters) {
    realrank_alternative made = {0};
    made.daughters = daughters;
    made.daughter_count = 2;
    return made;
}

static const size_t FORWARD[] = {0, 1}, BACKWARD[] = {1, 0}, COUNTS[] = {2, 2, 2};

/* Eight trees of two words, of which two say "dogs dogs". */
static realrank_forest *two_words(void) {
    realrank_alternative alternatives[] = {
        word("dogs"), word("cats"), word("bark"), word("dogs"), rule(FORWARD), rule(BACKWARD)};
    realrank_forest *forest;
    SUCCEEDS(realrank_forest_new(COUNTS, 3, alternatives, ALTERNATIVE_SIZE, &forest, &error));
    return forest;
}

/* Checks each tree, and returns how many there were. */
static int search_through(int32_t distinct_strings) {
    realrank_ranker *ranker = new_ranker(OPTIONS("lm", "../v1/v1.lm"));
    realrank_ranker *judge = new_ranker(OPTIONS("lm", "../v1/v1.lm"));
    realrank_forest *forest = two_words();
    realrank_search *search;
    REQUIRE(realrank_forest_tree_count(forest) == 8);
    SUCCEEDS(realrank_ranker_search(ranker, forest, distinct_strings, &search, &error));
    realrank_ranker_free(ranker);
    realrank_forest_free(forest);

    const char *surfaces[2][2] = {{"dogs", "cats"}, {"bark", "dogs"}};
    /* One more than the id that each word has had. */
    size_t seen[2][2] = {{0}};
    double last = 0, score;
    int count = 0;
    for (realrank_tree *tree;; count++) {
        SUCCEEDS(realrank_search_next(search, &tree, &error));
        if (!tree) break;
        realrank_candidate listed = candidate(realrank_tree_string(tree, NULL), NULL);
        SUCCEEDS(realrank_ranker_score(judge, &listed, SIZE, &score, &error));
        REQUIRE(realrank_tree_score(tree) == score && score <= last);
        last = score;

        size_t ids[3], nodes[3], taken[3];
        char spelt[16];
        REQUIRE(realrank_tree_subtree_count(tree) == 3 && !realrank_tree_derivation(tree, NULL));
        realrank_tree_subtrees(tree, ids, nodes, taken);
        realrank_tree_subtrees(tree, NULL, NULL, NULL);
        sprintf(spelt, "%s %s", surfaces[nodes[0]][taken[0]], surfaces[nodes[1]][taken[1]]);
        REQUIRE(strcmp(spelt, listed.string) == 0 && nodes[2] == 2 && taken[2] == nodes[0]);
        for (int place = 0; place < 2; place++) {
            size_t *earlier = &seen[nodes[place]][taken[place]];
            REQUIRE(*earlier == 0 || *earlier == ids[place] + 1);
            *earlier = ids[place] + 1;
        }
        realrank_tree_free(tree);
    }
    realrank_search_free(search);
    realrank_ranker_free(judge);
    return count;
}

static void entries_give_a_derivation(void) {
    realrank_alternative only = word("Dogs");
    only.entry = "dog_n1";
    only.entry_len = 6;
    realrank_ranker *ranker = new_ranker(OPTIONS("lm", "../v1/v1.lm"));
    realrank_forest *forest;
    realrank_search *search;
    realrank_tree *tree;
    SUCCEEDS(realrank_forest_new((size_t[]){1}, 1, &only, ALTERNATIVE_SIZE, &forest, &error));
    SUCCEEDS(realrank_ranker_search(ranker, forest, 0, &search, &error));
    SUCCEEDS(realrank_search_next(search, &tree, &error));
    realrank_search_free(search);
    size_t length;
    const char *derivation = realrank_tree_derivation(tree, &length);
    REQUIRE(length == strlen(derivation) && strstr(derivation, " dog_n1 ") && strstr(derivation, "\"Dogs\""));
    realrank_tree_free(tree);
    realrank_forest_free(forest);
    realrank_ranker_free(ranker);
}

static void a_packed_string_is_a_forest(void) {
    const char *packed = "{dogs|cats} {bark|run|sleep}";
    realrank_forest *forest;
    SUCCEEDS(realrank_forest_from_packed_string(packed, strlen(packed), &forest, &error));
    REQUIRE(realrank_forest_tree_count(forest) == 6);
    realrank_forest_free(forest);
    FAILS(realrank_forest_from_packed_string(packed, 5, &forest, &error), REALRANK_ERROR_SYNTAX, "");
}

static void a_template_takes_one_call(void) {
    const char *text = "{a|an} {x}";
    realrank_slot slot = {"x", 1, "{egg}", 5};
    realrank_ranker *ranker = new_ranker(OPTIONS("lm", "../v1/v1.lm"));
    realrank_ranking *ranking;
    SUCCEEDS(realrank_ranker_best_of_template(ranker, text, strlen(text), &slot, 1, 5, &ranking, &error));
    realrank_tree *tree = realrank_ranking_tree(ranking, 0);
    REQUIRE(realrank_ranking_count(ranking) == 2 && strstr(realrank_tree_string(tree, NULL), " {egg}"));
    realrank_tree_free(tree);
    realrank_ranking_free(ranking);
    FAILS(realrank_ranker_best_of_template(ranker, text, 4, NULL, 0, 1, &ranking, &error), REALRANK_ERROR_SYNTAX,
          "never closed");
    realrank_ranker_free(ranker);
}

static void faults_are_named(void) {
    realrank_alternative alternatives[] = {word("a"), word("b"), word("\xff"), rule(FORWARD)};
    realrank_forest *forest = NULL;
    FAILS(realrank_forest_new(COUNTS, 2, alternatives, ALTERNATIVE_SIZE, &forest, &error),
          REALRANK_ERROR_SYNTAX, "node 1, alternative 0");
    alternatives[2] = word("c");
    realrank_status status = realrank_forest_new(COUNTS, 2, alternatives, ALTERNATIVE_SIZE, &forest, &error);
    REQUIRE(status != REALRANK_OK);
    FAILS(status, status, "node 1, alternative 1");
    FAILS(realrank_forest_new(COUNTS, 1, alternatives, 8, &forest, &error), REALRANK_ERROR_ARGUMENT, "sizeof");
    FAILS(realrank_forest_new(COUNTS, 1, NULL, ALTERNATIVE_SIZE, &forest, &error), REALRANK_ERROR_ARGUMENT, "null");
    REQUIRE(!forest && realrank_forest_tree_count(NULL) == 0 && !realrank_tree_string(NULL, NULL));

    realrank_ranker *ranker = new_ranker(OPTIONS("lm", "../v1/v1.lm", "search-limit", "2"));
    realrank_search *search;
    forest = two_words();
    FAILS(realrank_ranker_search(ranker, forest, 0, &search, &error), REALRANK_ERROR_LIMIT, "search-limit");
    realrank_forest_free(forest);
    realrank_ranker_free(ranker);
}

int main(void) {
    REQUIRE(search_through(0) == 8 && search_through(1) == 7);
    entries_give_a_derivation();
    a_packed_string_is_a_forest();
    a_template_takes_one_call();
    faults_are_named();
    puts("the contract holds");
}
