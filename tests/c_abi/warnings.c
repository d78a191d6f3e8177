/* Checks that each kind of warning reaches the host, once. Run it in the folder `files`. */
#include "checks.h"

#define WARNS(kind, text) warns(kind, text, __LINE__)
#define IS_SILENT() REQUIRE(realrank_ranker_next_warning(ranker) == NULL)

static realrank_ranker *ranker;

static void use(realrank_ranker *next) {
    realrank_ranker_free(ranker);
    ranker = next;
}

static void warns(realrank_warning_kind kind, const char *text, int line) {
    realrank_warning *warning = realrank_ranker_next_warning(ranker);
    const char *message = realrank_warning_message(warning);
    require(realrank_warning_about(warning) == kind && strstr(message, text), message, line);
    require((realrank_warning_feature(warning, NULL) != NULL) == (kind == REALRANK_WARNING_UNKNOWN_FEATURES),
            "a name only for a feature", line);
    realrank_warning_free(warning);
}

static void score_twice(realrank_candidate given) {
    double score;
    for (int i = 0; i < 2; i++) SUCCEEDS(realrank_ranker_score(ranker, &given, SIZE, &score, &error));
}

static void score_with_feature(const char *name) {
    realrank_feature feature = {name, strlen(name), 1};
    realrank_candidate given = candidate("dogs", NULL);
    given.features = &feature;
    given.feature_count = 1;
    score_twice(given);
}

static void unknown_features(void) {
    use(new_ranker(OPTIONS("model", "transfer.weights")));
    score_with_feature("transfer");
    IS_SILENT();
    score_with_feature("trans\033fer");
    realrank_warning *warning = realrank_ranker_next_warning(ranker);
    size_t len;
    REQUIRE(strcmp(realrank_warning_feature(warning, &len), "trans\033fer") == 0 && len == 9);
    REQUIRE(strchr(realrank_warning_message(warning), '\033') == NULL);
    realrank_warning_free(warning);
    score_with_feature("trans\033fer");
    IS_SILENT();

    char name[16];
    for (int i = 2; i <= 300; i++) {
        sprintf(name, "%d", i);
        score_with_feature(name);
    }
    for (int i = 2; i < 100; i++) {
        sprintf(name, "\"%d\"", i);
        WARNS(REALRANK_WARNING_UNKNOWN_FEATURES, name);
    }
    WARNS(REALRANK_WARNING_UNKNOWN_FEATURES, "further unknown names");
    IS_SILENT();
}

static void unknown_entries_and_structures(void) {
    const char *const *options = OPTIONS("model", "grammar.weights", "lexicon", "nouns.tsv", "lexicon", "verbs.tsv");
    use(new_ranker(options));
    score_twice(candidate("", "(3 s 0 0 2 (1 dog_n1 0 0 1 (\"dogs\")) (2 bark_v1 0 1 2 (\"bark\")))"));
    IS_SILENT();
    score_twice(candidate("", "(3 s 0 0 2 (1 dog_n1 0 0 1 (\"dogs\")) (2 howl_v1 0 1 2 (\"howl\")))"));
    WARNS(REALRANK_WARNING_UNKNOWN_ENTRIES, "howl_v1");
    IS_SILENT();

    use(new_ranker(options));
    score_twice(candidate("", "(3 other 0 0 2 (1 bark_v1 0 0 1 (\"bark\")) (2 bark_v1 0 1 2 (\"bark\")))"));
    WARNS(REALRANK_WARNING_UNKNOWN_STRUCTURES, "another grammar");
    IS_SILENT();
}

static void unknown_words(void) {
    use(new_ranker(OPTIONS("lm", "words.arpa")));
    score_twice(candidate("dogs bark", NULL));
    IS_SILENT();
    score_twice(candidate("die Hunde bellen in der Nacht sehr laut", NULL));
    WARNS(REALRANK_WARNING_UNKNOWN_WORDS, "% of the words");
    IS_SILENT();
}

static void a_forgotten_length(void) {
    use(new_ranker(OPTIONS("lm", "words.arpa")));
    realrank_candidate pair[2] = {candidate("dogs", NULL), candidate("dogs bark bark bark", NULL)};
    pair[0].string_len = 0;
    for (int i = 0; i < 2; i++) {
        size_t order[2];
        SUCCEEDS(realrank_ranker_rank(ranker, pair, 2, SIZE, NULL, NULL, order, &error));
        REQUIRE(order[0] == 1);
    }
    WARNS(REALRANK_WARNING_EMPTY_STRINGS, "empty string");
    IS_SILENT();
}

static void a_mended_file(void) {
    use(new_ranker(OPTIONS("lm", "no-unk.arpa")));
    WARNS(REALRANK_WARNING_MENDED_FILE, "no-unk.arpa: the model has no <unk>");
    IS_SILENT();

    realrank_lm *lm;
    use(NULL);
    SUCCEEDS(realrank_lm_open("no-unk.arpa", &lm, &error));
    SUCCEEDS(realrank_ranker_new(NULL, &lm, 1, NULL, &ranker, &error));
    realrank_lm_free(lm);
    score_twice(candidate("dogs", NULL));
    WARNS(REALRANK_WARNING_MENDED_FILE, "no <unk>");
    IS_SILENT();
}

int main(void) {
    unknown_features();
    unknown_entries_and_structures();
    unknown_words();
    a_forgotten_length();
    a_mended_file();
    use(NULL);
    IS_SILENT();
    WARNS(0, "");
    puts("the contract holds");
    return EXIT_SUCCESS;
}
