/*
 * realrank: ranks the sentences that a grammar-based generator produces for one meaning.
 *
 * Open a model, an LM or both; make a ranker of them; call realrank_ranker_rank() for each input.
 * Every function follows these rules.
 *
 * Failure   A function that can fail returns a status and takes `error` last. Unless `error` is
 *           NULL it receives NULL on success, else a handle for you to free. Other outputs are
 *           written only on success. A failure leaves every handle usable.
 * Pointers  Each is NULL or valid for the whole call. NULL where it is not allowed is a failure,
 *           or an empty answer from a function that cannot fail. Inputs are borrowed for the call
 *           only, and you supply the arrays for results.
 * Handles   Each type has one _free function, which accepts NULL. Free a handle once, after the
 *           last call that uses it has returned.
 * Text      UTF-8 with its length in bytes; no NUL is needed. Paths end in NUL. Text that the
 *           library returns also ends in NUL, and lives as long as its handle.
 * Files     A mapped file may be replaced by rename, as realrank's commands do. It must not be cut
 *           or overwritten in place while it is open; where that may happen, use _from_bytes.
 * Host      The library prints nothing, keeps no global state and touches no locale or signal
 *           handler. It needs little stack, and floating-point traps may be on. Unless a neural
 *           model is in use it starts no threads, and a forked child may go on using any handle.
 * Limits    1,000,000 candidates a list, 16 MiB a string or structure, 10,000 levels of nesting.
 *
 * cbindgen writes this file from src/ffi: UPDATE_HEADER=1 cargo test --test c_abi header
 */

#ifndef REALRANK_H
#define REALRANK_H

#include <stddef.h>
#include <stdint.h>

// Why a call failed. Free it with realrank_error_free().
typedef struct realrank_error realrank_error;

// A score as a sum of value times weight, largest effect first. Threads may share it. Free it with
// realrank_explanation_free().
typedef struct realrank_explanation realrank_explanation;

// The candidates that a packed XLE term or string stands for. Threads may share it. Free it with
// realrank_list_free().
typedef struct realrank_list realrank_list;

// An n-gram language model, as `realrank lm build` and `realrank lm import` write it. Threads may
// share it. Free it with realrank_lm_free().
typedef struct realrank_lm realrank_lm;

// A log-linear model, as `realrank train` and `realrank model import` write it. Threads may share
// it. Free it with realrank_model_free().
typedef struct realrank_model realrank_model;

// Settings for realrank_ranker_new(), which checks and copies them. One thread at a time may use
// them. Free them with realrank_options_free().
typedef struct realrank_options realrank_options;

// Scores candidates with a model, LMs or both. Any number of threads may use one at once, and none
// waits for another. Free it with realrank_ranker_free().
typedef struct realrank_ranker realrank_ranker;

// How a call ended. The numbers never change; treat one that you do not know as a failure.
typedef int32_t realrank_status;

// A number from the caller, which the model weights by its name.
typedef struct {
    const char *name;
    size_t name_len;
    // Must be finite.
    double value;
} realrank_feature;

// One realisation, reading or translation. Start from all zeros, which means "absent", and fill in
// what you have. Later versions add fields at the end only, which is why calls take your
// sizeof(realrank_candidate).
typedef struct {
    // The sentence. Language models need it.
    const char *string;
    size_t string_len;
    // A DELPH-IN derivation, in UDF or UDX.
    const char *derivation;
    size_t derivation_len;
    // Or else an XLE term with one reading, `fstructure(...).`
    const char *xle;
    size_t xle_len;
    // A feature that is left out counts as 0, unless every training candidate had it.
    const realrank_feature *features;
    size_t feature_count;
    // A natural-log score that is added as it is.
    double base;
    // 1 if `base` is set. All candidates of a list have a base score, or none.
    int64_t has_base;
} realrank_candidate;

// Success.
#define REALRANK_OK 0

// A null pointer, a NaN, an index out of range or the like.
#define REALRANK_ERROR_ARGUMENT 1

// A file could not be read.
#define REALRANK_ERROR_IO 2

// A broken derivation or XLE term, or invalid UTF-8.
#define REALRANK_ERROR_SYNTAX 3

