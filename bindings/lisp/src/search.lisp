;;;; The trees of a packed forest, best first and one at a time.

(in-package #:realrank)

(defstruct (subtree (:constructor make-subtree (id node alternative)))
  "The ALTERNATIVE that a tree takes at a NODE, both from 0. Within one search the same subtree has
the same ID."
  (id 0 :type fixnum :read-only t)
  (node 0 :type fixnum :read-only t)
  (alternative 0 :type fixnum :read-only t))

(defstruct (scored-tree (:include candidate)
                        (:constructor make-scored-tree (score string derivation subtrees)))
  "A tree of a forest, which is also a CANDIDATE. SCORE is the full score in a ranking; from MAP-TREES
and BEST-TREES it is that before any neural model.
SUBTREES has daughters before their mother, so the last is the whole tree."
  (score 0d0 :type double-float :read-only t)
  (subtrees '() :type list :read-only t))

(defun decode-subtrees (tree)
  (with-arena (arena)
    (let* ((count (%tree-subtree-count tree))
           (ids (allocate arena :size count))
           (nodes (allocate arena :size count))
           (alternatives (allocate arena :size count)))
      (%tree-subtrees tree ids nodes alternatives)
      (loop for index below count
            collect (make-subtree (cffi:mem-aref ids :size index)
                                  (cffi:mem-aref nodes :size index)
                                  (cffi:mem-aref alternatives :size index))))))

(defun decode-tree-text (c-function tree)
  (cffi:with-foreign-object (length :size)
    (let ((address (funcall c-function tree length)))
      (and (not (cffi:null-pointer-p address))
           (decode address (cffi:mem-ref length :size))))))

(defun take-tree (pointer)
  "Copies the foreign tree and frees it. NIL for a null pointer."
  (with-freed (tree pointer #'%tree-free)
    (and (not (cffi:null-pointer-p tree))
         (make-scored-tree (%tree-score tree)
                           (decode-tree-text #'%tree-string tree)
                           (decode-tree-text #'%tree-derivation tree)
                           (decode-subtrees tree)))))

(defun new-search (ranker-pointer forest distinct-strings)
  (with-freed (pointer (new-forest forest) #'%forest-free)
    (checked (%ranker-search ranker-pointer pointer distinct-strings) :pointer)))

(defun map-trees (function ranker forest &key distinct-strings time-limit cancellation)
  "Calls FUNCTION with each SCORED-TREE of FOREST, best first. Each is found only when it is due, so
leave by a non-local exit when you have enough. Past the ranker's :SEARCH-LIMIT this signals a
LIMIT-ERROR; the trees before that were in exact order.
FOREST is a TEMPLATE, one of XLE's packed strings, or a sequence of nodes, daughters first, root last.
A node is a sequence of alternatives. Each is a word as a string, or a property list with the keys of
JSON Lines: (:rule subjh :daughters (0 1)), or (:entry dog_n1 :type n_le :form \"dogs\") and perhaps
:SURFACE, :INITIAL, :NO-SPACE-BEFORE and :NO-SPACE-AFTER.
With DISTINCT-STRINGS each string comes once, with its best tree.
TIME-LIMIT and CANCELLATION are as for RANK, and the time that FUNCTION takes counts."
  (with-ranker-pointer (arena pointer ranker :time-limit time-limit :cancellation cancellation)
    (with-freed (search (new-search pointer forest distinct-strings) #'%search-free)
      (loop for tree = (take-tree (checked (%search-next search) :pointer))
            do (mapc #'warn (take-warnings #'%ranker-next-warning pointer))
            while tree
            do (funcall function tree)))))

(defmacro do-trees ((tree ranker forest &rest options) &body body)
  "Runs BODY with TREE bound as by MAP-TREES, until it calls RETURN."
  `(block nil
     (map-trees (lambda (,tree) ,@body) ,ranker ,forest ,@options)))

(defun best-trees (ranker forest count &key test distinct-strings time-limit cancellation)
  "A list of the COUNT best trees of FOREST that satisfy TEST, before any neural model.
See MAP-TREES, and RANK-FOREST for the full score."
  (check-type count (integer 0))
  (let ((trees '()))
    (when (plusp count)
      (do-trees (tree ranker forest :distinct-strings distinct-strings
                                    :time-limit time-limit :cancellation cancellation)
        (when (or (null test) (funcall test tree))
          (push tree trees)
          (when (zerop (decf count))
            (return)))))
    (nreverse trees)))
