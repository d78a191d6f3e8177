(in-package #:realrank-tests)

(defun having (&rest names)
  (let ((candidate (first (first (read-items)))))
    (setf (candidate-features candidate) (loop for name in names collect (cons name 1)))
    candidate))

(defmacro warnings-of (&body body)
  `(let ((warnings '()))
     (handler-bind ((unknown-feature-warning (lambda (warning)
                                               (push warning warnings)
                                               (muffle-warning warning))))
       ,@body)
     (nreverse warnings)))

(deftest each-ranker-warns-once-of-each-unknown-name (:interface)
  (loop repeat 2
        do (with-fixture-ranker (ranker)
             (assert (knows-feature-p ranker "Lücken"))
             (assert (not (knows-feature-p ranker "Lucken")))
             (let ((warnings
                     (warnings-of
                       (loop repeat 2
                             do (rank ranker (list (having) (having "transfer" "first")))
                                (assert (= (score ranker (having "second"))
                                           (score ranker (having))))
                                (explain ranker (list (having "third" "first")) 0)))))
               (assert (equal (mapcar #'unknown-feature-name warnings) '("first" "second" "third")))
               (assert (search "\"first\"" (princ-to-string (first warnings))))))))

(defun score-new-names (ranker count)
  (warnings-of (dotimes (number count)
                 (score ranker (having (format nil "new ~D" number))))))

(deftest threads-warn-once-between-them (:interface)
  (with-fixture-ranker (ranker)
    (let ((threads (loop repeat 4
                         collect (sb-thread:make-thread #'score-new-names
                                                        :arguments (list ranker 50)))))
      (assert (= 50 (length (mapcan #'sb-thread:join-thread threads)))))))

(deftest endless-new-names-end-the-warnings (:interface)
  (with-fixture-ranker (ranker)
    (let ((warnings (score-new-names ranker 300)))
      (assert (= (length warnings) 100))
      (assert (search "further unknown names" (princ-to-string (first (last warnings))))))))
