(in-package #:realrank)

(defstruct (ranker (:include handle) (:constructor make-ranker (resource)) (:copier nil)))

(defun ranker-for-call (arena pointer &key context time-limit cancellation)
  "The ranker at POINTER, or one like it with these settings, which lives as long as ARENA."
  (check-type context (or null string))
  (check-type time-limit (or null real))
  (flet ((use (copy)
           (setf pointer (adopt arena copy #'%ranker-free))))
    (when time-limit
      (use (checked (%ranker-with-deadline pointer (to-double time-limit)) :pointer)))
    (when cancellation
      (use (new-cancellable-ranker pointer cancellation)))
    (when context
      (multiple-value-bind (address length) (encode arena context)
        (use (checked (%ranker-in-context pointer address length) :pointer))))
    pointer))

(defmacro with-ranker-pointer ((arena pointer ranker &rest settings) &body body)
  "As WITH-POINTER and WITH-ARENA, with the SETTINGS of RANKER-FOR-CALL. The time limit starts here,
so BODY should do the encoding."
  `(with-pointer (,pointer ,ranker ranker)
     (with-arena (,arena)
       (let ((,pointer (ranker-for-call ,arena ,pointer ,@settings)))
         ,@body))))

(defmacro with-ranker-call ((arena pointer ranker &rest settings) &body body)
  "As WITH-RANKER-POINTER, and then signals the warnings, when a handler may use or close RANKER."
  (let ((warnings (gensym "WARNINGS")))
    `(let ((,warnings '()))
       (multiple-value-prog1 (with-ranker-pointer (,arena ,pointer ,ranker ,@settings)
                               (multiple-value-prog1 (progn ,@body)
                                 (setf ,warnings (take-warnings #'%ranker-next-warning ,pointer))))
         (mapc #'warn ,warnings)))))

;;; Opening

(defun call-with-part (part function)
  "Calls FUNCTION with the pointer of a handle. One that is closed is opened just for that."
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

(defun new-ranker (model lms texts)
  (with-freed (options (%options-new) #'%options-free)
    (set-options options texts)
    (call-with-parts
     (append lms (and model (list model)))
     (lambda (pointers)
       (with-freed (array (cffi:foreign-alloc :pointer :initial-contents pointers
                                                       :null-terminated-p t)
                          #'cffi:foreign-free)
         ;; After the LMs comes the model, or the null pointer that stands for none.
         (let ((model (cffi:mem-aref array :pointer (length lms))))
           (checked (%ranker-new model array (length lms) options) :pointer)))))))

(defun file-name-p (source)
  (typep source '(or string pathname)))

(defun open-ranker-of-parts (model lms texts)
  "MODEL and each of LMS is a handle or a vector of octets."
  (let ((opened '()))
    (flet ((part (given type open)
             (cond ((typep given type) (check-open given) given)
                   (t (first (push (funcall open given) opened))))))
      (unwind-protect
           (let ((model (and model (part model 'model #'open-model)))
                 (lms (loop for given in lms collect (part given 'lm #'open-lm))))
             (open-handle #'make-ranker (lambda () (new-ranker model lms texts)) #'%ranker-free))
        (mapc #'close-handle opened)))))

(defun open-ranker (&rest options &key model lm starter tokenized per-word consensus
                    &allow-other-keys)
  "Makes a ranker of MODEL, LM or both. Each is a handle, which may then be closed at once, or a
source as for OPEN-MODEL and OPEN-LM. LM may also be a list of those.
:STARTER ranks English with the built-in starter, in place of MODEL. So does the MODEL \"starter\",
unless a file has that name.
OPTIONS are those of `realrank rank', and the library checks them. A list repeats an option.
:LEXICON and :ENCODING are for a MODEL that names a .mem file or a list of weights.
:LM-WEIGHT weights each LM that the model was not trained with.
:CONSENSUS ranks by each candidate's expected chrF against its list, and needs no MODEL or LM.
:CONSENSUS-WEIGHT and :BASE-WEIGHT weight that and the base scores, in place of the trained weights.
:TOKENIZED splits strings at white space only.
:PER-WORD ranks by the score per word, for candidates that differ in content.
:NEURAL is the folder of a neural model, which rescores the :NEURAL-BEST best strings with
:NEURAL-WEIGHT, of those within :NEURAL-MARGIN of the best. :INF is no margin.
:THREADS is how many threads that model has; by default, one for each core.
:SEARCH-LIMIT bounds the work on one forest."
  ;; Files go to the library as options, because other options bear on how it reads them.
  (let* ((lms (uiop:ensure-list lm))
         (starter (or starter (and (equal model "starter") (not (uiop:file-exists-p model)))))
         (model (and (not starter) model))
         (texts (option-texts (list* :model (and (file-name-p model) model)
                                     :lm (remove-if-not #'file-name-p lms)
                                     :starter (and starter t)
                                     :tokenized (and tokenized t)
                                     :per-word (and per-word t)
                                     :consensus (and consensus t)
                                     options)))
         (ranker (open-ranker-of-parts (and (not (file-name-p model)) model)
                                       (remove-if #'file-name-p lms)
                                       texts)))
    ;; Signals the warnings about its files.
    (with-ranker-call (arena pointer ranker)
      ranker)))

(defun open-model-of (ranker)
  "A new handle of RANKER's model, or NIL if it has none."
  (flet ((model-pointer ()
           (call-with-part ranker #'%ranker-model)))
    (check-type ranker ranker)
    (check-open ranker)
    (with-freed (trial (model-pointer) #'%model-free)
      (unless (cffi:null-pointer-p trial)
        (open-handle #'make-model #'model-pointer #'%model-free)))))

(defun copy-ranker (ranker)
  "A new handle of RANKER. Either may be closed first."
  (flet ((copy (pointer)
           (checked (%ranker-in-context pointer (cffi:null-pointer) 0) :pointer)))
    (check-type ranker ranker)
    (check-open ranker)
    (open-handle #'make-ranker (lambda () (call-with-part ranker #'copy)) #'%ranker-free)))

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

(defun score (ranker candidate &key context time-limit cancellation)
  "The score of one CANDIDATE or string. It is the same in any list that the same model ranks, unless
there is a neural model. That always runs here, so these scores are comparable.
The keywords are as for RANK."
  (with-ranker-call (arena pointer ranker
                     :context context :time-limit time-limit :cancellation cancellation)
    (let ((array (encode-candidates arena (vector candidate) nil)))
      (checked (%ranker-score pointer array +candidate-size+) :double))))
