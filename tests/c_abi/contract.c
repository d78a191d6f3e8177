/* Checks what the header promises of ranking. Usage: contract MODEL LM */
#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "checks.h"

enum { THREADS = 8, ROUNDS = 200, MAX_DEPTH = 10000 };

static realrank_ranker *ranker;
static realrank_candidate pair[2];
static double expected[2];

static void ranks_as_before(void) {
    double scores[2];
    SUCCEEDS(realrank_ranker_rank(ranker, pair, 2, SIZE, scores, NULL, NULL, &error));
    REQUIRE(memcmp(scores, expected, sizeof scores) == 0);
}

static void refuses(realrank_candidate bad, realrank_status status, const char *text, long offset) {
    realrank_candidate list[2] = {pair[0], bad};
    double untouched[2] = {7, 7};
    realrank_status found = realrank_ranker_rank(ranker, list, 2, SIZE, untouched, NULL, NULL, &error);
    REQUIRE(realrank_error_candidate(error) == 1 && realrank_error_offset(error) == offset);
    FAILS(found, status, text);
    REQUIRE(untouched[0] == 7 && untouched[1] == 7);
    ranks_as_before();
}

static void bad_candidates(void) {
    refuses(candidate("", "(1 s 0 0 x"), REALRANK_ERROR_SYNTAX, "candidate 1, byte 9", 9);
    refuses(candidate("ab\xff", pair[0].derivation), REALRANK_ERROR_SYNTAX, "UTF-8 in `string`", 2);
    refuses(candidate("", "(1 \xc3"), REALRANK_ERROR_SYNTAX, "UTF-8 in `derivation`", 3);
    refuses(candidate("", NULL), REALRANK_ERROR_MISMATCH, "needs a derivation", -1);
    realrank_candidate bad = pair[1];
    bad.string = NULL;
    refuses(bad, REALRANK_ERROR_ARGUMENT, "`string` is a null pointer", -1);
    bad.string_len = (size_t)-1;
    refuses(bad, REALRANK_ERROR_LIMIT, "16 MiB", -1);
    realrank_feature feature = {"transfer", 8, NAN};
    bad = pair[1];
    bad.features = &feature;
    bad.feature_count = 1;
    refuses(bad, REALRANK_ERROR_ARGUMENT, "\"transfer\" is NaN", -1);
    bad = pair[1];
    bad.base = -1;
    refuses(bad, REALRANK_ERROR_ARGUMENT, "has_base", -1);
}

static void bad_calls(void) {
    double score;
    FAILS(realrank_ranker_score(NULL, pair, SIZE, &score, &error), REALRANK_ERROR_ARGUMENT, "`ranker`");
    FAILS(realrank_ranker_score(ranker, NULL, SIZE, &score, &error), REALRANK_ERROR_ARGUMENT, "null");
    FAILS(realrank_ranker_score(ranker, pair, SIZE, NULL, &error), REALRANK_ERROR_ARGUMENT, "`score`");
    FAILS(realrank_ranker_score(ranker, pair, 8, &score, &error), REALRANK_ERROR_ARGUMENT, "sizeof");
    FAILS(realrank_ranker_rank(ranker, pair, 1000001, SIZE, NULL, NULL, NULL, &error),
          REALRANK_ERROR_LIMIT, "1000000");
    REQUIRE(realrank_ranker_score(NULL, NULL, 0, NULL, NULL) == REALRANK_ERROR_ARGUMENT);
    SUCCEEDS(realrank_ranker_rank(ranker, NULL, 0, SIZE, NULL, NULL, NULL, &error));
    REQUIRE(realrank_ranker_knows_feature(ranker, "transfer", 8));
    REQUIRE(!realrank_ranker_knows_feature(ranker, "transfer", 7));
    REQUIRE(!realrank_ranker_knows_feature(ranker, NULL, 8) && !realrank_ranker_knows_feature(NULL, "", 0));
    realrank_model_free(NULL);
    realrank_lm_free(NULL);
    realrank_options_free(NULL);
    realrank_ranker_free(NULL);
    realrank_explanation_free(NULL);
    realrank_list_free(NULL);
}

