/* Reads items.tsv, for the C check and the C benchmark. README.md describes the form. */
#ifndef ITEMS_H
#define ITEMS_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <realrank.h>

typedef struct {
    char *id;
    realrank_candidate *candidates;
    size_t count;
} item;

typedef struct {
    item *items;
    size_t count;
} item_list;

static void fail(const char *what, const char *why) {
    fprintf(stderr, "%s: %s\n", what, why);
    exit(EXIT_FAILURE);
}

static void check(realrank_status status, realrank_error **error) {
    if (status != REALRANK_OK) fail("realrank", realrank_error_message(*error));
}

static void *resized(void *array, size_t count, size_t size) {
    array = realloc(array, count * size);
    if (!array) fail("realloc", "out of memory");
    return array;
}

static void read_features(char *text, realrank_candidate *candidate) {
    realrank_feature *features = NULL;
    size_t count = 0;
    for (char *pair; (pair = strsep(&text, " "));) {
        const char *name = strsep(&pair, "=");
        if (!pair) fail(name, "expected name=value");
        features = resized(features, count + 1, sizeof *features);
        features[count++] = (realrank_feature){name, strlen(name), strtod(pair, NULL)};
    }
    candidate->features = features;
    candidate->feature_count = count;
}

/* The candidate points into `columns`, which are those after the item's id. */
static realrank_candidate read_candidate(char *columns) {
    realrank_candidate candidate = {0};
    candidate.string = strsep(&columns, "\t");
    candidate.derivation = strsep(&columns, "\t");
    char *base = strsep(&columns, "\t"), *features = strsep(&columns, "\n");
    if (!features) fail("items", "expected five columns");
    candidate.string_len = strlen(candidate.string);
    candidate.derivation_len = strlen(candidate.derivation);
    candidate.has_base = strcmp(base, "-") != 0;
    if (candidate.has_base) candidate.base = strtod(base, NULL);
    if (strcmp(features, "-") != 0) read_features(features, &candidate);
    return candidate;
}

/* Call this before setlocale(), which changes strtod(). The items last as long as the process. */
static item_list read_items(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file) fail(path, "cannot be opened");
    item_list list = {0};
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, file) > 0; line = NULL, room = 0) {
        char *id = strsep(&line, "\t");
        if (list.count == 0 || strcmp(list.items[list.count - 1].id, id) != 0) {
            list.items = resized(list.items, list.count + 1, sizeof(item));
            list.items[list.count++] = (item){.id = id};
        }
        item *last = &list.items[list.count - 1];
        last->candidates = resized(last->candidates, last->count + 1, sizeof(realrank_candidate));
        last->candidates[last->count++] = read_candidate(line);
    }
    free(line);
    fclose(file);
    if (list.count == 0) fail(path, "has no items");
    return list;
}

#endif
