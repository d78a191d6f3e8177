;;;; Why a candidate has its score, and what separates two.

(in-package #:realrank)

(defstruct (feature (:constructor make-feature (name value weight contribution)))
  "One term of a score."
  (name "" :type string :read-only t)
  (value 0d0 :type double-float :read-only t)
  (weight 0d0 :type double-float :read-only t)
  (contribution 0d0 :type double-float :read-only t))

(defun decode-feature (explanation index)
  (cffi:with-foreign-objects ((length :size) (value :double) (weight :double) (product :double))
    (let ((name (%explanation-feature explanation index length value weight product)))
      (make-feature (decode name (cffi:mem-ref length :size))
                    (cffi:mem-ref value :double)
                    (cffi:mem-ref weight :double)
                    (cffi:mem-ref product :double)))))

(defun explain-by (c-function ranker candidates indices &key key context time-limit cancellation)
  (with-ranker-call (arena pointer ranker
                     :context context :time-limit time-limit :cancellation cancellation)
    (let ((array (encode-candidates arena (coerce candidates 'simple-vector) key)))
      (flet ((call (&rest outputs)
               (apply c-function pointer array (length candidates) +candidate-size+
                      (append indices outputs))))
        (with-freed (explanation (checked (call) :pointer) #'%explanation-free)
          (values (loop for place below (%explanation-count explanation)
                        collect (decode-feature explanation place))
                  (%explanation-score explanation)))))))

(defun explain (ranker candidates index &rest options &key key context time-limit cancellation)
  "The FEATUREs of the candidate at INDEX, largest effect first, and the score that they sum to.
CANDIDATES and the keywords are as for RANK."
  (declare (ignore key context time-limit cancellation))
  (apply #'explain-by #'%ranker-explain ranker candidates (list index) options))

(defun explain-difference (ranker candidates index other
                           &rest options &key key context time-limit cancellation)
  "Why the candidate at INDEX is ahead of the one at OTHER: the FEATUREs in which they differ,
largest effect first, and the lead that they sum to. A value is the first's less the other's.
CANDIDATES and the keywords are as for RANK."
  (declare (ignore key context time-limit cancellation))
  (apply #'explain-by #'%ranker-explain-difference ranker candidates (list index other) options))