static void files_and_bytes(const char *model_path, const char *lm_path) {
    static char bytes[1 << 20];
    FILE *file = fopen(model_path, "rb");
    size_t len = fread(bytes + 1, 1, sizeof bytes - 1, file);
    fclose(file);
    realrank_model *model = NULL;
    realrank_ranker *lacking = NULL;
    FAILS(realrank_model_open("no such file", &model, &error), REALRANK_ERROR_IO, "no such file");
    FAILS(realrank_model_open(lm_path, &model, &error), REALRANK_ERROR_BAD_FILE, "not a model");
    FAILS(realrank_model_from_bytes(bytes + 1, len - 1, &model, &error), REALRANK_ERROR_BAD_FILE, "cut");
    REQUIRE(model == NULL);
    SUCCEEDS(realrank_model_from_bytes(bytes + 1, len, &model, &error));
    memset(bytes, 0, sizeof bytes);
    SUCCEEDS(realrank_model_verify(model, &error));
    FAILS(realrank_ranker_new(model, NULL, 0, NULL, &lacking, &error), REALRANK_ERROR_MISMATCH, "missing");
    realrank_model_free(model);
}

static void a_newer_caller(void) {
    struct { realrank_candidate known; double newer; } list[2] = {{pair[0], 0}, {pair[1], 0}};
    double scores[2];
    SUCCEEDS(realrank_ranker_rank(ranker, &list->known, 2, sizeof *list, scores, NULL, NULL, &error));
    REQUIRE(memcmp(scores, expected, sizeof scores) == 0);
    list[1].newer = 1;
    FAILS(realrank_ranker_rank(ranker, &list->known, 2, sizeof *list, scores, NULL, NULL, &error),
          REALRANK_ERROR_ARGUMENT, "older library");
}

static void an_older_caller(void) {
    enum { OLD_SIZE = offsetof(realrank_candidate, structure_kind) };
    /* On the heap, where the memory checkers see a read or write past the end. */
    char *old = malloc(2 * OLD_SIZE);
    realrank_candidate *array = (realrank_candidate *)old;
    for (int i = 0; i < 2; i++) memcpy(old + i * OLD_SIZE, &pair[i], OLD_SIZE);
    double scores[2];
    SUCCEEDS(realrank_ranker_rank(ranker, array, 2, OLD_SIZE, scores, NULL, NULL, &error));
    REQUIRE(memcmp(scores, expected, sizeof scores) == 0);

    realrank_list *list;
    SUCCEEDS(realrank_list_from_packed_string("{a|bc}", 6, &list, &error));
    FAILS(realrank_list_candidates(list, array, OLD_SIZE - 8, &error), REALRANK_ERROR_ARGUMENT, "sizeof");
    SUCCEEDS(realrank_list_candidates(list, array, OLD_SIZE, &error));
    for (int i = 0; i < 2; i++) {
        realrank_candidate wanted = candidate(realrank_list_string(list, i, NULL), NULL);
        REQUIRE(memcmp(old + i * OLD_SIZE, &wanted, OLD_SIZE) == 0);
    }
    realrank_list_free(list);
    free(old);
}

static void structures_by_kind(void) {
    realrank_candidate named = candidate(pair[1].string, NULL);
    named.structure = pair[1].derivation;
    named.structure_len = pair[1].derivation_len;
    refuses(named, REALRANK_ERROR_ARGUMENT, "`structure_kind` is a null pointer", -1);
    named.structure_kind = "shrub";
    refuses(named, REALRANK_ERROR_ARGUMENT, "no kind of structure \"shrub\"", -1);
    named.structure_kind = "xle";
    refuses(named, REALRANK_ERROR_MISMATCH, "has an XLE structure", -1);
    named.structure_kind = "derivation";
    double score;
    SUCCEEDS(realrank_ranker_score(ranker, &named, SIZE, &score, &error));
    REQUIRE(score == expected[1]);
    named.derivation = named.structure;
    refuses(named, REALRANK_ERROR_ARGUMENT, "more than one structure", -1);
}

