;;;; include/realrank.h in Lisp.

(in-package #:realrank)

(cffi:defctype status :int32)
(cffi:defctype utf-8 (:string :encoding :utf-8))

(cffi:defcstruct c-feature
  (name :pointer) (name-length :size)
  (value :double))

(cffi:defcstruct c-slot
  (name :pointer) (name-length :size)
  (value :pointer) (value-length :size))

(cffi:defcstruct c-candidate
  (string :pointer) (string-length :size)
  (derivation :pointer) (derivation-length :size)
  (xle :pointer) (xle-length :size)
  (features :pointer) (feature-count :size)
  (base :double) (has-base :int64)
  (structure-kind :pointer) (structure :pointer) (structure-length :size))

(define-symbol-macro +candidate-size+
    (load-time-value (cffi:foreign-type-size '(:struct c-candidate))))

(cffi:defcstruct c-input
  (candidates :pointer) (count :size)
  (forest :pointer)
  (context :pointer) (context-length :size)
  (tokenized :int64) (top :size) (distinct-strings :int64))

(define-symbol-macro +input-size+
    (load-time-value (cffi:foreign-type-size '(:struct c-input))))

(cffi:defcstruct c-alternative
  (rule :pointer) (rule-length :size)
  (daughters :pointer) (daughter-count :size)
  (entry :pointer) (entry-length :size)
  (lexical-type :pointer) (lexical-type-length :size)
  (form :pointer) (form-length :size)
  (surface :pointer) (surface-length :size)
  (initial :pointer) (initial-length :size)
  (no-space-before :int64) (no-space-after :int64))

(define-symbol-macro +alternative-size+
    (load-time-value (cffi:foreign-type-size '(:struct c-alternative))))

(define-c-function %version utf-8)

(define-c-function %error-message utf-8 failure)
(define-c-function %error-spell-options-like :void failure (example utf-8))
(define-c-function %error-candidate :int64 failure)
(define-c-function %error-item :int64 failure)
(define-c-function %error-offset :int64 failure)
(define-c-function %error-free :void failure)

(define-c-function %model-open status (path utf-8) model failure)
(define-c-function %model-from-bytes status bytes (length :size) model failure)
(define-c-function %model-verify status model failure)
(define-c-function %model-weight status model name (length :size) weight is-known failure)
(define-c-function %model-bytes :pointer model length)
(define-c-function %model-save status model (path utf-8) failure)
(define-c-function %model-free :void model)

(define-c-function %lm-open status (path utf-8) lm failure)
(define-c-function %lm-from-bytes status bytes (length :size) lm failure)
(define-c-function %lm-verify status lm failure)
(define-c-function %lm-log10-prob status lm text (length :size) log10-prob failure)
(define-c-function %lm-free :void lm)

(define-c-function %options-new :pointer)
(define-c-function %options-set status options (name utf-8) (value utf-8) failure)
(define-c-function %options-free :void options)

(define-c-function %ranker-new status model lms (lm-count :size) options ranker failure)
(define-c-function %ranker-in-context status ranker context (length :size) in-context failure)
(define-c-function %ranker-with-deadline status ranker (seconds :double) with-deadline failure)
(define-c-function %ranker-with-cancellation status ranker cancellation with-cancellation failure)
(define-c-function %ranker-search status
  ranker forest (distinct-strings (:boolean :int32)) search failure)
(define-c-function %ranker-rank-many status
  ranker inputs (count :size) (input-size :size) (candidate-size :size) rankings failure)
(define-c-function %ranker-score status ranker candidate (size :size) score failure)
(define-c-function %ranker-explain status
  ranker candidates (count :size) (size :size) (index :size) explanation failure)
(define-c-function %ranker-explain-difference status
  ranker candidates (count :size) (size :size) (index :size) (other :size) explanation failure)
(define-c-function %ranker-knows-feature (:boolean :int32) ranker name (length :size))
(define-c-function %ranker-model :pointer ranker)
(define-c-function %ranker-next-warning :pointer ranker)
(define-c-function %ranker-free :void ranker)

(define-c-function %ranking-count :size ranking)
(define-c-function %ranking-values :void ranking scores probabilities order exactness)
(define-c-function %ranking-tree :pointer ranking (index :size))
(define-c-function %ranking-free :void ranking)

(define-c-function %cancellation-new :pointer)
(define-c-function %cancellation-cancel :void cancellation)
(define-c-function %cancellation-free :void cancellation)

(define-c-function %warning-about :int32 warning)
(define-c-function %warning-message utf-8 warning)
(define-c-function %warning-feature utf-8 warning length)
(define-c-function %warning-free :void warning)

(define-c-function %explanation-score :double explanation)
(define-c-function %explanation-count :size explanation)
(define-c-function %explanation-feature :pointer
  explanation (index :size) name-length value weight contribution)
(define-c-function %explanation-free :void explanation)

(define-c-function %list-from-packed-xle status text (length :size) list failure)
(define-c-function %list-from-packed-string status text (length :size) list failure)
(define-c-function %list-count :size list)
(define-c-function %list-choices utf-8 list (index :size) length)
(define-c-function %list-candidates status list candidates (size :size) failure)
(define-c-function %list-free :void list)

(define-c-function %forest-new status
  alternative-counts (node-count :size) alternatives (size :size) forest failure)
(define-c-function %forest-from-packed-string status text (length :size) forest failure)
(define-c-function %forest-from-template status
  text (length :size) slots (slot-count :size) forest failure)
(define-c-function %forest-tree-count :double forest)
(define-c-function %forest-free :void forest)

(define-c-function %search-next status search tree failure)
(define-c-function %search-free :void search)

(define-c-function %tree-score :double tree)
(define-c-function %tree-string :pointer tree length)
(define-c-function %tree-derivation :pointer tree length)
(define-c-function %tree-subtree-count :size tree)
(define-c-function %tree-subtrees :void tree ids nodes alternatives)
(define-c-function %tree-free :void tree)

(define-c-function %items-new :pointer)
(define-c-function %items-add status items candidates (count :size) (size :size) gold failure)
(define-c-function %items-set status items (key utf-8) value (length :size) failure)
(define-c-function %items-add-path status items (path utf-8) failure)
(define-c-function %items-set-option status items (name utf-8) (value utf-8) failure)
(define-c-function %items-count :size items)
(define-c-function %items-save status items (path utf-8) failure)
(define-c-function %items-free :void items)

(define-c-function %job-new :pointer)
(define-c-function %job-set status job (name utf-8) (value utf-8) failure)
(define-c-function %job-add-lm status job lm (name utf-8) failure)
(define-c-function %job-on-progress :void job progress data)
(define-c-function %job-read status job items in-memory failure)
(define-c-function %job-train status job items held-out ranker failure)
(define-c-function %job-notes utf-8 job length)
(define-c-function %job-next-warning :pointer job)
(define-c-function %job-free :void job)

(defun library-version ()
  "The shared library's version, such as \"0.1.0\"."
  (%version))
