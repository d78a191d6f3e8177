;;;; Time limits and cancellation.

(in-package #:realrank-tests)

(defun ends-of-calls (ranker &rest options)
  "The distinct ends of each kind of call with OPTIONS: :DONE, or the type of an error."
  (let ((item (first (read-items))))
    (remove-duplicates
     (loop for (function . arguments) in `((rank ,item) (score ,(first item))
                                           (explain ,item 0) (explain-difference ,item 0 1)
                                           (rank-many (,(make-input :candidates item)))
                                           (rank-forest ,*forest* 1) (best-trees ,*forest* 1))
           collect (handler-case (progn (apply function ranker (append arguments options)) :done)
                     (realrank-error (failure) (type-of failure)))))))

(deftest a-time-limit-that-has-passed-stops-every-call (:stopping)
  (with-fixture-ranker (ranker)
    (assert (equal (ends-of-calls ranker :time-limit 0) '(timed-out-error)))
    (assert (equal (ends-of-calls ranker :time-limit 86400) '(:done)))))

(deftest the-time-limit-includes-encoding (:stopping)
  (with-fixture-ranker (ranker)
    (flet ((slowly (candidate) (sleep 0.06) candidate))
      (let ((item (first (read-items))))
        (signalled timed-out-error (rank ranker item :key #'slowly :time-limit 1/20))
        (signalled timed-out-error (explain ranker item 0 :key #'slowly :time-limit 1/20))))))

(deftest a-cancellation-stops-only-the-calls-that-have-it (:stopping)
  (with-fixture-ranker (ranker)
    (let ((cancellation (make-cancellation)))
      (assert (equal (ends-of-calls ranker :cancellation cancellation) '(:done)))
      (cancel cancellation)
      (assert (equal (ends-of-calls ranker :cancellation cancellation :time-limit 86400)
                     '(cancelled-error)))
      (assert (equal (ends-of-calls ranker) '(:done)))
      (close-handle cancellation)
      (assert (equal (ends-of-calls ranker :cancellation cancellation) '(closed-error))))))

(deftest another-thread-cancels-an-endless-search (:stopping)
  (with-ranker (ranker :lm (fixture "fixture.lm") :search-limit (expt 2 60))
    (let ((cancellation (make-cancellation))
          (canceller nil))
      (signalled cancelled-error
                 (do-trees (tree ranker (repeated "{a|b} " 60) :cancellation cancellation)
                   (when (and tree (not canceller))
                     (setf canceller (sb-thread:make-thread #'cancel :arguments (list cancellation))))))
      (sb-thread:join-thread canceller))))
