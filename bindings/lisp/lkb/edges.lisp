;;;; The LKB's edges as candidates, with lexical types from the loaded grammar.

(in-package #:realrank-lkb)

(defun call (function &rest arguments)
  "Calls one of the LKB's accessors by name. Compiled in, its slot's position would be wrong in
another version of the LKB, and ASDF shares compiled files between them."
  (apply function arguments))

(defun lexical-edge-p (edge)
  (null (call 'edge-children edge)))

(defun root-edge-p (edge)
  "Whether EDGE only wraps a tree, as under *SUBSTANTIVE-ROOTS-P*. Roots are in no feature."
  (symbolp (call 'edge-rule edge)))

(defun entry-name (edge)
  (first (call 'edge-lex-ids edge)))

(defun lexical-type (edge)
  (let ((entry (or (get-lex-entry-from-id (entry-name edge))
                   (error 'realrank:mismatch-error
                          :message (format nil "the loaded grammar has no lexical entry ~A"
                                           (entry-name edge))))))
    (indef-type-of-tdfs (call 'lex-entry-full-fs entry))))

(defun edge-label (edge)
  (if (lexical-edge-p edge)
      (lexical-type edge)
      (call 'rule-id (call 'edge-rule edge))))

(defun edge-tree (edge)
  (flet ((node (name daughters)
           ;; Generator edges have no spans.
           (list* (call 'edge-id edge) name 0 -1 -1 daughters)))
    (let ((daughters (mapcar #'edge-tree (call 'edge-children edge))))
      (cond ((lexical-edge-p edge)
             (node (make-symbol (format nil "~A@~A" (entry-name edge) (lexical-type edge)))
                   (list (list (call 'edge-rule edge)))))
            ((root-edge-p edge) (first daughters))
            (t (node (edge-label edge) daughters))))))

(defun edge-derivation (edge)
  "The derivation of a generator's or parser's EDGE, as UDX text."
  (realrank:derivation-text (edge-tree edge)))

(defun edge-sentence (edge)
  ;; A list of words, unless the grammar has a surface hook.
  (format nil "~{~A~^ ~}" (uiop:ensure-list (extract-string-from-g-edge edge))))

(defun edge-candidate (edge)
  "A finished generator EDGE as a candidate: the :KEY for REALRANK:RANK and REALRANK:EXPLAIN."
  (realrank:make-candidate :string (edge-sentence edge) :derivation (edge-derivation edge)))

(defun local-tree-name (edge daughters)
  "The feature of EDGE over DAUGHTERS, or over its word, without ancestors."
  (let ((*print-readably* nil))
    (if daughters
        (format nil "1 (0) ~A~{ ~A~}" (edge-label edge) (mapcar #'edge-label daughters))
        (format nil "1 (0) ~A ~S" (edge-label edge) (call 'edge-rule edge)))))
