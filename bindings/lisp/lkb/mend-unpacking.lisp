;;;; Mends the way in which the LKB's generator unpacks its forest.
;;;;
;;;; This file needs only the LKB, so a grammar that ranks with a .mem file can load it alone.

(defpackage #:realrank-unpacking
  (:use #:common-lisp)
  (:import-from #:lkb
                #:selectively-unpack-edges #:gen-filter-root-edges #:g-edge-p
                #:edge-packed #:edge-equivalent)
  (:export #:mend #:mended))

(in-package #:realrank-unpacking)

(defun top-alternatives (edge)
  "A copy of EDGE and of each edge packed into it, each standing for itself alone.
They are copies because the LKB moves the hypotheses of all top edges to one agenda, which breaks
any of them that is also a daughter."
  ;; ASDF shares compiled files between versions of the LKB, whose slots differ in position.
  (declare (notinline edge-packed (setf edge-packed) edge-equivalent (setf edge-equivalent)))
  (let ((copy (copy-structure edge)))
    (setf (edge-packed copy) '()
          (edge-equivalent copy) '())
    (cons copy (mapcan #'top-alternatives (append (edge-packed edge) (edge-equivalent edge))))))

(defun mended (unpack)
  "UNPACK, the LKB's SELECTIVELY-UNPACK-EDGES, with three changes for the generator's edges.
It unpacks only alternatives that can be roots: a packed edge subsumes its trees, so if it fails the
root check, they all do. It does not give up after 2n trees, which may all fail the meaning check.
And a top edge may also be a daughter."
  (declare (notinline g-edge-p))
  (lambda (edges &optional n &rest options)
    (if (g-edge-p (first edges))
        (let ((roots (gen-filter-root-edges (mapcan #'top-alternatives edges))))
          (apply unpack roots n :limit nil options))
        (apply unpack edges n options))))

(defvar *installed* nil
  "The function that MEND last put in place, so that a reloaded script does not wrap it again.")

(defun mend ()
  "Mends the generator's unpacking for as long as the LKB runs."
  (let ((unpack (fdefinition 'selectively-unpack-edges)))
    (unless (eq unpack *installed*)
      (setf *installed* (mended unpack)
            (fdefinition 'selectively-unpack-edges) *installed*)))
  (values))
