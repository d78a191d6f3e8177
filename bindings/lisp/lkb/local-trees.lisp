;;;; Chooses the n best trees of the generator's packed forest by the model's local trees.

(in-package #:realrank-lkb)

(defun for-the-lkb (score)
  "The LKB prints scores into derivations, where other programs cannot read 1.5d0."
  (coerce score 'single-float))

(defun local-tree-name (edge daughters)
  "The feature of EDGE over DAUGHTERS, or over its word, without ancestors."
  (let ((*print-readably* nil))
    (if daughters
        (format nil "1 (0) ~A~{ ~A~}" (edge-label edge) (mapcar #'edge-label daughters))
        (format nil "1 (0) ~A ~S" (edge-label edge) (edge-rule edge)))))

(defun local-scorer (model)
  "A function for *UNPACKING-SCORING-HOOK*."
  (lambda (edge daughters)
    (for-the-lkb (realrank:weight model (local-tree-name edge daughters)))))
