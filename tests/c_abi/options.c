/* Checks options by name, and the text files that they open. Run it in the folder `files`. */
#include <math.h>

#include "checks.h"

static const char *const DOGS_BARK = "(3 s 0 0 2 (1 dog_n1 0 0 1 (\"dogs\")) (2 bark_v1 0 1 2 (\"bark\")))";

/* Frees the ranker. */
static int scores(realrank_ranker *ranker, realrank_candidate given, double expected) {
    double score;
    SUCCEEDS(realrank_ranker_score(ranker, &given, SIZE, &score, &error));
    realrank_ranker_free(ranker);
    return fabs(score - expected) < 1e-5;
}

#define REFUSES(status, text, ...) FAILS(try_ranker(OPTIONS(__VA_ARGS__), &refused), status, text)
static realrank_ranker *refused;

static void language_models(void) {
    realrank_candidate dogs = candidate("dogs bark .", NULL), joined = candidate("dogs bark.", NULL);
    double ln_prob = -4.5 * log(10);
    REQUIRE(scores(new_ranker(OPTIONS("lm", "words.arpa")), joined, ln_prob));
    REQUIRE(scores(new_ranker(OPTIONS("lm", "words.arpa", "lm", "words.arpa")), dogs, 2 * ln_prob));
    REQUIRE(scores(new_ranker(OPTIONS("lm-weight", "9", "lm", "words.arpa", "lm-weight", "2.5e-1")),
                   dogs, ln_prob / 4));
    REQUIRE(scores(new_ranker(OPTIONS("lm", "words.arpa", "tokenized", "true")), dogs, ln_prob));
    REQUIRE(!scores(new_ranker(OPTIONS("lm", "words.arpa", "tokenized", "true")), joined, ln_prob));
    REQUIRE(scores(new_ranker(OPTIONS("lm", "words.arpa", "tokenized", "false")), joined, ln_prob));

    realrank_lm *lm;
    double log10_prob;
    SUCCEEDS(realrank_lm_open("words.arpa", &lm, &error));
    SUCCEEDS(realrank_lm_log10_prob(lm, "dogs bark.", 10, &log10_prob, &error));
    REQUIRE(fabs(log10_prob + 4.5) < 1e-6);
    realrank_lm_free(lm);
    FAILS(realrank_lm_open("nouns.tsv", &lm, &error), REALRANK_ERROR_BAD_FILE, "nouns.tsv");
    REFUSES(REALRANK_ERROR_IO, "absent.arpa", "lm", "absent.arpa");
    REFUSES(REALRANK_ERROR_BAD_FILE, "nouns.tsv", "lm", "nouns.tsv");
}

static void models_and_lexicons(void) {
    realrank_candidate dogs = candidate("dogs bark", DOGS_BARK);
    realrank_candidate bears =
        candidate("", "(3 s 0 0 2 (1 dog_n1 0 0 1 (\"b\xc3\xa4ren\")) (2 bark_v1 0 1 2 (\"bark\")))");
    REQUIRE(scores(new_ranker(OPTIONS("model", "grammar.weights", "lexicon", "nouns.tsv")), dogs, 0.25));
    REQUIRE(scores(new_ranker(OPTIONS("lexicon", "nouns.tsv", "lexicon", "verbs.tsv", "model", "grammar.weights",
                                      "lm", "words.arpa", "lm-weight", "1")),
                   dogs, 2.25 - 4 * log(10)));
    REQUIRE(scores(new_ranker(OPTIONS("model", "latin1.mem", "encoding", "latin1", "lexicon", "nouns.tsv",
                                      "lexicon", "verbs.tsv")),
                   bears, 2.25));
    REFUSES(REALRANK_ERROR_BAD_FILE, "latin1.mem", "model", "latin1.mem");
    REFUSES(REALRANK_ERROR_ARGUMENT, "klingon", "model", "latin1.mem", "encoding", "klingon");
    REFUSES(REALRANK_ERROR_IO, "absent.mem", "model", "absent.mem");
    REFUSES(REALRANK_ERROR_IO, "absent.tsv", "model", "grammar.weights", "lexicon", "absent.tsv");
    REFUSES(REALRANK_ERROR_ARGUMENT, "nothing takes the lexicon", "lm", "words.arpa", "lexicon", "nouns.tsv");
    REFUSES(REALRANK_ERROR_ARGUMENT, "its own lexicon", "model", "../v1/v1.model", "lexicon", "nouns.tsv");
}

static realrank_candidate tree(const char *brackets) {
    realrank_candidate made = {0};
    made.structure_kind = "tree";
    made.structure = brackets;
    made.structure_len = strlen(brackets);
    return made;
}

static void consensus(void) {
    realrank_candidate list[] = {candidate("a", NULL), candidate("b", NULL), candidate("b", NULL), candidate("b", NULL)};
    double found[4];
    realrank_ranker *ranker = new_ranker(OPTIONS("consensus", "true"));
    SUCCEEDS(realrank_ranker_rank(ranker, list, 4, SIZE, found, NULL, NULL, &error));
    REQUIRE(found[0] == 25 && found[3] == 75);
    FAILS(realrank_ranker_score(ranker, list, SIZE, found, &error), REALRANK_ERROR_ARGUMENT, "consensus");
    realrank_ranker_free(ranker);
}

