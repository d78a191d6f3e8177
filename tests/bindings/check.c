/* The C caller's answers, which every binding must repeat.
 *
 *     check MODEL LM ITEMS
 *
 * Prints them in the form of expected.tsv, in the locale of the environment. Fails if threads get
 * other answers, or if memory grows over 100,000 calls. */
#include <inttypes.h>
#include <locale.h>
#include <pthread.h>
#include <sys/resource.h>

#include "items.h"

enum { MAX_CANDIDATES = 16, THREADS = 4, CALLS = 100000, MAX_GROWTH_KIB = 512 };

typedef struct {
    double scores[MAX_CANDIDATES];
    size_t order[MAX_CANDIDATES];
} answer;

static realrank_ranker *ranker;
static item_list list;
static answer *first_answers;

static answer rank(const item *item) {
    if (item->count > MAX_CANDIDATES) fail(item->id, "too many candidates for this check");
    answer answer = {0};
    realrank_error *error;
    check(realrank_ranker_rank(ranker, item->candidates, item->count, sizeof *item->candidates,
                               answer.scores, NULL, answer.order, &error), &error);
    return answer;
}

static void print(const item *item, const answer *answer) {
    for (size_t i = 0; i < item->count; i++) {
        uint64_t bits;
        memcpy(&bits, &answer->scores[i], sizeof bits);
        size_t place = 0;
        while (answer->order[place] != i) place++;
        printf("%s\t%016" PRIx64 "\t%zu\n", item->id, bits, place);
    }
}

static void repeat(size_t call) {
    size_t i = call % list.count;
    answer again = rank(&list.items[i]);
    if (memcmp(&again, &first_answers[i], sizeof again) != 0) fail(list.items[i].id, "changed");
}

static void *repeat_often(void *unused) {
    for (size_t call = 0; call < 500; call++) repeat(call);
    return unused;
}

static void check_threads(void) {
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        if (pthread_create(&threads[i], NULL, repeat_often, NULL) != 0) fail("thread", "refused");
    }
    for (size_t i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

static void rank_broken_derivation(void) {
    realrank_candidate pair[2] = {list.items[0].candidates[0], list.items[0].candidates[0]};
    pair[1].derivation_len /= 2;
    realrank_error *error;
    realrank_status status =
        realrank_ranker_rank(ranker, pair, 2, sizeof *pair, NULL, NULL, NULL, &error);
    if (status != REALRANK_ERROR_SYNTAX || realrank_error_candidate(error) != 1) {
        fail("a cut derivation", "not reported as a syntax error in candidate 1");
    }
    realrank_error_free(error);
}

static long peak_kib(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static void check_memory(void) {
    long warm = 0;
    for (size_t call = 0; call < CALLS; call++) {
        if (call == CALLS / 100) warm = peak_kib();
        if (call % 10 == 0) rank_broken_derivation();
        else repeat(call);
    }
    if (peak_kib() - warm > MAX_GROWTH_KIB) fail("memory", "grows with the number of calls");
}

int main(int argc, char **argv) {
    if (argc != 4) fail("usage", "check MODEL LM ITEMS");
    list = read_items(argv[3]);
    if (!setlocale(LC_ALL, "")) fail("locale", "not installed");
    realrank_error *error;
    realrank_model *model;
    realrank_lm *lm;
    check(realrank_model_open(argv[1], &model, &error), &error);
    check(realrank_lm_open(argv[2], &lm, &error), &error);
    check(realrank_ranker_new(model, &lm, 1, NULL, &ranker, &error), &error);
    realrank_model_free(model);
    realrank_lm_free(lm);

    first_answers = resized(NULL, list.count, sizeof(answer));
    for (size_t i = 0; i < list.count; i++) {
        first_answers[i] = rank(&list.items[i]);
        print(&list.items[i], &first_answers[i]);
    }
    check_threads();
    check_memory();
    realrank_ranker_free(ranker);
    return EXIT_SUCCESS;
}
