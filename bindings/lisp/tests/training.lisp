(in-package #:realrank-tests)

(defun training-items ()
  "The first sentence is right, which the fixture's model does not think."
  (loop with candidates = (first (read-items))
        for index below 6
        collect (make-item :candidates candidates :gold '(0) :id index :group (floor index 2)
                           :context "Es ist früh.")))

(defun picks-the-gold-p (ranker)
  (= (ranked-index (first (rank ranker (reverse (first (read-items)))))) 1))

(defun trained-octets (items &rest options)
  (let ((ranker (apply #'train items :by-entry t :variance 1 options)))
    (save-model ranker (fixture "trained.model"))
    (close-handle ranker)
    (file-octets (fixture "trained.model"))))

(deftest training-gives-a-ranker-and-the-model-file-of-the-command (:training)
  ;; The script `test' trains on these items, and compares.
  (save-items (training-items) (fixture "items.jsonl"))
  (multiple-value-bind (ranker notes)
      (train (training-items) :lm (fixture "fixture.lm") :lexicon "lexicon.tsv" :variance '(0.1 3)
                              :grandparenting 1 :keep-case t)
    (assert (picks-the-gold-p ranker))
    (assert (find "variance" notes :test #'search))
    (save-model ranker "from-lisp.model")
    (close-handle ranker))
  (with-ranker (ranker :model "from-lisp.model" :lm (fixture "fixture.lm"))
    (assert (picks-the-gold-p ranker))))

(deftest a-reference-stands-for-missing-gold (:training)
  (let* ((strings '("Let in us." "Let us in."))
         (ranker (train (list (make-item :candidates strings :reference "Let us in.")) :variance 1)))
    (assert (= (ranked-index (first (rank ranker strings))) 1))
    (close-handle ranker)))

(deftest items-may-be-in-files (:training)
  (let* ((items (training-items))
         (expected (trained-octets (coerce items 'vector)))
         (file (fixture "some-items.jsonl")))
    (save-items (subseq items 0 4) file)
    (assert (equalp (trained-octets (cons file (subseq items 4))) expected))
    (save-items (cons file (subseq items 4)) file)
    (assert (equalp (trained-octets file :format :jsonl) expected))
    (assert (search "\"context\":\"Es ist früh.\""
                    (uiop:read-file-line file :external-format :utf-8)))))

(deftest training-takes-an-open-lm-and-held-out-items (:training)
  (multiple-value-bind (ranker notes)
      (with-lm (lm (fixture "fixture.lm"))
        (train (training-items) :lm lm :by-entry t
                                :held-out (make-item :candidates (second (read-items)) :gold '(0))))
    (assert (find "held-out" notes :test #'search))
    (assert (find "lm ln-prob" (explain ranker (first (read-items)) 0)
                  :key #'feature-name :test #'equal))
    (close-handle ranker)))

(deftest a-bad-item-is-named-by-its-index (:training)
  (loop for bad in (list (make-item :candidates (with-last-cut (first (read-items))) :gold '(0))
                         (make-item :candidates '("a" "b") :gold '(2))
                         (make-item :candidates '("a" 7))
                         :no-item)
        for failure = (signalled realrank-error (trained-octets (append (training-items) (list bad))))
        do (assert (eql (error-item failure) 6)))
  (signalled realrank-error (train '())))

(deftest an-unknown-option-is-refused-before-the-items-are-read (:training)
  (let ((message (error-message (signalled argument-error (train '(:no-item) :varience 1)))))
    (assert (and (search "a job has no option" message) (search ":variance" message)))))

(deftest the-warnings-of-training-have-their-types (:training)
  (let* ((items (make-list 4 :initial-element (make-item :candidates '("dogs" "a b") :gold '(0))))
         (warnings (warnings-of (close-handle (train items :variance 1 :by-entry t
                                                           :lm (fixture "no-unk.arpa"))))))
    (assert (eq (type-of (first warnings)) 'mended-file-warning))
    (assert (search "no effect" (warning-message (find 'job-warning warnings :key #'type-of))))))

(deftest a-lexicon-has-an-encoding-even-if-no-items-are-in-files (:training)
  (assert (trained-octets (training-items) :lexicon "latin1.tsv" :encoding :latin1)))

(defun thread-ids ()
  (uiop:subdirectories "/proc/self/task/"))

(defun call-during-long-training (function)
  "Trains until FUNCTION leaves. It would take a thousand fits."
  (train (fixture "hiking.jsonl")
         :variance (loop for variance from 1 to 200 collect variance)
         :progress (lambda (unit done total)
                     (declare (ignore total))
                     (when (and (eq unit :fits) (plusp done))
                       (funcall function))))
  (error "the training was not stopped"))

(deftest a-non-local-exit-or-an-interrupt-stops-the-training (:training)
  (let ((threads (length (thread-ids))))
    (assert (eq (block training
                  (call-during-long-training (lambda () (return-from training :left))))
                :left))
    (assert (equal (princ-to-string (signalled error (call-during-long-training
                                                      (lambda () (error "enough")))))
                   "enough"))
    (let* ((started (sb-thread:make-semaphore))
           (trainer (sb-thread:make-thread
                     (lambda ()
                       (catch 'interrupt
                         (call-during-long-training
                          (lambda () (sb-thread:signal-semaphore started))))))))
      (assert (sb-thread:wait-on-semaphore started :timeout 60))
      (sb-thread:interrupt-thread trainer (lambda () (throw 'interrupt :interrupted)))
      (assert (eq (sb-thread:join-thread trainer) :interrupted)))
    ;; The system removes a joined thread a little later.
    (assert (loop repeat 200 thereis (<= (length (thread-ids)) threads) do (sleep 0.02))))
  (assert (trained-octets (training-items))))
