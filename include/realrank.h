/*
 * realrank: ranks the sentences that a grammar-based generator produces for one meaning.
 *
 * Make a ranker of a model, an LM or both, and call realrank_ranker_rank() for each input.
 * After the constants and types, the functions come in these parts:
 *
 *   Making a ranker and ranking        Forests            Packed lists and texts
 *   Context, deadline and cancelling   Explaining         Items and jobs: training and evaluating
 *   Errors and warnings                Models and LMs
 *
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
 * Structs   Each may gain fields at its end, so start from all zeros and pass your sizeof.
 * Warnings  Rankers and jobs each keep theirs, for their _next_warning function.
 * Files     A mapped file may be replaced by rename, as realrank's commands do. Once it is cut or
 *           overwritten in place, calls fail with REALRANK_ERROR_BAD_FILE. One that is running just
 *           then can crash; where that may happen, use _from_bytes.
 * Host      The library prints nothing, and touches no locale or signal handler. It needs little
 *           stack, and floating-point traps may be on. Only a neural model keeps threads, and a
 *           job's end with its work. A forked child may go on using any handle. Only
 *           realrank_job_download() uses the network.
 * Limits    1,000,000 candidates a list, 16 MiB a string or structure, 10,000 levels of nesting.
 * Memory    What grows with a list or a text is reserved first, and REALRANK_ERROR_LIMIT says that
 *           it cannot be had. The process can still abort if a call starts with under 2 MiB to
 *           spare, or if memory runs out because of another thread, or while the library reads a
 *           text file, explains a score, keeps unknown names of many kilobytes for a warning, or
 *           runs a neural model, or copies or labels items.
 *
 * cbindgen writes this file from src/ffi: UPDATE_HEADER=1 cargo test --test c_abi header
 */

#ifndef REALRANK_H
#define REALRANK_H

#include <stddef.h>
#include <stdint.h>

// A flag by which one thread stops the calls of others. Threads may share it. Free it with
// realrank_cancellation_free().
typedef struct realrank_cancellation realrank_cancellation;

// Why a call failed. Free it with realrank_error_free().
typedef struct realrank_error realrank_error;

// A score as a sum of value times weight, largest effect first. Threads may share it. Free it with
// realrank_explanation_free().
typedef struct realrank_explanation realrank_explanation;

// Many trees in one graph. A tree takes one alternative at each node that it reaches. Threads may
// share it. Free it with realrank_forest_free().
typedef struct realrank_forest realrank_forest;

// Items to train on, evaluate or label: either copies in memory, or files that each job reads as it
// goes. Any number of jobs may read them at once, while nothing is added. Free them with
// realrank_items_free().
typedef struct realrank_items realrank_items;

// Long work: training, evaluating, labelling or building an LM. Set its options, and then call the
// function for the work, as often as you like. The work runs on threads that have ended when that
// function returns. One thread at a time may use a job. Free it with realrank_job_free().
//
// Jobs and items need a library built with the Cargo feature `train`. In any other, each of their
// functions that can fail gives REALRANK_ERROR_ARGUMENT.
typedef struct realrank_job realrank_job;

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

// The result for one input. The candidates of a forest are its best trees, best first, and their
// probabilities are among them alone. Threads may share it. Free it with realrank_ranking_free().
typedef struct realrank_ranking realrank_ranking;

// What an evaluation or a cross-validation found. Threads may share it. Free it with
// realrank_results_free().
typedef struct realrank_results realrank_results;

// A forest's trees, best first. One thread at a time may use it. Free it with
// realrank_search_free().
typedef struct realrank_search realrank_search;

// Text that the library has written for you. Free it with realrank_text_free().
typedef struct realrank_text realrank_text;

// One tree of a forest. Threads may share it. Free it with realrank_tree_free().
typedef struct realrank_tree realrank_tree;

// Something that may be right, but that your user should hear. Free it with
// realrank_warning_free().
typedef struct realrank_warning realrank_warning;

// How a call ended. The numbers never change; treat one that you do not know as a failure.
typedef int32_t realrank_status;

// A number from the caller, which the model weights by its name. Start from all zeros. Later versions
// add fields at the end only.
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
    // Or else a structure of any kind, with the NUL-terminated name that JSON Lines has for that
    // kind: "derivation", "xle" or "tree". A tree's words stand for a missing string.
    const char *structure_kind;
    const char *structure;
    size_t structure_len;
    // sizeof(realrank_feature). 0 stands for a struct that ends with `value`.
    size_t feature_size;
} realrank_candidate;

