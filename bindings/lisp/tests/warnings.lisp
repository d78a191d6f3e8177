(in-package #:realrank-tests)

(defun having (&rest names)
  (let ((candidate (first (first (read-items)))))
    (setf (candidate-features candidate) (loop for name in names collect (cons name 1)))
    candidate))

(defmacro warnings-of (&body body)
  `(let ((warnings '()))
     (handler-bind ((realrank-warning (lambda (warning)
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

(deftest each-kind-of-warning-has-its-type (:interface)
  (flet ((types (candidate &rest options)
           (mapcar #'type-of (warnings-of (let ((ranker (apply #'open-ranker options)))
                                            (loop repeat 2 do (score ranker candidate))
                                            (close-handle ranker))))))
    (let ((lm (fixture "fixture.lm")))
      (assert (equal (types "" :lm lm) '(empty-strings-warning)))
      (assert (equal (types "all of these words are English" :lm lm) '(unknown-words-warning)))
      (assert (equal (types "dogs" :lm (fixture "no-unk.arpa")) '(mended-file-warning)))
      (assert (equal (types (make-candidate :string "die"
                                            :derivation '(1 x 0 0 1 (2 elch_n 0 0 1 ("Elch"))))
                            :model (fixture "fixture.model") :lm lm)
                     '(unknown-entries-warning unknown-structures-warning))))))

(deftest a-handler-may-close-the-ranker (:interface)
  (with-fixture-ranker (ranker)
    (handler-bind ((realrank-warning (lambda (warning)
                                       (close-handle ranker)
                                       (muffle-warning warning))))
      (assert (floatp (score ranker (having "first" "second")))))
    (signalled closed-error (score ranker (having)))))

(defun score-new-names (ranker count)
  (warnings-of (dotimes (number count)
                 (score ranker (having (format nil "new ~D" number))))))

(deftest threads-warn-once-between-them (:interface)
  (with-fixture-ranker (ranker)
    (let ((threads (loop repeat 4
                         collect (sb-thread:make-thread #'score-new-names
                                                        :arguments (list ranker 50)))))
      (assert (= 50 (length (append (mapcan #'sb-thread:join-thread threads)
                                    ;; A warning that met a busy queue waits for the next call.
                                    (score-new-names ranker 1))))))))

(deftest endless-new-names-end-the-warnings (:interface)
  (with-fixture-ranker (ranker)
    (let ((warnings (score-new-names ranker 300)))
      (assert (= (length warnings) 100))
      (assert (search "further unknown names" (princ-to-string (first (last warnings))))))))
