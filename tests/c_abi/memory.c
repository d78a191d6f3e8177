/* Checks that a call under any cap on memory succeeds or gives REALRANK_ERROR_LIMIT.
 *
 *     memory DIGITS PERCENT
 *
 * Lists have 10^DIGITS candidates, and a long text has about ten bytes for each of those. Run it in
 * the folder `files`. Each cap is tried in a child, and grows by PERCENT until the call succeeds. */
#define _GNU_SOURCE
#include <math.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "checks.h"

#define SWEEP(call) sweep(call, #call)
#define SWEEP_RANKING(what) sweep(rank_all, what)

/* The header promises nothing to a process that has less to spare before the call. */
static const size_t LEAST_SPARE_BYTES = 2 << 20;

static size_t digits, percent, count;
static realrank_candidate *candidates;
static realrank_ranker *ranker;
static realrank_lm *lm;
static char *text;

static size_t mapped_bytes(void) {
    size_t pages;
    FILE *file = fopen("/proc/self/statm", "r");
    REQUIRE(file && fscanf(file, "%zu", &pages) == 1);
    fclose(file);
    return pages * sysconf(_SC_PAGESIZE);
}

static realrank_status status_under_cap(realrank_status (*call)(void), size_t spare, const char *what) {
    pid_t child = fork();
    if (child == 0) {
        rlim_t bytes = mapped_bytes() + spare;
        REQUIRE(setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes}) == 0);
        realrank_status status = call();
        if (status != REALRANK_OK) FAILS(status, REALRANK_ERROR_LIMIT, "not enough memory");
        _exit(status);
    }
    int ending;
    REQUIRE(waitpid(child, &ending, 0) == child);
    if (!WIFEXITED(ending) || (WEXITSTATUS(ending) && WEXITSTATUS(ending) != REALRANK_ERROR_LIMIT)) {
        fprintf(stderr, "%s: failed with %zu bytes to spare\n", what, spare);
        exit(EXIT_FAILURE);
    }
    return WEXITSTATUS(ending);
}

static void sweep(realrank_status (*call)(void), const char *what) {
    size_t spare = LEAST_SPARE_BYTES;
    while (status_under_cap(call, spare, what) != REALRANK_OK) {
        spare += spare / 100 * percent;
        require(spare < count * 8000, what, __LINE__);
    }
    require(spare > LEAST_SPARE_BYTES, what, __LINE__);
}

static realrank_status rank_all(void) {
    return realrank_ranker_rank(ranker, candidates, count, SIZE, NULL, NULL, NULL, &error);
}

static realrank_status score_first(void) {
    double score;
    return realrank_ranker_score(ranker, candidates, SIZE, &score, &error);
}

static realrank_status log10_prob_of_text(void) {
    double log10_prob;
    return realrank_lm_log10_prob(lm, text, strlen(text), &log10_prob, &error);
}

static realrank_status expand_string(void) {
    realrank_list *list;
    return realrank_list_from_packed_string(text, strlen(text), &list, &error);
}

static realrank_status expand_xle(void) {
    realrank_list *list;
    return realrank_list_from_packed_xle(text, strlen(text), &list, &error);
}

static char *repeat(char *end, const char *piece, size_t times) {
    while (times--) end = stpcpy(end, piece);
    return end;
}

/* Nothing is freed, since that would leave the children memory that the cap does not count. */
static void long_lists(void) {
    realrank_feature *features = calloc(count, sizeof *features);
    char *end = text;
    for (size_t i = 0; i < count; i++) {
        char *string = end;
        end += sprintf(end, "dogs %zu", i) + 1;
        candidates[i] = candidate(string, end);
        candidates[i].derivation_len = sprintf(end, "(1 s 0 0 1 (2 entry%zu 0 0 1 (\"dogs\")))", i);
        end += candidates[i].derivation_len;
        features[i] = (realrank_feature){string, strlen(string), 1};
    }
    ranker = new_ranker(OPTIONS("lm", "words.arpa"));
    SWEEP_RANKING("strings");
    ranker = new_ranker(OPTIONS("model", "grammar.weights", "lexicon", "nouns.tsv"));
    SWEEP_RANKING("derivations with unknown entries");
    for (size_t i = 0; i < count; i++) {
        candidates[i].features = &features[i];
        candidates[i].feature_count = 1;
    }
    ranker = new_ranker(OPTIONS("model", "transfer.weights"));
    SWEEP_RANKING("unknown features");
}

static void long_texts(void) {
    repeat(text, "a.b,c;d.e ", count);
    candidates[0] = candidate(text, NULL);
    ranker = new_ranker(OPTIONS("lm", "words.arpa"));
    SWEEP(score_first);
    SWEEP(log10_prob_of_text);

    char *end = stpcpy(text, "(1 s 0 0 1");
    for (size_t i = 0; i < count / 2; i++) end += sprintf(end, "(1 %zx 0 0 1(\"a\"))", i);
    strcpy(end, ")");
    candidates[0] = candidate("", text);
    ranker = new_ranker(OPTIONS("model", "grammar.weights", "lexicon", "nouns.tsv"));
    SWEEP(score_first);

    end = stpcpy(text, "fstructure('',[],[],[],[");
    for (size_t i = 0; i < count / 4; i++) end += sprintf(end, "cf(1,eq(attr(var(%zu),a),var(%zu))),", i, i + 1);
    strcpy(end - 1, "],[]).");
    candidates[0] = (realrank_candidate){.xle = text, .xle_len = strlen(text)};
    ranker = new_ranker(OPTIONS("model", "lfg.weights"));
    SWEEP(score_first);
    SWEEP(expand_xle);
}

static void packed_lists(void) {
    repeat(text, "{0|1|2|3|4|5|6|7|8|9}", digits);
    SWEEP(expand_string);
    char *end = stpcpy(text, "fstructure('dogs',[],[");
    for (char name = 'A'; name < 'A' + (char)digits; name++) {
        end = stpcpy(end, "choice([");
        for (int i = 1; i <= 10; i++) end += sprintf(end, "%c%d,", name, i);
        end = stpcpy(end - 1, "],1),");
    }
    strcpy(end - 1, "],[],[cf(1,eq(attr(var(0),'NUM'),pl))],[]).");
    SWEEP(expand_xle);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 3);
    digits = atoi(argv[1]);
    percent = atoi(argv[2]);
    count = round(pow(10, digits));
    candidates = calloc(count, SIZE);
    text = calloc(count, 64);
    SUCCEEDS(realrank_lm_open("words.arpa", &lm, &error));
    long_lists();
    long_texts();
    packed_lists();
    puts("the contract holds");
    return EXIT_SUCCESS;
}