// A list or a forest to rank. Start from all zeros, which means "absent". Later versions add fields
// at the end only.
typedef struct {
    const realrank_candidate *candidates;
    size_t count;
    // In place of candidates.
    const realrank_forest *forest;
    // As for realrank_ranker_in_context(), in place of the ranker's own.
    const char *context;
    size_t context_len;
    // 1 if the strings are already split into tokens by white space.
    int64_t tokenized;
    // How many of the best you want: a neural model estimates none of them, and a forest gives no
    // more. A string that does not pass to it stays below the cut. With 0 only the winner is
    // sure to be exact, and a forest gives ten trees. The winner is the same whatever this says.
    size_t top;
    // 1 if a forest is to give each string only once, as it always does under a neural model.
    int64_t distinct_strings;
} realrank_input;

// How a score came about. The numbers never change, and later versions may add more.
typedef uint8_t realrank_exactness;

// What a warning is about. The numbers never change, and later versions may add more.
typedef int32_t realrank_warning_kind;

// One way to build a node: a rule if it has daughters, and else a word. Start from all zeros, which
// means "absent". Later versions add fields at the end only.
typedef struct {
    // The rule's name. It is needed if the words have entries.
    const char *rule;
    size_t rule_len;
    // The indices of earlier nodes, from left to right.
    const size_t *daughters;
    size_t daughter_count;
    // The word's lexical entry. If one word has an entry, all must, and the trees have derivations.
    const char *entry;
    size_t entry_len;
    // The entry's type, unless the model's lexicon has it.
    const char *lexical_type;
    size_t lexical_type_len;
    // What the derivation prints. A word needs this or `surface`, and each stands in for the other.
    const char *form;
    size_t form_len;
    // What the string has.
    const char *surface;
    size_t surface_len;
    // What the string has if this is its first word, where that differs.
    const char *initial;
    size_t initial_len;
    // 1 if the word joins the one before it.
    int64_t no_space_before;
    // 1 if the word joins the one after it.
    int64_t no_space_after;
} realrank_alternative;

// The text for `{name}` in a template. It is never read as a template itself.
typedef struct {
    const char *name;
    size_t name_len;
    const char *value;
    size_t value_len;
} realrank_slot;

// Hears how far a job has come: on the thread that called it, at its start and its end, and about
// twenty times a second between them. `unit` is what is being counted: "items", "fits", "neural
// items", "sentences" or "bytes", and "" at first. `total` is 0 where it is not known.
//
// Return 0 to go on. After any other answer it is not called again, and the job soon fails with
// REALRANK_ERROR_CANCELLED. It must return, not jump or throw, and must leave the job and its
// inputs alone. Floating-point traps are masked while it runs.
typedef int32_t (*realrank_progress)(void *data, const char *unit, uint64_t done, uint64_t total);

// Nothing in it is an estimate. Without a neural model, every score is exact.
#define REALRANK_EXACT 0

// The string had lost before its end, and the ln P of the rest is an estimate.
#define REALRANK_ESTIMATED 1

// The neural model did not see the string, which is ranked behind all that it did see.
#define REALRANK_BELOW_CUT 2

// Nothing in it is an estimate, but a beam search found the string, and may have missed better.
#define REALRANK_BEAM 3

// Success.
#define REALRANK_OK 0

// A null pointer, a NaN, an index out of range or the like.
#define REALRANK_ERROR_ARGUMENT 1

// A file could not be read.
#define REALRANK_ERROR_IO 2

// A broken derivation or XLE term, or invalid UTF-8.
#define REALRANK_ERROR_SYNTAX 3

// A model or LM file that is cut, damaged, foreign or too new, or that has changed while open.
#define REALRANK_ERROR_BAD_FILE 4

// Parts that do not belong together: a wrong or missing LM, another grammar's trees, a candidate
// without the string, structure or feature that the model needs.
#define REALRANK_ERROR_MISMATCH 5

// Input beyond a limit, or beyond the memory that there is.
#define REALRANK_ERROR_LIMIT 6

// A fault in realrank. The handles stay usable.
#define REALRANK_ERROR_INTERNAL 7

// Your cancellation or progress callback stopped the work.
#define REALRANK_ERROR_CANCELLED 8

// Your deadline passed.
#define REALRANK_ERROR_TIMED_OUT 9

// A feature of yours that the model has no weight for. A ranker reports up to 100 of them.
#define REALRANK_WARNING_UNKNOWN_FEATURES 1

// Lexical entries that the lexicon lacks, and that stood for themselves.
#define REALRANK_WARNING_UNKNOWN_ENTRIES 2

// An LM knows too few of the words.
#define REALRANK_WARNING_UNKNOWN_WORDS 3

// The model knows little of the structures.
#define REALRANK_WARNING_UNKNOWN_STRUCTURES 4

// Candidates with empty strings, perhaps for want of a `string_len`. They were ranked last.
#define REALRANK_WARNING_EMPTY_STRINGS 5

