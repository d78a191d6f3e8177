(in-package #:realrank-tests)

(defun edge (tree)
  "TREE is (RULE DAUGHTER...) or (ENTRY \"form\")."
  (destructuring-bind (name . daughters) tree
    (if (stringp (first daughters))
        (lkb::make-edge :rule (first daughters) :lex-ids (list name))
        (lkb::make-edge :rule (lkb::make-rule :id name) :children (mapcar #'edge daughters)))))

(defun generated-edges ()
  "Worst first. The model's lexicon has none of these entries."
  (let ((bears '(np (d1 "die") (n1 "Bären")))
        (sleep '(v1 "schlafen"))
        (early '(a1 "früh")))
    (mapcar #'edge `((filler-head (|GENERIC["𠮷田" (2)]| "\"𠮷田\" (2)") (clause ,sleep ,bears))
                     (filler-head ,early (clause ,sleep ,bears))
                     (subj-head ,bears (vp ,sleep ,early))))))

(defmacro with-ranking ((&rest arguments) &body body)
  `(let ((lkb::*lexicon* '(d1 det_le n1 n_le v1 v_intr_le a1 adv_le |GENERIC["𠮷田" (2)]| adv_le)))
     (realrank-lkb:start-ranking :model (fixture "fixture.model") :lm (fixture "fixture.lm")
                                 ,@arguments)
     (unwind-protect (progn ,@body)
       (realrank-lkb:stop-ranking))))

(defun first-words (strings)
  (mapcar #'first strings))

(deftest the-generator-returns-the-best-first (:lkb)
  (with-ranking ()
    (multiple-value-bind (strings statistics) (lkb::generate-from-mrs (generated-edges))
      (assert (equal (first-words strings) '("die" "früh" "\"𠮷田\" (2)")))
      (assert (eq statistics :statistics))
      (assert (equal strings (mapcar #'lkb::extract-string-from-g-edge lkb::*gen-record*))))
    (let ((same (make-candidate :string "die Bären schlafen früh"
                                :derivation (candidate-derivation (second (second (read-items)))))))
      (assert (eql (lkb::edge-score (first lkb::*gen-record*))
                   (coerce (score realrank-lkb:*ranker* same) 'single-float))))
    (assert (null (lkb::generate-from-mrs '())))))

(deftest the-hook-gives-local-tree-weights (:lkb)
  (with-ranking (:n-best 2)
    (destructuring-bind (worst middle best) (generated-edges)
      (assert (close-to (lkb::unpacking-score best) (+ 0.731 0.157 0.523 0.401) 1d-5))
      ;; Packing passes other daughters than the edge's own.
      (assert (zerop (funcall lkb::*unpacking-scoring-hook* best (lkb::edge-children middle))))
      (assert (equal (first-words (lkb::generate-from-mrs (list worst best worst)))
                     '("die" "\"𠮷田\" (2)"))))))

(deftest rejected-trees-do-not-use-up-the-n-best (:lkb)
  (with-ranking (:n-best 1)
    (destructuring-bind (worst middle best) (generated-edges)
      (setf (lkb::edge-has-the-meaning-p best) nil
            (lkb::edge-has-the-meaning-p worst) nil)
      (assert (equal (first-words (lkb::generate-from-mrs (list best best best worst middle)))
                     '("früh"))))))

(deftest a-root-edge-changes-no-score (:lkb)
  ;; One complete edge is also the other's daughter, which the LKB cannot unpack unaided.
  (with-ranking (:n-best 2)
    (let* ((bare (third (generated-edges)))
           (rooted (lkb::make-edge :rule 'root :children (list bare))))
      (lkb::generate-from-mrs (list bare rooted))
      (assert (= (lkb::edge-score (first lkb::*gen-record*))
                 (lkb::edge-score (second lkb::*gen-record*))))
      (assert (= (lkb::unpacking-score bare) (lkb::unpacking-score rooted))))))

(deftest a-reloaded-script-replaces-the-ranker (:lkb)
  (let ((original #'lkb::chart-generate))
    (with-ranking (:n-best 1)
      (let ((first realrank-lkb:*ranker*))
        (signalled mismatch-error (realrank-lkb:start-ranking :model (fixture "fixture.model")))
        (assert (equal (first-words (lkb::generate-from-mrs (generated-edges))) '("die")))
        (with-ranking ()
          (signalled closed-error (rank first '()))
          (assert (= (length (lkb::generate-from-mrs (generated-edges))) 3)))))
    (assert (eq #'lkb::chart-generate original))
    (assert (null lkb::*unpacking-scoring-hook*))
    (assert (not (mapped-p "fixture.model")))))

(deftest what-was-generated-is-written (:lkb)
  ;; The script `test' labels this file.
  (with-ranking ()
    (with-open-file (stream (fixture "generated.jsonl") :direction :output :external-format :ascii)
      (let ((edges (generated-edges)))
        (lkb::generate-from-mrs edges)
        (realrank-lkb:write-item stream :id 1 :reference "\"𠮷田\" (2) schlafen die Bären.")
        (realrank-lkb:write-item stream :id "b" :group 7 :reference-edge (second edges))))))
