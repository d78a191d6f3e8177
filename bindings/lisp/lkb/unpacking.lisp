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
    (if (root-edge-p edge)
        0.0
        (for-the-lkb (realrank:weight model (local-tree-name edge daughters))))))

(defun copy-for-the-top (edge)
  (let ((copy (copy-structure edge)))
    (setf (edge-packed copy) (mapcar #'copy-structure (edge-packed edge))
          (edge-equivalent copy) (mapcar #'copy-structure (edge-equivalent edge)))
    copy))

(defun mended (unpack)
  "UNPACK, the LKB's SELECTIVELY-UNPACK-EDGES, without its two ways of finding no sentence.
It gives up after 2n trees, counting the many that fail the root or meaning check. And it moves the
hypotheses of all complete edges to one agenda, which breaks any of them that is also a daughter."
  (lambda (edges &optional n &rest options)
    (apply unpack (if n (mapcar #'copy-for-the-top edges) edges) n :limit nil options)))