// A file had a fault, which was worked round.
#define REALRANK_WARNING_MENDED_FILE 6

// Some of a forest's nodes are in no tree; or a neural model did not see all of its strings, but
// those that another model chose.
#define REALRANK_WARNING_PART_OF_FOREST 7

// A doubt about the items or options of a job.
#define REALRANK_WARNING_JOB 8

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// ======== Making a ranker and ranking ========
//
// The default settings.
realrank_options *realrank_options_new(void);

// Sets an option by the name and with the value that `realrank rank` takes. Both end in NUL.
// Numbers have a decimal point in any locale, and a flag is "true" or "false".
//
//   "model"          the path of a model file, a .mem file or a list of weights
//   "starter"        a flag: ranks English with the built-in starter, in place of a model. So does
//                    "starter" as "model", unless a file has that name
//   "lexicon"        adds a file of lexical types for such a text
//   "encoding"       the encoding of those texts, such as "latin1"
//   "lm"             adds the path of an LM file or an ARPA file
//   "lm-weight"      weights ln P from each LM that the model was not trained with. Such an LM
//                    needs it; without a model it is 1
//   "consensus"      a flag: ranks by each candidate's expected chrF against its list, from 0 to
//                    100. It needs no model. realrank_ranker_score() and forests refuse it
//   "consensus-weight"  adds that chrF with this weight, in place of the trained one
//   "base-weight"    weights the base scores, in place of the trained weight or 1
//   "tokenized"      a flag: strings are split at white space only, not as each LM's file says
//   "per-word"       a flag: ranks by the score per word, for candidates that differ in content
//   "search-limit"   the most steps for the search of one forest; 10000000 by default
//   "neural"         the folder of a neural model, which rescores the best strings of each
//                    list, on threads of its own
//   "neural-weight"  weights its ln P, in place of the trained weight or 1
//   "neural-best"    how many distinct strings it sees, in place of the trained number. Untrained,
//                    it is 12 with a model and all without one
//   "neural-margin"  how far behind the best score those may be; "inf" takes no shortcut
//   "threads"        how many threads the neural model has; by default, one for each core
//
// realrank_ranker_new() opens the paths. Text needs a library built with the Cargo feature
// `formats`, the starter one with `starter`, and a neural model one with `neural-scoring`.
realrank_status realrank_options_set(realrank_options *options,
                                     const char *name,
                                     const char *value,
                                     realrank_error **error);

// Sets "lm-weight".
void realrank_options_set_lm_weight(realrank_options *options, double weight);

// Sets "tokenized" to whether `tokenized` is not 0.
void realrank_options_set_tokenized(realrank_options *options, int32_t tokenized);

// Sets "neural".
realrank_status realrank_options_set_neural(realrank_options *options,
                                            const char *folder,
                                            realrank_error **error);

// Sets "neural-weight".
void realrank_options_set_neural_weight(realrank_options *options, double weight);

// Sets "neural-best".
void realrank_options_set_neural_best(realrank_options *options, size_t strings);

// Frees the settings. No ranker refers to them.
void realrank_options_free(realrank_options *options);

// Makes a ranker. `model` may be NULL, `lm_count` may be 0, and `options` may be NULL for the
// defaults. The LMs that the model was trained with must all be there, in any order. The ranker
// keeps its parts open, so you may free their handles at once. The options may name parts too.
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
// Under a neural model, realrank_ranker_rank_many() also tells which scores are estimates.
realrank_status realrank_ranker_rank(const realrank_ranker *ranker,
                                     const realrank_candidate *candidates,
                                     size_t count,
                                     size_t candidate_size,
                                     double *scores,
                                     double *probabilities,
                                     size_t *order,
                                     realrank_error **error);

// Writes one candidate's score, which has the same bits in any list that the same model ranks,
// unless there is a neural model. That always runs here, so these scores are comparable.
// A ranker with consensus refuses.
realrank_status realrank_ranker_score(const realrank_ranker *ranker,
                                      const realrank_candidate *candidate,
                                      size_t candidate_size,
                                      double *score,
                                      realrank_error **error);

// 1 if the model has a weight for your feature of this name, else 0. An unknown feature counts for
// nothing, and gives a warning.
int32_t realrank_ranker_knows_feature(const realrank_ranker *ranker,
                                      const char *name,
                                      size_t name_len);

// A new handle of the ranker's model, for you to free; NULL if it has none.
realrank_model *realrank_ranker_model(const realrank_ranker *ranker);

// Frees a ranker. No call on it may be running.
void realrank_ranker_free(realrank_ranker *ranker);