static double value_in(const realrank_explanation *explanation, const char *wanted) {
    double value;
    const char *name;
    for (size_t i = 0; (name = realrank_explanation_feature(explanation, i, NULL, &value, NULL, NULL)); i++) {
        if (strcmp(name, wanted) == 0) return value;
    }
    return 0;
}

static void differences(void) {
    realrank_explanation *each[2], *gap;
    for (int i = 0; i < 2; i++) SUCCEEDS(realrank_ranker_explain(ranker, pair, 2, SIZE, i, &each[i], &error));
    SUCCEEDS(realrank_ranker_explain_difference(ranker, pair, 2, SIZE, 1, 0, &gap, &error));
    double sum = 0, value, contribution, previous = INFINITY;
    const char *name;
    for (size_t i = 0; (name = realrank_explanation_feature(gap, i, NULL, &value, NULL, &contribution)); i++) {
        REQUIRE(value != 0 && value == value_in(each[1], name) - value_in(each[0], name));
        REQUIRE(fabs(contribution) <= previous);
        previous = fabs(contribution);
        sum += contribution;
    }
    REQUIRE(realrank_explanation_score(gap) == expected[1] - expected[0]);
    REQUIRE(sum != 0 && fabs(sum - realrank_explanation_score(gap)) < 1e-12);
    realrank_explanation_free(gap);
    for (int i = 0; i < 2; i++) realrank_explanation_free(each[i]);

    FAILS(realrank_ranker_explain_difference(ranker, pair, 2, SIZE, 0, 2, &gap, &error),
          REALRANK_ERROR_ARGUMENT, "no candidate 2");
    SUCCEEDS(realrank_ranker_explain_difference(ranker, pair, 2, SIZE, 1, 1, &gap, &error));
    REQUIRE(realrank_explanation_count(gap) == 0 && realrank_explanation_score(gap) == 0);
    realrank_explanation_free(gap);
}

static void explanations(const realrank_model *model) {
    realrank_explanation *why;
    FAILS(realrank_ranker_explain(ranker, pair, 2, SIZE, 2, &why, &error), REALRANK_ERROR_ARGUMENT, "2");
    SUCCEEDS(realrank_ranker_explain(ranker, pair, 2, SIZE, 1, &why, &error));
    double sum = 0, value, weight, contribution, stored;
    size_t count = 0, len;
    const char *name;
    for (; (name = realrank_explanation_feature(why, count, &len, &value, &weight, &contribution)); count++) {
        SUCCEEDS(realrank_model_weight(model, name, len, &stored, NULL, &error));
        REQUIRE(strlen(name) == len && stored == weight && value * weight == contribution);
        sum += contribution;
    }
    REQUIRE(count > 2 && count == realrank_explanation_count(why));
    REQUIRE(realrank_explanation_score(why) == expected[1] && fabs(sum - expected[1]) < 1e-12);
    realrank_explanation_free(why);
}

static void a_packed_string(realrank_lm *lm) {
    const char *packed = "{ bark dogs | dogs bark }";
    realrank_list *list;
    realrank_ranker *by_lm;
    realrank_candidate expanded[2];
    size_t order[2];
    double scores[2], log10_prob;
    FAILS(realrank_list_from_packed_string(packed, 9, &list, &error), REALRANK_ERROR_SYNTAX, "byte");
    SUCCEEDS(realrank_list_from_packed_string(packed, strlen(packed), &list, &error));
    REQUIRE(realrank_list_count(list) == 2 && realrank_list_string(list, 2, NULL) == NULL);
    SUCCEEDS(realrank_list_candidates(list, expanded, SIZE, &error));
    SUCCEEDS(realrank_ranker_new(NULL, &lm, 1, NULL, &by_lm, &error));
    SUCCEEDS(realrank_ranker_rank(by_lm, expanded, 2, SIZE, scores, NULL, order, &error));
    REQUIRE(strcmp(realrank_list_string(list, order[0], NULL), "dogs bark") == 0);
    SUCCEEDS(realrank_lm_log10_prob(lm, "dogs bark", 9, &log10_prob, &error));
    REQUIRE(fabs(scores[order[0]] - log10_prob * log(10)) < 1e-12);
    realrank_ranker_free(by_lm);
    realrank_list_free(list);
}

