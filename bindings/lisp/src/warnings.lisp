;;;; The library's warnings as conditions.

(in-package #:realrank)

(define-condition realrank-warning (warning)
  ((message :initarg :message :reader warning-message))
  (:documentation "Something that may be right, but that the user should hear. It is said once.")
  (:report (lambda (condition stream)
             (format stream "realrank: ~A" (warning-message condition)))))

(define-condition unknown-feature-warning (realrank-warning)
  ((name :initarg :name :reader unknown-feature-name))
  (:documentation "The model has no weight for one of the caller's features. Training names all
such features in one message, and then the name is NIL."))

(define-condition unknown-entries-warning (realrank-warning) ()
  (:documentation "Lexical entries that the lexicon lacks stood for themselves."))

(define-condition unknown-words-warning (realrank-warning) ()
  (:documentation "An LM knows too few of the words."))

(define-condition unknown-structures-warning (realrank-warning) ()
  (:documentation "The model knows little of the structures."))

(define-condition empty-strings-warning (realrank-warning) ()
  (:documentation "Candidates with empty strings were ranked last."))

(define-condition mended-file-warning (realrank-warning) ()
  (:documentation "A file had a fault, which was worked round."))

(define-condition part-of-forest-warning (realrank-warning) ()
  (:documentation "Some of a forest's nodes are in no tree, or a neural model missed some strings."))

(define-condition job-warning (realrank-warning) ()
  (:documentation "A doubt about the items or options of training."))

(defun decode-warning (warning)
  (flet ((make (type &rest more)
           (apply #'make-condition type :message (%warning-message warning) more)))
    (case (%warning-about warning)
      (1 (make 'unknown-feature-warning :name (%warning-feature warning (cffi:null-pointer))))
      (2 (make 'unknown-entries-warning))
      (3 (make 'unknown-words-warning))
      (4 (make 'unknown-structures-warning))
      (5 (make 'empty-strings-warning))
      (6 (make 'mended-file-warning))
      (7 (make 'part-of-forest-warning))
      (8 (make 'job-warning))
      (t (make 'realrank-warning)))))

(defun take-warnings (c-function pointer)
  "A condition for each warning that C-FUNCTION takes from a foreign ranker or job."
  (loop for next = (funcall c-function pointer)
        until (cffi:null-pointer-p next)
        collect (with-freed (warning next #'%warning-free)
                  (decode-warning warning))))
