/* Training, labelling, LM building and evaluation, and what they leave of the host's state.
 * Usage: jobs ITEMS TEXT FOLDER. It writes files there, for comparison with the command's. */
#define _GNU_SOURCE
#include <dirent.h>
#include <fenv.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "checks.h"

static const char *folder;

static const char *in_folder(const char *name) {
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static realrank_job *new_job(const char *const *pairs) {
    realrank_job *job = realrank_job_new();
    for (; pairs && *pairs; pairs += 2) SUCCEEDS(realrank_job_set(job, pairs[0], pairs[1], &error));
    return job;
}

static realrank_items *items_from_lines(const char *path) {
    realrank_items *items = realrank_items_new();
    FILE *file = fopen(path, "r");
    char *line = NULL;
    size_t room = 0;
    for (ssize_t length; (length = getline(&line, &room, file)) > 0;) {
        SUCCEEDS(realrank_items_add_json(items, line, length, &error));
    }
    free(line);
    fclose(file);
    return items;
}

/* The gold candidate is the one in alphabetical order. */
static realrank_items *items_from_structs(const uint8_t *gold) {
    const char *pairs[][2] = {{"b a", "a b"}, {"c a b", "a b c"}, {"b a c", "a b c"}, {"c b", "b c"}};
    realrank_items *items = realrank_items_new();
    for (int item = 0; item < 4; item++) {
        realrank_candidate list[] = {candidate(pairs[item][0], NULL), candidate(pairs[item][1], NULL)};
        SUCCEEDS(realrank_items_add(items, list, 2, SIZE, gold, &error));
        SUCCEEDS(realrank_items_set(items, "reference", list[1].string, list[1].string_len, &error));
    }
    return items;
}

static void save_model(realrank_ranker *ranker, const char *name) {
    realrank_model *model = realrank_ranker_model(ranker);
    SUCCEEDS(realrank_model_save(model, in_folder(name), &error));
    realrank_model_free(model);
}

static void save_text(realrank_text *text, const char *name) {
    FILE *file = fopen(in_folder(name), "w");
    fputs(realrank_text_string(text, NULL), file);
    fclose(file);
    realrank_text_free(text);
}

static void write_what_the_command_would(realrank_items *items, const char *text_path) {
    realrank_lm *lm;
    realrank_job *job = new_job(OPTIONS("order", "3", "smoothing", "witten-bell"));
    SUCCEEDS(realrank_job_build_lm(job, NULL, 0, &text_path, 1, &lm, &error));
    SUCCEEDS(realrank_lm_save(lm, in_folder("text.lm"), &error));
    realrank_lm *other;
    realrank_items *left_out = items_from_structs(NULL);
    SUCCEEDS(realrank_job_build_lm_without(job, "A B.", 4, &text_path, 1, left_out, &other, &error));
    SUCCEEDS(realrank_lm_save(other, in_folder("without.lm"), &error));
    realrank_lm_free(other);
    realrank_items_free(left_out);
    realrank_job_free(job);

    realrank_ranker *ranker;
    realrank_results *results;
    realrank_text *text;
    job = new_job(OPTIONS("variance", "0.1,1", "folds", "3", "ngram", "2"));
    SUCCEEDS(realrank_job_add_lm(job, lm, "text.lm", &error));
    realrank_lm_free(lm);
    SUCCEEDS(realrank_job_train(job, items, NULL, &ranker, &error));
    REQUIRE(strstr(realrank_job_notes(job, NULL), "3-fold cross-validation chose") != NULL);
    save_model(ranker, "model");
    SUCCEEDS(realrank_job_cross_validate(job, items, NULL, &results, &error));
    SUCCEEDS(realrank_results_json(results, &text, &error));
    save_text(text, "folds.json");
    FAILS(realrank_results_per_item(results, &text, &error), REALRANK_ERROR_ARGUMENT, "per-item");
    realrank_results_free(results);
    realrank_job_free(job);

    job = new_job(OPTIONS("top", "2"));
    SUCCEEDS(realrank_job_add_ranker(job, "trained", ranker, &error));
    realrank_ranker_free(ranker);
    SUCCEEDS(realrank_job_add_input_order(job, "given", &error));
    SUCCEEDS(realrank_job_evaluate(job, items, &results, &error));
    realrank_job_free(job);
    SUCCEEDS(realrank_results_tables(results, "text", NULL, &text, &error));
    save_text(text, "comparison.txt");
    FAILS(realrank_results_tables(results, "pdf", NULL, &text, &error), REALRANK_ERROR_ARGUMENT, "latex");
    realrank_results_free(results);
}

static void items_with_references_train_as_marked_ones_do(void) {
    realrank_items *marked = items_from_structs((uint8_t[]){0, 1});
    realrank_items *unmarked = items_from_structs(NULL), *labelled;
    realrank_job *job = new_job(NULL);
    realrank_ranker *rankers[3];
    SUCCEEDS(realrank_job_label(job, unmarked, &labelled, &error));
    REQUIRE(realrank_items_count(labelled) == 4);
    SUCCEEDS(realrank_job_train(job, marked, NULL, &rankers[0], &error));
    SUCCEEDS(realrank_job_train(job, labelled, NULL, &rankers[1], &error));
    SUCCEEDS(realrank_job_train(job, unmarked, NULL, &rankers[2], &error));
    double scores[3][2];
    realrank_candidate list[] = {candidate("c b a", NULL), candidate("a b c", NULL)};
    for (int index = 0; index < 3; index++) {
        SUCCEEDS(realrank_ranker_rank(rankers[index], list, 2, SIZE, scores[index], NULL, NULL, &error));
        realrank_ranker_free(rankers[index]);
    }
    REQUIRE(scores[0][1] > scores[0][0] && memcmp(scores[0], scores[1], sizeof scores[0]) == 0);
    REQUIRE(memcmp(scores[0], scores[2], sizeof scores[0]) == 0);
    realrank_items_free(marked);
    realrank_items_free(unmarked);
    realrank_items_free(labelled);
    realrank_job_free(job);
}

static void a_job_gives_its_warnings_as_a_ranker_does(void) {
    realrank_items *items = items_from_structs((uint8_t[]){0, 1});
    const char *line = "{\"candidates\": [{\"string\": \"a\", \"context\": \"b\"}, {\"string\": \"\", \"gold\": true}]}";
    SUCCEEDS(realrank_items_add_json(items, line, strlen(line), &error));
    realrank_ranker *ranker = new_ranker(OPTIONS("starter", "true"));
    realrank_job *job = new_job(NULL);
    realrank_results *results;
    SUCCEEDS(realrank_job_add_ranker(job, "starter", ranker, &error));
    SUCCEEDS(realrank_job_evaluate(job, items, &results, &error));
    realrank_warning_kind kinds[] = {REALRANK_WARNING_JOB, REALRANK_WARNING_EMPTY_STRINGS};
    for (int index = 0; index < 2; index++) {
        realrank_warning *warning = realrank_job_next_warning(job);
        REQUIRE(realrank_warning_about(warning) == kinds[index]);
        REQUIRE(strstr(realrank_job_warnings(job, NULL), realrank_warning_message(warning)) != NULL);
        realrank_warning_free(warning);
    }
    REQUIRE(!realrank_job_next_warning(job) && strstr(realrank_job_warnings(job, NULL), "give it to the item"));
    realrank_results_free(results);
    realrank_job_free(job);
    realrank_ranker_free(ranker);
    realrank_items_free(items);
}

static void faults_are_named(void) {
    realrank_items *items = items_from_structs((uint8_t[]){0, 1});
    realrank_candidate list[] = {candidate("a", "(1 a 0 0 1 (\"a\"))"), candidate("\xff", NULL)};
    FAILS(realrank_items_add(items, list, 2, SIZE, NULL, &error), REALRANK_ERROR_SYNTAX, "item 4, candidate 1");
    FAILS(realrank_items_add_json(items, "{}", 2, &error), REALRANK_ERROR_SYNTAX, "item 4: ");
    FAILS(realrank_items_set(items, "colour", "", 0, &error), REALRANK_ERROR_ARGUMENT, "no key");
    FAILS(realrank_items_add_path(items, "x", &error), REALRANK_ERROR_ARGUMENT, "all in files");
    REQUIRE(realrank_items_count(items) == 4);

    realrank_ranker *ranker;
    realrank_job *job = new_job(OPTIONS("order", "3"));
    FAILS(realrank_job_set(job, "varience", "1", &error), REALRANK_ERROR_ARGUMENT, "is it the option \"variance\"?");
    FAILS(realrank_job_check(job, "label", &error), REALRANK_ERROR_ARGUMENT, "keep-all");
    FAILS(realrank_job_train(job, items, NULL, &ranker, &error), REALRANK_ERROR_ARGUMENT, "no option \"order\"");
    FAILS(realrank_job_train(job, NULL, NULL, &ranker, &error), REALRANK_ERROR_ARGUMENT, "`items`");
    realrank_job_free(job);

    list[1] = candidate("b", "(1 b 0 0 1 (\"b\")");
    SUCCEEDS(realrank_items_add(items, list, 2, SIZE, NULL, &error));
    SUCCEEDS(realrank_items_set(items, "id", "cut", 3, &error));
    job = new_job(NULL);
    realrank_status status = realrank_job_train(job, items, NULL, &ranker, &error);
    REQUIRE(realrank_error_item(error) == 4 && realrank_error_candidate(error) == 1);
    FAILS(status, REALRANK_ERROR_SYNTAX, "item 4 (id cut), candidate 1");
    realrank_job_free(job);
    realrank_items_free(items);
}

typedef struct {
    pthread_t caller;
    int has_cancelled;
} watcher;

static int32_t cancel_once_fitting(void *data, const char *unit, uint64_t done, uint64_t total) {
    watcher *state = data;
    REQUIRE(pthread_equal(pthread_self(), state->caller) && !state->has_cancelled && total == 0);
    return state->has_cancelled = strcmp(unit, "fits") == 0 && done > 0;
}

static void the_callback_cancels_on_the_calling_thread(realrank_items *items) {
    realrank_job *job = new_job(NULL);
    /* Far more fits than any test could wait for. */
    for (int variance = 1; variance < 200000; variance++) {
        char value[16];
        snprintf(value, sizeof value, "%d", variance);
        SUCCEEDS(realrank_job_set(job, "variance", value, &error));
    }
    watcher state = {pthread_self(), 0};
    realrank_job_on_progress(job, cancel_once_fitting, &state);
    realrank_ranker *ranker = NULL;
    FAILS(realrank_job_train(job, items, NULL, &ranker, &error), REALRANK_ERROR_CANCELLED, "cancelled");
    REQUIRE(state.has_cancelled && !ranker);
    realrank_job_free(job);
}

static int thread_count(void) {
    int count = 0;
    DIR *tasks = opendir("/proc/self/task");
    for (struct dirent *task; (task = readdir(tasks));) count += task->d_name[0] != '.';
    closedir(tasks);
    return count;
}

/* The kernel lists a thread for a moment after it has been joined. */
static void no_thread_is_left(void) {
    for (int tries = 0; tries < 1000 && thread_count() > 1; tries++) usleep(10000);
    REQUIRE(thread_count() == 1);
}

int main(int count, char **arguments) {
    REQUIRE(count == 4);
    folder = arguments[3];
    /* A worker that inherited these would die of its first inexact result. Valgrind ignores them. */
    feenableexcept(FE_ALL_EXCEPT);
    realrank_items *items = items_from_lines(arguments[1]);
    write_what_the_command_would(items, arguments[2]);
    fedisableexcept(FE_ALL_EXCEPT);
    items_with_references_train_as_marked_ones_do();
    a_job_gives_its_warnings_as_a_ranker_does();
    faults_are_named();
    the_callback_cancels_on_the_calling_thread(items);
    no_thread_is_left();

    pid_t child = fork();
    if (child == 0) {
        write_what_the_command_would(items, arguments[2]);
        _exit(0);
    }
    int status;
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
    realrank_items_free(items);
    puts("the contract holds");
}
