/* What the test programs share. The first failure ends the program, and names its line. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <realrank.h>

#define REQUIRE(condition) require(condition, #condition, __LINE__)
#define SUCCEEDS(call) outcome(call, REALRANK_OK, "", __LINE__)
#define FAILS(call, status, text) outcome(call, status, text, __LINE__)
#define SIZE sizeof(realrank_candidate)
/* Names and values in turn, for try_ranker() and new_ranker(). */
#define OPTIONS(...) ((const char *const[]){__VA_ARGS__, NULL})

static __thread realrank_error *error;

static inline void require(int holds, const char *what, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s\n", line, what);
        exit(EXIT_FAILURE);
    }
}

static inline void outcome(realrank_status found, realrank_status status, const char *text, int line) {
    const char *message = realrank_error_message(error);
    require(found == status && strstr(message, text), message, line);
    require((error == NULL) == (status == REALRANK_OK), "an error only for a failure", line);
    realrank_error_free(error);
}

static inline realrank_candidate candidate(const char *string, const char *derivation) {
    realrank_candidate made = {0};
    made.string = string;
    made.string_len = strlen(string);
    made.derivation = derivation;
    made.derivation_len = derivation ? strlen(derivation) : 0;
    return made;
}

static inline realrank_status try_ranker(const char *const *pairs, realrank_ranker **ranker) {
    realrank_options *options = realrank_options_new();
    realrank_status status = REALRANK_OK;
    for (; *pairs && status == REALRANK_OK; pairs += 2) {
        status = realrank_options_set(options, pairs[0], pairs[1], &error);
    }
    if (status == REALRANK_OK) status = realrank_ranker_new(NULL, NULL, 0, options, ranker, &error);
    realrank_options_free(options);
    return status;
}

static inline realrank_ranker *new_ranker(const char *const *pairs) {
    realrank_ranker *ranker = NULL;
    SUCCEEDS(try_ranker(pairs, &ranker));
    return ranker;
}
