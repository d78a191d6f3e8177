;;;; The names and calling conventions that realrank-lkb relies on in the LKB, and the faults that
;;;; it mends. An edge is a whole tree here, so only top edges have alternatives packed into them.

(defpackage #:lkb
  (:use #:common-lisp))

(in-package #:lkb)

(defvar *gen-record* nil)
(defvar *gen-maximal-number-of-realizations* nil)
(defvar *unpacking-scoring-hook* nil)
(defvar *gen-packing-p* t)

(defvar *trees-built* 0)

(defvar *lexicon* '()
  "A property list from entries to their types.")

(defstruct rule id)
(defstruct edge (id 0) rule children lex-ids score packed equivalent)
(defstruct (g-edge (:include edge)) (root-p t) (has-the-meaning-p t))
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

(defun gen-filter-root-edges (edges)
  (remove-if-not #'g-edge-root-p edges))

(defun unpack-edges (edges)
  (loop for edge in edges
        collect edge
        append (unpack-edges (append (edge-packed edge) (edge-equivalent edge)))))

(defun selectively-unpack-edges (edges n &key test robust limit)
  (declare (ignore robust))
  (let ((trees (unpack-edges edges)))
    (flet ((build (tree)
             (incf *trees-built*)
             (or (null test) (funcall test tree))))
      (cond ((not (and n (plusp n) *unpacking-scoring-hook*))
             (remove-if-not #'build trees))
            ((intersection trees (loop for tree in trees append (edge-children tree)))
             (error "The value NIL is not of type HYPOTHESIS"))
            (t (loop for tree in (stable-sort trees #'> :key #'unpacking-score)
                     repeat (or limit (length trees))
                     when (build tree) collect tree into found
                     until (= (length found) n)
                     finally (return found)))))))

(defun chart-generate (edges &key nanalyses)
  (flet ((realisation-p (edge)
           (and (gen-filter-root-edges (list edge)) (g-edge-has-the-meaning-p edge))))
    (setf *gen-record*
          (if *gen-packing-p*
              (selectively-unpack-edges edges nanalyses :test #'realisation-p :robust 42
                                                        :limit (and nanalyses (* 2 nanalyses)))
              (remove-if-not #'realisation-p edges))))
  (values (mapcar #'extract-string-from-g-edge *gen-record*) :statistics))

(defun generate-from-mrs (edges &key signal (nanalyses *gen-maximal-number-of-realizations*))
  "Takes the finished EDGES in place of their meaning.
As in the LKB, any condition ends the generation, even a warning."
  (setf *gen-record* nil)
  (handler-case (chart-generate edges :nanalyses nanalyses)
    (condition (condition)
      (if signal (error condition) (warn "~A" condition)))))