// Ranks `input_count` lists and forests, and writes a ranking for each to `rankings`. Each is the
// one that its input gets alone, but they share a neural model's passes, which is faster. Pass
// sizeof(realrank_input) and sizeof(realrank_candidate). If an input fails, none is written, and
// realrank_error_item() tells which of several it was.
realrank_status realrank_ranker_rank_many(const realrank_ranker *ranker,
                                          const realrank_input *inputs,
                                          size_t input_count,
                                          size_t input_size,
                                          size_t candidate_size,
                                          realrank_ranking **rankings,
                                          realrank_error **error);

// Ranks a forest by the full score, a neural model's too, and gives its `top` best trees. It is
// realrank_ranker_rank_many() for one input that has only `forest` and `top`.
realrank_status realrank_ranker_best(const realrank_ranker *ranker,
                                     const realrank_forest *forest,
                                     size_t top,
                                     realrank_ranking **ranking,
                                     realrank_error **error);

// The number of its candidates.
size_t realrank_ranking_count(const realrank_ranking *ranking);

// Fills the arrays as realrank_ranker_rank() does. Each has room for realrank_ranking_count()
// values, or is NULL. `exactness` follows the input's order.
void realrank_ranking_values(const realrank_ranking *ranking,
                             double *scores,
                             double *probabilities,
                             size_t *order,
                             realrank_exactness *exactness);

// A new handle of a forest's tree `index`, for you to free. NULL past the end, and for a list.
realrank_tree *realrank_ranking_tree(const realrank_ranking *ranking, size_t index);

// Frees a ranking. The trees that it gave stay.
void realrank_ranking_free(realrank_ranking *ranking);

// ======== Context, deadline and cancelling ========
//
// Each of the next four functions makes a new handle of `ranker`, which every call takes. That is
// cheap, so make one for each list. The two handles share their parts and their warnings, and are
// freed in any order.
//
// This one is for candidates that follow `context`: earlier sentences, or a prompt. Only a neural
// model reads it, and of a long one only the end. It replaces any context that `ranker` has. A
// blank one, or NULL with a length of 0, is none.
realrank_status realrank_ranker_in_context(const realrank_ranker *ranker,
                                           const char *context,
                                           size_t context_len,
                                           realrank_ranker **in_context,
                                           realrank_error **error);

// A handle for strings that are already split into tokens by white space.
realrank_status realrank_ranker_for_tokenized(const realrank_ranker *ranker,
                                              realrank_ranker **for_tokenized,
                                              realrank_error **error);

// A handle whose calls and searches fail with REALRANK_ERROR_TIMED_OUT once `seconds` have passed
// from now, or at any earlier deadline that `ranker` has. A call that is running gives up within
// about 20 ms, and the pass that a neural model has begun.
realrank_status realrank_ranker_with_deadline(const realrank_ranker *ranker,
                                              double seconds,
                                              realrank_ranker **with_deadline,
                                              realrank_error **error);

// A handle whose calls and searches fail as promptly with REALRANK_ERROR_CANCELLED once
// `cancellation`, or any that `ranker` has, is cancelled.
realrank_status realrank_ranker_with_cancellation(const realrank_ranker *ranker,
                                                  const realrank_cancellation *cancellation,
                                                  realrank_ranker **with_cancellation,
                                                  realrank_error **error);

// One that is not cancelled yet.
realrank_cancellation *realrank_cancellation_new(void);

// Cancels, for good. It does not wait, and any thread or signal handler may call it.
void realrank_cancellation_cancel(const realrank_cancellation *cancellation);

// Frees the handle, which does not cancel. Rankers keep the flag for themselves.
void realrank_cancellation_free(realrank_cancellation *cancellation);

// ======== Errors and warnings ========
//
// The place and the cause, in one NUL-terminated line that `error` owns. "" for NULL.
const char *realrank_error_message(const realrank_error *error);

// Makes the message spell options as your users do. `example` is how they would write
// one called "option name", such as "option_name=", ":option-name" or "optionName()". It ends in
// NUL. Ask for the message after this call.
void realrank_error_spell_options_like(realrank_error *error, const char *example);

// The index of the item at fault, among your inputs or in a realrank_items, or -1.
int64_t realrank_error_item(const realrank_error *error);

// The index of the candidate at fault, or -1.
int64_t realrank_error_candidate(const realrank_error *error);

// The byte at fault in the text that the message names, counted from 0, or -1.
int64_t realrank_error_offset(const realrank_error *error);

// Frees an error and its message.
void realrank_error_free(realrank_error *error);

// Takes the oldest warning that the ranker's calls have given, or returns NULL if there is none.
// Each thing is said once. Ask until NULL after making the ranker and after ranking, and show your
// user the messages. If threads share the ranker, any of them may get any warning.
realrank_warning *realrank_ranker_next_warning(const realrank_ranker *ranker);

// What the warning is about, or 0 for NULL.
realrank_warning_kind realrank_warning_about(const realrank_warning *warning);

