/* The C caller of interfaces.py, which describes it. */
#include <time.h>

#include "../../tests/bindings/items.h"

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

static char *best_of_list(const realrank_ranker *ranker, char *line) {
    size_t count = 1;
    for (const char *tab = line; (tab = strchr(tab, '\t')); tab++) count++;
    realrank_candidate *candidates = resized(NULL, count, sizeof *candidates);
    for (size_t i = 0; i < count; i++) {
        const char *string = strsep(&line, "\t");
        candidates[i] = (realrank_candidate){.string = string, .string_len = strlen(string)};
    }
    realrank_error *error;
    size_t *order = resized(NULL, count, sizeof *order);
    check(realrank_ranker_rank(ranker, candidates, count, sizeof *candidates, NULL, NULL, order,
                               &error), &error);
    char *best = strdup(candidates[order[0]].string);
    free(order);
    free(candidates);
    return best;
}

static char *best_of_template(const realrank_ranker *ranker, const char *line) {
    realrank_error *error;
    realrank_ranking *ranking;
    check(realrank_ranker_best_of_template(ranker, line, strlen(line), NULL, 0, 1, &ranking, &error),
          &error);
    realrank_tree *tree = realrank_ranking_tree(ranking, 0);
    char *best = strdup(realrank_tree_string(tree, NULL));
    realrank_tree_free(tree);
    realrank_ranking_free(ranking);
    return best;
}

int main(int argc, char **argv) {
    realrank_error *error;
    realrank_ranker *ranker;
    realrank_options *options = realrank_options_new();
    for (int i = 1; i + 1 < argc; i += 2) {
        check(realrank_options_set(options, argv[i], argv[i + 1], &error), &error);
    }
    check(realrank_ranker_new(NULL, NULL, 0, options, &ranker, &error), &error);
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, stdin) > 0;) {
        line[strcspn(line, "\n")] = 0;
        double start = seconds();
        char *best = strchr(line, '\t') ? best_of_list(ranker, line) : best_of_template(ranker, line);
        printf("%.9f %s\n", seconds() - start, best);
        free(best);
    }
}
