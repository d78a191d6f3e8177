(in-package #:realrank)

(defstruct (ranker (:include handle) (:constructor make-ranker (resource)) (:copier nil))
  (names (make-feature-names) :read-only t))

(defstruct (ranked (:constructor make-ranked (candidate index score probability)))
  "An element that was passed to RANK, its index there, its score and the softmax of that score."
  (candidate nil :read-only t)
  (index 0 :type fixnum :read-only t)
  (score 0d0 :type double-float :read-only t)
  (probability 0d0 :type double-float :read-only t))

(defstruct (feature (:constructor make-feature (name value weight contribution)))
  "One term of a score."
  (name "" :type string :read-only t)
  (value 0d0 :type double-float :read-only t)
  (weight 0d0 :type double-float :read-only t)
  (contribution 0d0 :type double-float :read-only t))

;;; Opening

(defun call-with-part (part function)
  "Calls FUNCTION with the pointer of a model or LM. One that is closed is opened just for that."
  (let ((resource (handle-resource part)))
    (if (resource-closed-p resource)
        (with-freed (pointer (funcall (resource-open resource)) (resource-free resource))
          (funcall function pointer))
        (with-pointer (pointer part handle)
          (funcall function pointer)))))

(defun call-with-parts (parts function)
  (if parts
      (call-with-part (first parts)
                      (lambda (pointer)
                        (call-with-parts (rest parts)
                                         (lambda (more) (funcall function (cons pointer more))))))
      (funcall function '())))

(defun set-options (options &key lm-weight tokenized neural neural-weight neural-best)
  (%options-set-tokenized options tokenized)
  (when lm-weight (%options-set-lm-weight options (to-double lm-weight)))
  (when neural (checked (%options-set-neural options neural)))
  (when neural-weight (%options-set-neural-weight options (to-double neural-weight)))
  (when neural-best (%options-set-neural-best options neural-best)))

(defun new-ranker (model lms settings)
  (with-freed (options (%options-new) #'%options-free)
    (apply #'set-options options settings)
    (call-with-parts
     (append lms (and model (list model)))
     (lambda (pointers)
       (with-freed (array (cffi:foreign-alloc :pointer :initial-contents pointers
                                                       :null-terminated-p t)
                          #'cffi:foreign-free)
         ;; After the LMs comes the model, or the null pointer that stands for none.
         (let ((model (cffi:mem-aref array :pointer (length lms))))
           (checked (%ranker-new model array (length lms) options) :pointer)))))))

(defun open-ranker (&key model lm lm-weight tokenized neural neural-weight neural-best)
  "Makes a ranker of MODEL, LM or both. Each is a handle, which may then be closed at once, or a
source as for OPEN-MODEL. LM may also be a list of those.
LM-WEIGHT weights each LM that the model was not trained with.
TOKENIZED splits strings at white space only.
NEURAL is the folder of a Llama-style model, which rescores the NEURAL-BEST best strings with
NEURAL-WEIGHT."
  (let ((settings (list :lm-weight lm-weight :tokenized tokenized
                        :neural (and neural (native-path neural))
                        :neural-weight neural-weight :neural-best neural-best))
        (opened '()))
    (flet ((part (given type open)
             (cond ((typep given type) (check-open given) given)
                   (t (first (push (funcall open given) opened))))))
      (unwind-protect
           (let ((model (and model (part model 'model #'open-model)))
                 (lms (loop for given in (uiop:ensure-list lm) collect (part given 'lm #'open-lm))))
             (open-handle #'make-ranker (lambda () (new-ranker model lms settings)) #'%ranker-free))
        (mapc #'close-handle opened)))))

(defmacro with-ranker ((ranker &rest arguments) &body body)
  "Runs BODY with a RANKER opened with the ARGUMENTS of OPEN-RANKER, then closes it."
  `(call-with-handle (open-ranker ,@arguments) (lambda (,ranker) ,@body)))

;;; Scoring

(defun knows-feature-p (ranker name)
  "Whether the model has a weight for the caller's feature called NAME."
  (check-type name string)
  (with-encoded (address length name)
    (with-pointer (pointer ranker ranker)
      (%ranker-knows-feature pointer address length))))

(defun encode-candidates (ranker arena vector key)
  "A C array of the candidates or strings that KEY gives for VECTOR's elements."
  (let ((array (allocate arena '(:struct c-candidate) (length vector))))
    (dotimes (index (length vector) array)
      (let ((candidate (to-candidate (funcall (or key #'identity) (aref vector index)))))
        (encode-candidate arena candidate (cffi:mem-aptr array '(:struct c-candidate) index))
        (when (candidate-features candidate)
          (check-feature-names (ranker-names ranker) (candidate-features candidate)
                               (lambda (name) (knows-feature-p ranker name))))))))

(defun rank (ranker candidates &key key)
  "A list of RANKED for the sequence CANDIDATES, best first; ties keep their order.
Each element, or what KEY returns for it, is a CANDIDATE or a string."
  (with-arena (arena)
    (let* ((vector (coerce candidates 'simple-vector))
           (count (length vector))
           (array (encode-candidates ranker arena vector key))
           (scores (allocate arena :double count))
           (probabilities (allocate arena :double count))
           (order (allocate arena :size count)))
      (with-pointer (pointer ranker ranker)
        (checked (%ranker-rank pointer array count +candidate-size+ scores probabilities order)))
      (loop for place below count
            for index = (cffi:mem-aref order :size place)
            collect (make-ranked (svref vector index)
                                 index
                                 (cffi:mem-aref scores :double index)
                                 (cffi:mem-aref probabilities :double index))))))

(defun score (ranker candidate)
  "The score of one CANDIDATE or string: the same as in any list, unless a neural model rescores."
  (with-arena (arena)
    (let ((array (encode-candidates ranker arena (vector candidate) nil)))
      (with-pointer (pointer ranker ranker)
        (checked (%ranker-score pointer array +candidate-size+) :double)))))

(defun decode-feature (explanation index)
  (cffi:with-foreign-objects ((length :size) (value :double) (weight :double) (product :double))
    (let ((name (%explanation-feature explanation index length value weight product)))
      (make-feature (decode name (cffi:mem-ref length :size))
                    (cffi:mem-ref value :double)
                    (cffi:mem-ref weight :double)
                    (cffi:mem-ref product :double)))))

(defun explain (ranker candidates index &key key)
  "The FEATUREs of the candidate at INDEX, largest effect first, and the score that they sum to.
CANDIDATES and KEY are as for RANK."
  (with-arena (arena)
    (let ((array (encode-candidates ranker arena (coerce candidates 'simple-vector) key))
          (count (length candidates)))
      (with-freed (explanation
                   (with-pointer (pointer ranker ranker)
                     (checked (%ranker-explain pointer array count +candidate-size+ index)
                              :pointer))
                   #'%explanation-free)
        (values (loop for place below (%explanation-count explanation)
                      collect (decode-feature explanation place))
                (%explanation-score explanation))))))
