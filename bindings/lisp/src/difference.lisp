;;;; What separates two candidates of a list.

(in-package #:realrank)

(defun subtract-features (ours theirs)
  "The features whose values differ, with OURS less THEIRS, largest effect first."
  (let ((by-name (make-hash-table :test #'equal)))
    (flet ((add (feature sign)
             (let* ((name (feature-name feature))
                    (earlier (gethash name by-name))
                    (weight (feature-weight feature))
                    (value (+ (if earlier (feature-value earlier) 0)
                              (* sign (feature-value feature)))))
               (setf (gethash name by-name) (make-feature name value weight (* value weight))))))
      (dolist (feature ours) (add feature 1))
      (dolist (feature theirs) (add feature -1)))
    (let ((differing (loop for feature being the hash-values of by-name
                           unless (zerop (feature-value feature)) collect feature)))
      (stable-sort (sort differing #'string< :key #'feature-name)
                   #'> :key (lambda (feature) (abs (feature-contribution feature)))))))

(defun explain-difference (ranker candidates index other &key key)
  "Why the candidate at INDEX is ahead of the one at OTHER: the FEATUREs in which they differ,
largest effect first, and the lead that they sum to. A value is the first's less the other's.
CANDIDATES and KEY are as for RANK."
  (let ((candidates (map 'vector (or key #'identity) candidates)))
    (multiple-value-bind (ours our-score) (explain ranker candidates index)
      (multiple-value-bind (theirs their-score) (explain ranker candidates other)
        (values (subtract-features ours theirs) (- our-score their-score))))))