// A model or LM file that is cut, damaged, foreign or too new.
#define REALRANK_ERROR_BAD_FILE 4

// Parts that do not belong together: a wrong or missing LM, another grammar's trees, a candidate
// without the string, structure or feature that the model needs.
#define REALRANK_ERROR_MISMATCH 5

// Input beyond a limit.
#define REALRANK_ERROR_LIMIT 6

// A fault in realrank. The handles stay usable.
#define REALRANK_ERROR_INTERNAL 7

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0". The string is static and NUL-terminated.
const char *realrank_version(void);

// The place and the cause, in one NUL-terminated line that `error` owns. "" for NULL.
const char *realrank_error_message(const realrank_error *error);

// The index of the candidate at fault, or -1.
int64_t realrank_error_candidate(const realrank_error *error);

// The byte at fault in the text that the message names, counted from 0, or -1.
int64_t realrank_error_offset(const realrank_error *error);

// Frees an error and its message.
void realrank_error_free(realrank_error *error);

// Explains the score that `candidates[index]` has in this list.
realrank_status realrank_ranker_explain(const realrank_ranker *ranker,
                                        const realrank_candidate *candidates,
                                        size_t count,
                                        size_t candidate_size,
                                        size_t index,
                                        realrank_explanation **explanation,
                                        realrank_error **error);

// The score that the contributions sum to, but for rounding.
double realrank_explanation_score(const realrank_explanation *explanation);

// The number of features.
size_t realrank_explanation_count(const realrank_explanation *explanation);

// Returns the name of feature `index`, which the explanation owns, and writes its numbers. Each
// output may be NULL. Past the end it returns NULL.
const char *realrank_explanation_feature(const realrank_explanation *explanation,
                                         size_t index,
                                         size_t *name_len,
                                         double *value,
                                         double *weight,
                                         double *contribution);

// Frees an explanation and its names.
void realrank_explanation_free(realrank_explanation *explanation);

// Expands an XLE term, `fstructure(...).`, into its readings. Too many readings are refused by
// counting, before any is made.
realrank_status realrank_list_from_packed_xle(const char *text,
                                              size_t text_len,
                                              realrank_list **list,
                                              realrank_error **error);

// Expands a packed string, `Kim { gave Lee a book | gave a book to Lee }.`, into its distinct
// sentences.
realrank_status realrank_list_from_packed_string(const char *text,
                                                 size_t text_len,
                                                 realrank_list **list,
                                                 realrank_error **error);

// The number of candidates.
size_t realrank_list_count(const realrank_list *list);

// The sentence of candidate `index`, which the list owns; NULL past the end. `len` may be NULL.
const char *realrank_list_string(const realrank_list *list, size_t index, size_t *len);

// The choice names of reading `index`, as for realrank_list_string(); "" if it has none.
const char *realrank_list_choices(const realrank_list *list, size_t index, size_t *len);

// Fills `candidates`, which has room for realrank_list_count() of them, ready for ranking. They
// point into the list, and must not outlive it.
realrank_status realrank_list_candidates(const realrank_list *list,
                                         realrank_candidate *candidates,
                                         size_t candidate_size,
                                         realrank_error **error);

// Frees a list and its text.
void realrank_list_free(realrank_list *list);

// Maps an LM file, in the same short time at any size.
realrank_status realrank_lm_open(const char *path, realrank_lm **lm, realrank_error **error);

// Opens an LM from a copy of a file's bytes, for hosts that cannot map the file.
realrank_status realrank_lm_from_bytes(const void *bytes,
                                       size_t len,
                                       realrank_lm **lm,
                                       realrank_error **error);

// Reads the whole file and checks its checksum, which opening does not.
realrank_status realrank_lm_verify(const realrank_lm *lm, realrank_error **error);

// Writes the log10 probability of one sentence, tokenized as the LM's file says. For many
// sentences a ranker with only this LM is faster; its scores are natural logarithms.
realrank_status realrank_lm_log10_prob(const realrank_lm *lm,
                                       const char *text,
                                       size_t text_len,
                                       double *log10_prob,
                                       realrank_error **error);