// One NUL-terminated line that `warning` owns. "" for NULL.
const char *realrank_warning_message(const realrank_warning *warning);

// The name of the unknown feature, which `warning` owns; NULL for another kind, and
// from a job, which names all such features in one message. `len` may be NULL.
const char *realrank_warning_feature(const realrank_warning *warning, size_t *len);

// Frees a warning and its text.
void realrank_warning_free(realrank_warning *warning);

// ======== Forests ========
//
// Copies and checks a forest. `alternatives` has those of the first node, then those of the second,
// and so on, and `alternative_counts` says how many each node has. Daughters come before their
// mothers, and the root is last. Pass sizeof(realrank_alternative) as `alternative_size`.
realrank_status realrank_forest_new(const size_t *alternative_counts,
                                    size_t node_count,
                                    const realrank_alternative *alternatives,
                                    size_t alternative_size,
                                    realrank_forest **forest,
                                    realrank_error **error);

// Makes a forest of words from a packed string, `Kim { gave Lee a book | gave a book to Lee }.`,
// however many sentences it has. Several trees may have the same string.
realrank_status realrank_forest_from_packed_string(const char *text,
                                                   size_t text_len,
                                                   realrank_forest **forest,
                                                   realrank_error **error);

// How many trees it stands for: exact up to 2^53, and infinite beyond 10^308.
double realrank_forest_tree_count(const realrank_forest *forest);

// Frees a forest. Its searches go on working.
void realrank_forest_free(realrank_forest *forest);

// Starts to offer the forest's trees in the exact order of their scores, but for a neural model's.
// To apply that, rank the trees that you keep as a list, or use realrank_ranker_best(). A neural
// model alone has no such order, and is refused. If `distinct_strings` is not 0, only the
// best tree of each string comes, so do not set it if you may reject trees.
//
// The search keeps the ranker and the forest open, and its warnings are the ranker's. When its work
// passes the option "search-limit", this or a later call gives REALRANK_ERROR_LIMIT.
realrank_status realrank_ranker_search(const realrank_ranker *ranker,
                                       const realrank_forest *forest,
                                       int32_t distinct_strings,
                                       realrank_search **search,
                                       realrank_error **error);

// Gives the next best tree, or NULL after the last. After a failure the trees so far still stand,
// and every later call fails too.
realrank_status realrank_search_next(realrank_search *search,
                                     realrank_tree **tree,
                                     realrank_error **error);

// Frees a search. The trees that it gave stay.
void realrank_search_free(realrank_search *search);

// Its score in the ranking that it is from. From a search, the score before any neural model.
double realrank_tree_score(const realrank_tree *tree);

// Its sentence, which the tree owns. `len` may be NULL.
const char *realrank_tree_string(const realrank_tree *tree, size_t *len);

// Its derivation in UDX, as for realrank_tree_string(). NULL if the forest's words have no entries.
const char *realrank_tree_derivation(const realrank_tree *tree, size_t *len);

// The number of its subtrees: one for each time that it reaches a node.
size_t realrank_tree_subtree_count(const realrank_tree *tree);

// Writes each subtree's id, its node, and the alternative taken there. Each array has room for
// realrank_tree_subtree_count() values, or is NULL. Daughters come before their mother, from left
// to right, so the last is the whole tree. A subtree has the same id in every tree of one search,
// and ids count up from 0.
void realrank_tree_subtrees(const realrank_tree *tree,
                            size_t *ids,
                            size_t *nodes,
                            size_t *alternatives);

// Frees a tree and its text.
void realrank_tree_free(realrank_tree *tree);

// Makes a forest of words from a template, `{Hello|Hi} {name}!`. Braces with a bar are a choice,
// and braces around a slot's name stand for its value. All else is literal, and a backslash makes
// a brace or bar so too.
realrank_status realrank_forest_from_template(const char *text,
                                              size_t text_len,
                                              const realrank_slot *slots,
                                              size_t slot_count,
                                              realrank_forest **forest,
                                              realrank_error **error);

// realrank_ranker_best() of a template. The best string is that of the ranking's tree 0.
realrank_status realrank_ranker_best_of_template(const realrank_ranker *ranker,
                                                 const char *text,
                                                 size_t text_len,
                                                 const realrank_slot *slots,
                                                 size_t slot_count,
                                                 size_t top,
                                                 realrank_ranking **ranking,
                                                 realrank_error **error);

// ======== Explaining ========
//
// Explains the score that `candidates[index]` has in this list.
realrank_status realrank_ranker_explain(const realrank_ranker *ranker,
                                        const realrank_candidate *candidates,
                                        size_t count,
                                        size_t candidate_size,
                                        size_t index,
                                        realrank_explanation **explanation,
                                        realrank_error **error);

