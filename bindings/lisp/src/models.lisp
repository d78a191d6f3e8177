;;;; Log-linear models and n-gram language models.

(in-package #:realrank)

(defstruct (model (:include handle) (:constructor make-model (resource)) (:copier nil)))

(defstruct (lm (:include handle) (:constructor make-lm (resource)) (:copier nil)))

(defmacro opener (source open from-bytes)
  "A function that opens SOURCE, a variable that holds a file's name or its octets."
  `(etypecase ,source
     ((or string pathname)
      (let ((path (native-path ,source)))
        (lambda () (checked (,open path) :pointer))))
     (vector
      (let ((octets (replace (cffi:make-shareable-byte-vector (length ,source)) ,source)))
        (lambda ()
          (cffi:with-pointer-to-vector-data (bytes octets)
            (checked (,from-bytes bytes (length octets)) :pointer)))))))

(defun open-model (source)
  "Opens a model from SOURCE: the name of a model file, which is mapped, or a vector of its octets.
It may also name a .mem file or a list of weights; to give those a lexicon, see OPEN-RANKER."
  (open-handle #'make-model (opener source %model-open %model-from-bytes) #'%model-free))

(defun open-lm (source)
  "Opens an n-gram language model from SOURCE, as for OPEN-MODEL, or from an ARPA file."
  (open-handle #'make-lm (opener source %lm-open %lm-from-bytes) #'%lm-free))

(defmacro with-model ((model source) &body body)
  "Runs BODY with MODEL opened from SOURCE, then closes it."
  `(call-with-handle (open-model ,source) (lambda (,model) ,@body)))

(defmacro with-lm ((lm source) &body body)
  "Runs BODY with LM opened from SOURCE, then closes it."
  `(call-with-handle (open-lm ,source) (lambda (,lm) ,@body)))

(defun verify (handle)
  "Reads all of a model or LM and checks its checksum, which opening does not. Returns HANDLE."
  (with-pointer (pointer handle (or model lm))
    (etypecase handle
      (model (checked (%model-verify pointer)))
      (lm (checked (%lm-verify pointer)))))
  handle)

(defun weight (model name)
  "The weight of the feature that EXPLAIN calls NAME, or 0; and whether MODEL has that feature."
  (with-pointer (pointer model model)
    (with-encoded (address length name)
      (checked (%model-weight pointer address length) :double '(:boolean :int32)))))

(defun log10-prob (lm sentence)
  "The log10 probability of SENTENCE, tokenized as the LM's file says."
  (with-pointer (pointer lm lm)
    (with-encoded (address length sentence)
      (checked (%lm-log10-prob pointer address length) :double))))