static void floating_point_traps(void) {
    realrank_feature huge[2] = {{"transfer", 8, 1.7e308}, {"transfer", 8, 1.7e308}};
    realrank_candidate overflowing = pair[0];
    overflowing.features = huge;
    overflowing.feature_count = 2;
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    fesetround(FE_UPWARD);
    int traps = fegetexcept(), rounding = fegetround();
    refuses(overflowing, REALRANK_ERROR_ARGUMENT, "too large", -1);
    REQUIRE(fegetexcept() == traps && fegetround() == rounding && !fetestexcept(FE_OVERFLOW));
    fesetenv(FE_DFL_ENV);
}

static void *rank_often_and_deep(void *unused) {
    for (int round = 0; round < ROUNDS; round++) ranks_as_before();
    const char *rule = "(1 s 0 0 1 ", *word = "(1 dog_n1 0 0 1 (\"dogs\"))";
    char *tree = calloc(MAX_DEPTH + 2, strlen(rule) + 1), *end = tree;
    for (int level = 1; level < MAX_DEPTH; level++) end = stpcpy(end, rule);
    memset(stpcpy(end, word), ')', MAX_DEPTH - 1);
    realrank_candidate deep = candidate("dogs", tree);
    double score;
    SUCCEEDS(realrank_ranker_score(ranker, &deep, SIZE, &score, &error));
    free(tree);
    return unused;
}

/* The child starts while the threads hold scratch space that it will never see released. */
static void small_threads_and_a_fork(void) {
    pthread_t threads[THREADS];
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 256 << 10);
    for (int i = 0; i < THREADS; i++) REQUIRE(!pthread_create(&threads[i], &small, rank_often_and_deep, NULL));
#ifdef __SANITIZE_ADDRESS__
    /* AddressSanitizer's own allocator is not safe to fork while other threads use it. */
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
#endif
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        ranks_as_before();
        execlp("true", "true", (char *)NULL);
    }
    int status;
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
#ifndef __SANITIZE_ADDRESS__
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
#endif
}

int main(int argc, char **argv) {
    REQUIRE(argc == 3 && strchr(realrank_version(), '.'));
    realrank_model *model;
    realrank_lm *lm;
    SUCCEEDS(realrank_model_open(argv[1], &model, &error));
    SUCCEEDS(realrank_lm_open(argv[2], &lm, &error));
    SUCCEEDS(realrank_lm_verify(lm, &error));
    SUCCEEDS(realrank_ranker_new(model, &lm, 1, NULL, &ranker, &error));
    pair[0] = candidate("Bark dogs.", "(4 s 0 0 2 (2 bark_v1 0 0 1 (\"Bark\")) (1 dog_n1 0 1 2 (\"dogs.\")))");
    pair[1] = candidate("Dogs bark.", "(3 s 0 0 2 (1 dog_n1 0 0 1 (\"Dogs\")) (2 bark_v1 0 1 2 (\"bark.\")))");
    for (int i = 0; i < 2; i++) SUCCEEDS(realrank_ranker_score(ranker, &pair[i], SIZE, &expected[i], &error));

    explanations(model);
    a_packed_string(lm);
    realrank_model_free(model);
    realrank_lm_free(lm);
    bad_candidates();
    bad_calls();
    files_and_bytes(argv[1], argv[2]);
    a_newer_caller();
    an_older_caller();
    structures_by_kind();
    differences();
    floating_point_traps();
    small_threads_and_a_fork();
    realrank_ranker_free(ranker);
    puts("the contract holds");
    return EXIT_SUCCESS;
}
