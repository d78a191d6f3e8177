;;;; Shows what separates the generator's best sentence from another.

(in-package #:realrank-lkb)

(defun runner-up ()
  "The index of the best edge with another sentence than the winner's, which may have many trees."
  (and *gen-record*
       (position (edge-sentence (first *gen-record*)) *gen-record*
                 :key #'edge-sentence :test #'string/=)))

(defun print-difference (index count stream)
  (multiple-value-bind (features lead)
      (realrank:explain-difference *ranker* *gen-record* 0 index :key #'edge-candidate)
    (format stream "~&~A~%  leads by ~,3F over~%~A~%"
            (edge-sentence (first *gen-record*)) lead (edge-sentence (nth index *gen-record*)))
    (let ((others (nthcdr count features)))
      (dolist (feature (ldiff features others))
        (format stream "~8,3@F  ~A~%"
                (realrank:feature-contribution feature) (realrank:feature-name feature)))
      (when others
        (format stream "~8,3@F  from ~D more~%"
                (reduce #'+ others :key #'realrank:feature-contribution) (length others))))))

(defun why (&key (over (runner-up)) (count 10) (stream *standard-output*))
  "Prints why the first edge of *GEN-RECORD* beat the one at index OVER, by default the next with
another sentence: the COUNT features that differ most in effect, positive if they favour the first."
  (cond ((null *ranker*)
         (error 'realrank:argument-error :message "there is no ranker: call START-RANKING first"))
        (over (print-difference over count stream))
        (t (format stream "~&There are no two sentences to compare in *GEN-RECORD*.~%")))
  (values))
