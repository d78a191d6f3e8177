;;;; The names and calling conventions that realrank-lkb relies on in the LKB.

(defpackage #:lkb
  (:use #:common-lisp))

(in-package #:lkb)

(defvar *gen-record* nil)
(defvar *gen-maximal-number-of-realizations* nil)
(defvar *unpacking-scoring-hook* nil)

(defvar *lexicon* '()
  "A property list from entries to their types.")

(defstruct rule id)
(defstruct edge (id 0) rule children lex-ids score)
(defstruct lex-entry full-fs)
(defstruct tdfs type)

(defun get-lex-entry-from-id (id)
  (let ((type (getf *lexicon* id)))
    (and type (make-lex-entry :full-fs (make-tdfs :type type)))))

(defun indef-type-of-tdfs (tdfs)
  (tdfs-type tdfs))

(defun extract-string-from-g-edge (edge)
  (if (edge-children edge)
      (mapcan #'extract-string-from-g-edge (edge-children edge))
      (list (edge-rule edge))))

(defun unpacking-score (edge)
  (reduce #'+ (edge-children edge)
          :key #'unpacking-score
          :initial-value (funcall *unpacking-scoring-hook* edge (edge-children edge))))

(defun chart-generate (edges &key nanalyses)
  (setf *gen-record*
        (if (and nanalyses *unpacking-scoring-hook*)
            (subseq (sort (copy-list edges) #'> :key #'unpacking-score) 0 nanalyses)
            edges))
  (values (mapcar #'extract-string-from-g-edge *gen-record*) :statistics))

(defun generate-from-mrs (edges &key (nanalyses *gen-maximal-number-of-realizations*))
  "Takes the finished EDGES in place of their meaning."
  (chart-generate edges :nanalyses nanalyses))