static void trees(void) {
    realrank_candidate dogs = tree("(S (N dogs) (V bark))"), broken = tree("(S (N dogs)");
    REQUIRE(scores(new_ranker(OPTIONS("model", "brackets.weights")), dogs, 1.5));
    REQUIRE(scores(new_ranker(OPTIONS("model", "brackets.weights")), tree("(S (V bark) (N dogs))"), 0));
    REQUIRE(scores(new_ranker(OPTIONS("lm", "words.arpa")), dogs, -4 * log(10)));
    REQUIRE(scores(new_ranker(OPTIONS("lm", "words.arpa", "per-word", "true")), dogs, -2 * log(10)));

    double score;
    realrank_ranker *ranker = new_ranker(OPTIONS("model", "brackets.weights"));
    FAILS(realrank_ranker_score(ranker, &broken, SIZE, &score, &error), REALRANK_ERROR_SYNTAX, "byte 11");
    realrank_ranker_free(ranker);
}

static void the_starter(void) {
    realrank_candidate good = candidate("The dog barks", NULL), bad = candidate("Dog the barks", NULL);
    double high, low;
    realrank_ranker *ranker = new_ranker(OPTIONS("starter", "true"));
    SUCCEEDS(realrank_ranker_score(ranker, &good, SIZE, &high, &error));
    SUCCEEDS(realrank_ranker_score(ranker, &bad, SIZE, &low, &error));
    REQUIRE(high > low);
    REQUIRE(scores(ranker, tree("(S (NP (D The) (N dog)) (V barks))"), high));
    REQUIRE(scores(new_ranker(OPTIONS("model", "starter")), good, high));
}

static void a_model_as_a_handle(void) {
    realrank_model *models[2];
    SUCCEEDS(realrank_model_open("grammar.weights", &models[0], &error));
    realrank_ranker *ranker = new_ranker(OPTIONS("model", "grammar.weights"));
    models[1] = realrank_ranker_model(ranker);
    realrank_ranker_free(ranker);
    for (int i = 0; i < 2; i++) {
        double weight;
        SUCCEEDS(realrank_model_weight(models[i], "feature transfer", 16, &weight, NULL, &error));
        REQUIRE(weight == 0.5);
        realrank_model_free(models[i]);
    }
    ranker = new_ranker(OPTIONS("lm", "words.arpa"));
    REQUIRE(realrank_ranker_model(ranker) == NULL && realrank_ranker_model(NULL) == NULL);
    realrank_ranker_free(ranker);
}

static void bad_options(void) {
    REFUSES(REALRANK_ERROR_ARGUMENT, "no option \"lm_weight\"", "lm_weight", "1");
    REFUSES(REALRANK_ERROR_ARGUMENT, "\"lm-weight\"", "lm_weight", "1");
    REFUSES(REALRANK_ERROR_ARGUMENT, "a number, found \"0,5\"", "lm-weight", "0,5");
    REFUSES(REALRANK_ERROR_ARGUMENT, "NaN", "lm", "words.arpa", "lm-weight", "NaN");
    REFUSES(REALRANK_ERROR_ARGUMENT, "true or false", "tokenized", "1");
    REFUSES(REALRANK_ERROR_ARGUMENT, "\"neural-weight\"", "neural-weight", "");
    REFUSES(REALRANK_ERROR_ARGUMENT, "a whole number", "neural-best", "-1");
    REFUSES(REALRANK_ERROR_ARGUMENT, "there is none", "lm", "words.arpa", "neural-weight", "0.5");
    REFUSES(REALRANK_ERROR_ARGUMENT, "there is none", "lm", "words.arpa", "neural-best", "3");
    REFUSES(REALRANK_ERROR_IO, "absent-folder", "neural", "absent-folder");
    REFUSES(REALRANK_ERROR_ARGUMENT, "`value`", "lm", NULL);
    REQUIRE(refused == NULL);

    realrank_options *options = realrank_options_new();
    FAILS(realrank_options_set(NULL, "lm", "", &error), REALRANK_ERROR_ARGUMENT, "`options`");
    FAILS(realrank_options_set(options, NULL, "", &error), REALRANK_ERROR_ARGUMENT, "`name`");
    SUCCEEDS(realrank_options_set(options, "lm", "words.arpa", &error));
    SUCCEEDS(realrank_options_set(options, "lm-weight", "2", &error));
    FAILS(realrank_options_set(options, "lm-weight", "two", &error), REALRANK_ERROR_ARGUMENT, "two");
    realrank_ranker *ranker;
    SUCCEEDS(realrank_ranker_new(NULL, NULL, 0, options, &ranker, &error));
    REQUIRE(scores(ranker, candidate("dogs", NULL), -4 * log(10)));
    realrank_options_free(options);
}

static void spellings(void) {
    const char *const spelt[][2] = {
        {NULL, "with the option \"lm-weight\","}, {"option_name=", "with lm_weight=,"},
        {":option-name", "with :lm-weight,"},     {"optionName()", "with lmWeight(),"},
    };
    REQUIRE(try_ranker(OPTIONS("model", "transfer.weights", "lm", "words.arpa"), &refused) ==
            REALRANK_ERROR_MISMATCH);
    for (size_t i = 0; i < sizeof spelt / sizeof *spelt; i++) {
        realrank_error_spell_options_like(error, spelt[i][0]);
        REQUIRE(strstr(realrank_error_message(error), spelt[i][1]) != NULL);
    }
    realrank_error_free(error);
    realrank_error_spell_options_like(NULL, ":option-name");
}

int main(void) {
    language_models();
    models_and_lexicons();
    trees();
    consensus();
    the_starter();
    a_model_as_a_handle();
    bad_options();
    spellings();
    puts("the contract holds");
    return EXIT_SUCCESS;
}
