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
(defstruct edge (id 0) rule children lex-ids score packed equivalent (has-the-meaning-p t))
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

(defun selectively-unpack-edges (edges n &key test limit)
  (flet ((at-most (count list) (subseq list 0 (and count (min count (length list))))))
    (if (and n *unpacking-scoring-hook*)
        (let ((sorted (stable-sort (copy-list edges) #'> :key #'unpacking-score)))
          (assert (null (intersection edges (loop for edge in edges append (edge-children edge)))))
          (at-most n (remove-if-not test (at-most limit sorted))))
        (remove-if-not test edges))))

(defun chart-generate (edges &key nanalyses)
  (setf *gen-record* (selectively-unpack-edges edges nanalyses
                                               :test #'edge-has-the-meaning-p
                                               :limit (and nanalyses (* 2 nanalyses))))
  (values (mapcar #'extract-string-from-g-edge *gen-record*) :statistics))

(defun generate-from-mrs (edges &key (nanalyses *gen-maximal-number-of-realizations*))
  "Takes the finished EDGES in place of their meaning."
  (chart-generate edges :nanalyses nanalyses))