// Frees the handle. Rankers made from it keep the LM open for themselves.
void realrank_lm_free(realrank_lm *lm);

// Maps a model file, in the same short time at any size.
realrank_status realrank_model_open(const char *path,
                                    realrank_model **model,
                                    realrank_error **error);

// Opens a model from a copy of a file's bytes, for hosts that cannot map the file.
realrank_status realrank_model_from_bytes(const void *bytes,
                                          size_t len,
                                          realrank_model **model,
                                          realrank_error **error);

// Reads the whole file and checks its checksum, which opening does not.
realrank_status realrank_model_verify(const realrank_model *model, realrank_error **error);

// Writes the weight of one feature, or 0 if the model lacks it. `is_known`, unless NULL, receives
// 1 or 0. Names are as in explanations: `1 (0) hspec det noun` for a local tree,
// `1 (0) n_intr_le "dog"` for a word, `feature transfer` for one of the caller's. Letter case
// matters only where it matters to the model.
realrank_status realrank_model_weight(const realrank_model *model,
                                      const char *name,
                                      size_t name_len,
                                      double *weight,
                                      int32_t *is_known,
                                      realrank_error **error);

// Frees the handle. Rankers made from it keep the model open for themselves.
void realrank_model_free(realrank_model *model);

// Makes realrank_ranker_new() load the Llama-style model in `folder` (config.json, tokenizer.json
// and safetensors), which then rescores the best strings of each list. Such a ranker has threads
// of its own, and fails in a forked child. The library must be built with the `neural` feature.
realrank_status realrank_options_set_neural(realrank_options *options,
                                            const char *folder,
                                            realrank_error **error);

// Weights the neural model's natural-log probability, in place of the trained weight or 1.
void realrank_options_set_neural_weight(realrank_options *options, double weight);

// Sets how many distinct strings the neural model sees, in place of the trained number. Untrained,
// it is 12 with a model and all without one.
void realrank_options_set_neural_best(realrank_options *options, size_t strings);

// The default settings.
realrank_options *realrank_options_new(void);

// Weights the natural-log probability from each LM that the model was not trained with. Such an
// LM needs it; without a model it is 1.
void realrank_options_set_lm_weight(realrank_options *options, double weight);

// If not 0, strings are split at white space only, rather than as each LM's file says.
void realrank_options_set_tokenized(realrank_options *options, int32_t tokenized);

// Frees the settings. No ranker refers to them.
void realrank_options_free(realrank_options *options);

// Makes a ranker. `model` may be NULL, `lm_count` may be 0, and `options` may be NULL for the
// defaults. The LMs that the model was trained with must all be there, in any order. The ranker
// keeps its parts open, so you may free their handles at once.
realrank_status realrank_ranker_new(const realrank_model *model,
                                    realrank_lm *const *lms,
                                    size_t lm_count,
                                    const realrank_options *options,
                                    realrank_ranker **ranker,
                                    realrank_error **error);

// Ranks the candidates for one input. Pass them together: what they share is done once.
//
// Each output is NULL or has room for `count` values. `scores` (higher is better) and
// `probabilities` (their softmax) follow the input's order. `order` receives the candidates'
// indices, best first; ties keep the input's order. A `count` of 0 succeeds and writes nothing.
realrank_status realrank_ranker_rank(const realrank_ranker *ranker,
                                     const realrank_candidate *candidates,
                                     size_t count,
                                     size_t candidate_size,
                                     double *scores,
                                     double *probabilities,
                                     size_t *order,
                                     realrank_error **error);

// Writes one candidate's score: the same bits as in any list, unless a neural model rescores.
realrank_status realrank_ranker_score(const realrank_ranker *ranker,
                                      const realrank_candidate *candidate,
                                      size_t candidate_size,
                                      double *score,
                                      realrank_error **error);

// 1 if the model has a weight for your feature of this name, else 0. An unknown feature counts for
// nothing, so check each name once to catch a misspelling.
int32_t realrank_ranker_knows_feature(const realrank_ranker *ranker,
                                      const char *name,
                                      size_t name_len);

// Frees a ranker. No call on it may be running.
void realrank_ranker_free(realrank_ranker *ranker);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* REALRANK_H */