// Explains why `candidates[index]` is ahead of `candidates[other]`: the features in which they
// differ, with the first one's value less the other's. The score is the gap between them.
realrank_status realrank_ranker_explain_difference(const realrank_ranker *ranker,
                                                   const realrank_candidate *candidates,
                                                   size_t count,
                                                   size_t candidate_size,
                                                   size_t index,
                                                   size_t other,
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

// ======== Models and LMs ========
//
// Maps a model file, in the same short time at any size. A library with the Cargo feature `formats`
// also reads a .mem file or a list of weights; to give one a lexicon, see realrank_options_set().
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

// Maps an LM file, in the same short time at any size. A library with the Cargo feature `formats`
// also reads an ARPA file, whole.
realrank_status realrank_lm_open(const char *path, realrank_lm **lm, realrank_error **error);

// Opens an LM from a copy of a file's bytes, for hosts that cannot map the file.
realrank_status realrank_lm_from_bytes(const void *bytes,
                                       size_t len,
                                       realrank_lm **lm,
                                       realrank_error **error);

// Reads the whole file and checks its checksum, which opening does not.
realrank_status realrank_lm_verify(const realrank_lm *lm, realrank_error **error);

// Writes the log10 probability of one sentence, tokenized as the LM's file says. It agrees with
// KenLM. A ranker with only this LM is faster for many sentences; its scores are natural
// logarithms, and it charges more for an unknown word.
realrank_status realrank_lm_log10_prob(const realrank_lm *lm,
                                       const char *text,
                                       size_t text_len,
                                       double *log10_prob,
                                       realrank_error **error);

// Frees the handle. Rankers made from it keep the LM open for themselves.
void realrank_lm_free(realrank_lm *lm);

// ======== Packed lists and texts ========
//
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

// Writes the words of a bracketed tree as in print: the string of a candidate with only that tree.
realrank_status realrank_text_from_tree(const char *tree,
                                        size_t tree_len,
                                        realrank_text **text,
                                        realrank_error **error);

// The text, which `text` owns; NULL for NULL. `len` may be NULL.
const char *realrank_text_string(const realrank_text *text, size_t *len);

// Frees a text.
void realrank_text_free(realrank_text *text);

// The library's version, such as "0.1.0". The string is static and NUL-terminated.
const char *realrank_version(void);

// ======== Items and jobs: training and evaluating ========
//
// No items.
realrank_items *realrank_items_new(void);

// Adds a copy of the candidates for one input. `gold` is NULL, or has a byte for each candidate
// that is not 0 for a right answer. With NULL, a reference that you set says which are right. The
// item's id is its index, from 0.
realrank_status realrank_items_add(realrank_items *items,
                                   const realrank_candidate *candidates,
                                   size_t count,
                                   size_t candidate_size,
                                   const uint8_t *gold,
                                   realrank_error **error);

// Says more of the item that was added last. `key` ends in NUL, and means what it does in JSON
// Lines: "id", "group", "context", "reference" (which may be repeated) or "reference_derivation";
// or "tokenized", "nbest", "references_tokenized" or "complete", whose value is "true" or "false".
realrank_status realrank_items_set(realrank_items *items,
                                   const char *key,
                                   const char *value,
                                   size_t value_len,
                                   realrank_error **error);

// Adds one item, from the object that JSON Lines has for it. Without an id, it has its index.
realrank_status realrank_items_add_json(realrank_items *items,
                                        const char *text,
                                        size_t text_len,
                                        realrank_error **error);

// Adds a file or folder in any format that the command reads. A job opens it.
realrank_status realrank_items_add_path(realrank_items *items,
                                        const char *path,
                                        realrank_error **error);

// Says how those files are read, by the name and with the value that the command takes: "format",
// "references", "encoding", "totals" or "correct". Both end in NUL.
realrank_status realrank_items_set_option(realrank_items *items,
                                          const char *name,
                                          const char *value,
                                          realrank_error **error);

// The number of items in memory. realrank_job_read() brings those of files there.
size_t realrank_items_count(const realrank_items *items);

// Writes the item at `index` in memory as a line of JSON Lines.
realrank_status realrank_items_json(const realrank_items *items,
                                    size_t index,
                                    realrank_text **text,
                                    realrank_error **error);

// Writes the items in memory as a file of JSON Lines, compressed as its extension says.
realrank_status realrank_items_save(const realrank_items *items,
                                    const char *path,
                                    realrank_error **error);

// Frees the items. No job may be reading them.
void realrank_items_free(realrank_items *items);

// A job with the default options.
realrank_job *realrank_job_new(void);

// Sets an option by the name and with the value that the command for the work takes, such as "lm"
// or "variance" for `realrank train`. Both end in NUL, and a flag is "true" or "false". An option
// that may be repeated gains a value each time. A name that no work knows fails now, and the rest
// is checked when the work starts. The function for each work lists its options.
realrank_status realrank_job_set(realrank_job *job,
                                 const char *name,
                                 const char *value,
                                 realrank_error **error);

// Checks the options now, which spares you making items in vain. `work` ends in NUL, and is the
// end of a function's name: "train", "cross_validate", "evaluate", "label", "generate" or
// "build_lm".
realrank_status realrank_job_check(const realrank_job *job,
                                   const char *work,
                                   realrank_error **error);

// As setting "lm", for an LM that is open; the job keeps it so. `name` ends in NUL, and is what the
// model will call the LM in messages. The command uses the last part of the LM's path.
realrank_status realrank_job_add_lm(realrank_job *job,
                                    const realrank_lm *lm,
                                    const char *name,
                                    realrank_error **error);

// Has `progress`, unless it is NULL, called with `data` during the job's work.
void realrank_job_on_progress(realrank_job *job, realrank_progress progress, void *data);

// The account of the job's last work, such as the penalty that training chose: sentences that each
// end in a line feed. The job owns them until its next work; before its first, this is NULL. `len`
// may be NULL.
const char *realrank_job_notes(const realrank_job *job, size_t *len);

// Takes the oldest warning of that work, or returns NULL if there is none. Ask until NULL, after a
// failure too, and show your user the messages.
realrank_warning *realrank_job_next_warning(realrank_job *job);

// The messages of all those warnings, taken or not, in the form of the notes.
const char *realrank_job_warnings(const realrank_job *job, size_t *len);

// Frees a job. What it made stays.
void realrank_job_free(realrank_job *job);

// Trains a model, with the options of `realrank train`, and makes a ranker of it and of the LMs
// that it was trained with. realrank_ranker_model() gives the model, whose file is the one that
// the command writes. `held_out` may be NULL; if not, those items choose the penalty.
//
// `realrank train --help` describes the options:
//
//   features   "lexicon", "encoding", "lm", "tokenized", "features", "with", "without", "by-entry",
//              "keep-case", "lfg-grammar", "min-items", "min-count", "no-base",
//              "base-weight", "for"
//   templates  "grandparenting", "ngram", "active-edges", "constituent-weight"
//   fitting    "objective", "variance", "l1", "standardize", "graft", "max-features", "folds",
//              "seed", "max-iterations", "tolerance", "threads"
//   neural     "neural", "neural-name", "neural-best", "neural-items", "neural-cache"
//
// "neural" is a folder. The model calls it by that path, or by the option "neural-name".
realrank_status realrank_job_train(realrank_job *job,
                                   const realrank_items *items,
                                   const realrank_items *held_out,
                                   realrank_ranker **ranker,
                                   realrank_error **error);

// Marks as gold the candidates that reproduce each item's reference, with the options of `realrank
// treebank label`: "by" and "keep-all". The items that it keeps are new ones, in memory.
realrank_status realrank_job_label(realrank_job *job,
                                   const realrank_items *items,
                                   realrank_items **labelled,
                                   realrank_error **error);

// Runs ACE as `realrank treebank generate` does, on the text file or profile at `sentences`, and
// writes the items to `path`. Both end in NUL. `items` then names that file. The options are
// "grammar", which is required, "ace", "timeout", "max-megabytes", "max-results", "failures",
// "keep-all", "threads" and "encoding".
realrank_status realrank_job_generate(realrank_job *job,
                                      const char *sentences,
                                      const char *path,
                                      realrank_items **items,
                                      realrank_error **error);

// Reads the files that `items` names, and gives their items in memory. It ignores the job's options.
realrank_status realrank_job_read(realrank_job *job,
                                  const realrank_items *items,
                                  realrank_items **in_memory,
                                  realrank_error **error);

// Estimates an n-gram LM. Its sentences are the lines of `text`, which may be of any length, and
// then those of the files at `paths`. Either may be empty. The options are those of `realrank lm
// build`: "order", "smoothing", "prune", "vocabulary-limit", "keep-words", "tokenized",
// "keep-case", "normalize-numbers", "rounded", "spelling-map" and "encoding".
realrank_status realrank_job_build_lm(realrank_job *job,
                                      const char *text,
                                      size_t text_len,
                                      const char *const *paths,
                                      size_t path_count,
                                      realrank_lm **lm,
                                      realrank_error **error);

// As realrank_job_build_lm(), without the sentences that are references or gold strings of the
// `left_out` items, which may be NULL. Training and evaluation refuse an LM that has seen those.
realrank_status realrank_job_build_lm_without(realrank_job *job,
                                              const char *text,
                                              size_t text_len,
                                              const char *const *paths,
                                              size_t path_count,
                                              const realrank_items *left_out,
                                              realrank_lm **lm,
                                              realrank_error **error);

// The LM of `realrank train --corpus`, for realrank_job_add_lm(): as realrank_job_build_lm(), without
// the sentences of `items` and of `held_out`, which may be NULL. The job has the options of training.
realrank_status realrank_job_build_training_lm(realrank_job *job,
                                               const char *text,
                                               size_t text_len,
                                               const char *const *paths,
                                               size_t path_count,
                                               const realrank_items *items,
                                               const realrank_items *held_out,
                                               realrank_lm **lm,
                                               realrank_error **error);

// Adds a system for realrank_job_evaluate(), under a name that ends in NUL. The job keeps the
// ranker open.
realrank_status realrank_job_add_ranker(realrank_job *job,
                                        const char *name,
                                        const realrank_ranker *ranker,
                                        realrank_error **error);

// Adds a system whose scores are those that `realrank rank --json` wrote for the same items.
realrank_status realrank_job_add_ranked_file(realrank_job *job,
                                             const char *name,
                                             const char *path,
                                             realrank_error **error);

// Adds a system whose scores you have. `counts` has each item's number of candidates, and `scores`
// has their scores, item after item. Higher is better.
realrank_status realrank_job_add_scores(realrank_job *job,
                                        const char *name,
                                        const double *scores,
                                        const size_t *counts,
                                        size_t item_count,
                                        realrank_error **error);

// Adds a system that keeps the decoder's or generator's own order.
realrank_status realrank_job_add_input_order(realrank_job *job,
                                             const char *name,
                                             realrank_error **error);

// Measures the job's systems on `items`: one as `realrank eval` does, and several as `realrank
// compare`. The options are "measure", "top", "ties" and "threads", and two flags: "per-item"
// keeps each item's results, and "report" what the HTML report needs.
realrank_status realrank_job_evaluate(realrank_job *job,
                                      const realrank_items *items,
                                      realrank_results **results,
                                      realrank_error **error);

// Ranks each fold of `items` by a model trained on the others, as `realrank train
// --cross-validate` does. It takes the options of training and of evaluation, and
// "learning-curve". `held_out` may be NULL; if not, those items choose each fold's penalty.
realrank_status realrank_job_cross_validate(realrank_job *job,
                                            const realrank_items *items,
                                            const realrank_items *held_out,
                                            realrank_results **results,
                                            realrank_error **error);

// Writes the tables in `format`: "text", "csv", "markdown", "latex", "html" (to go into a page), or
// "json", a list of objects with a name, a caption, a header and rows. `table` is the name of the
// only one to write, such as "bins", or NULL for all. Both end in NUL.
realrank_status realrank_results_tables(const realrank_results *results,
                                        const char *format,
                                        const char *table,
                                        realrank_text **text,
                                        realrank_error **error);

// Writes every figure as the JSON that the command prints.
realrank_status realrank_results_json(const realrank_results *results,
                                      realrank_text **text,
                                      realrank_error **error);

// Writes each item's results as JSON Lines. The job must have had "per-item".
realrank_status realrank_results_per_item(const realrank_results *results,
                                          realrank_text **text,
                                          realrank_error **error);

// Writes the HTML report, a whole page. `title` ends in NUL. The job must have had "report".
realrank_status realrank_results_report(const realrank_results *results,
                                        const char *title,
                                        realrank_text **text,
                                        realrank_error **error);

// Frees the results.
void realrank_results_free(realrank_results *results);

// Writes the model's file, replacing any earlier one whole. It needs the Cargo feature `train`.
realrank_status realrank_model_save(const realrank_model *model,
                                    const char *path,
                                    realrank_error **error);

// The bytes of the model's file, which `model` owns; NULL for NULL, or if the file has changed.
// `len` may be NULL.
const void *realrank_model_bytes(const realrank_model *model, size_t *len);

// How many n-gram LMs the model was trained with, and so needs.
size_t realrank_model_lm_count(const realrank_model *model);

// As realrank_model_save().
realrank_status realrank_lm_save(const realrank_lm *lm, const char *path, realrank_error **error);

// As realrank_model_bytes().
const void *realrank_lm_bytes(const realrank_lm *lm, size_t *len);

// Writes the folder of a neural model, for the option "neural". `name` ends in NUL. It is a folder,
// or the name of a model on the Hugging Face Hub, such as "HuggingFaceTB/SmolLM2-135M", which is
// downloaded unless the Hub's cache has it. No other function uses the network. It needs the Cargo
// feature `neural` too, and ignores the job's options.
realrank_status realrank_job_download(realrank_job *job,
                                      const char *name,
                                      realrank_text **folder,
                                      realrank_error **error);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* REALRANK_H */
