;;;; The same bits as the C caller's. These run in each locale.

(in-package #:realrank-tests)

(defun bits (score)
  (ldb (byte 64 0) (sb-kernel:double-float-bits score)))

(defun answers (ranker item)
  (let ((ranking (rank ranker item)))
    (loop for index below (length item)
          for place = (position index ranking :key #'ranked-index)
          collect (list (bits (ranked-score (nth place ranking))) place))))

(defun as-expected-p (ranker &optional (items (read-items)) (expected (read-expected)))
  (and items (equal (loop for item in items collect (answers ranker item)) expected)))

(deftest scores-are-those-of-c (:scores)
  (with-fixture-ranker (ranker)
    (assert (as-expected-p ranker))))

(deftest threads-share-a-ranker (:scores)
  (with-fixture-ranker (ranker)
    (let* ((items (read-items))
           (expected (read-expected))
           (work (lambda () (loop repeat 100 always (as-expected-p ranker items expected))))
           (threads (loop repeat 4 collect (sb-thread:make-thread work))))
      (assert (every #'sb-thread:join-thread threads)))))

(deftest a-file-may-have-any-name (:scores)
  (with-ranker (ranker :model (format nil "~ABären [1]*.model" (fixture ""))
                       :lm (fixture "fixture.lm"))
    (assert (as-expected-p ranker)))
  (assert (search "Straße" (error-message (signalled io-error (open-lm "Straße.lm"))))))

(deftest explanations-name-non-ascii-features (:scores)
  (with-fixture-ranker (ranker)
    (let ((item (first (read-items))))
      (multiple-value-bind (features total) (explain ranker item 1)
        (assert (= total (score ranker (second item))))
        (assert (close-to total (reduce #'+ features :key #'feature-contribution)))
        (let ((bears (find "1 (0) n_le \"Bären\"" features :key #'feature-name :test #'equal)))
          (assert (= (feature-value bears) 1))
          (assert (close-to (feature-weight bears) 0.523d0 1d-6)))))))
