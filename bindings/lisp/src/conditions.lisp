(in-package #:realrank)

(define-condition realrank-error (error)
  ((message :initarg :message :reader error-message
            :documentation "The place and the cause.")
   (item :initarg :item :initform nil :reader error-item
         :documentation "The index of the training item, or of the input among several, at fault; or NIL.")
   (candidate :initarg :candidate :initform nil :reader error-candidate
              :documentation "The index of the candidate at fault, or NIL.")
   (offset :initarg :offset :initform nil :reader error-offset
           :documentation "The UTF-8 byte at fault in the text that the message names, or NIL."))
  (:report (lambda (condition stream)
             (format stream "realrank: ~A" (error-message condition)))))

(define-condition argument-error (realrank-error) ()
  (:documentation "A NaN, an index out of range or the like."))

(define-condition io-error (realrank-error) ()
  (:documentation "A file could not be read."))

(define-condition syntax-error (realrank-error) ()
  (:documentation "A broken derivation, XLE term or packed string."))

(define-condition bad-file-error (realrank-error) ()
  (:documentation "A model or LM file that is cut, damaged, foreign, too new, or changed while open."))

(define-condition mismatch-error (realrank-error) ()
  (:documentation "Parts that do not belong together, such as a model and another grammar."))

(define-condition limit-error (realrank-error) ()
  (:documentation "Input beyond a limit, or beyond the memory that there is."))

(define-condition internal-error (realrank-error) ()
  (:documentation "A fault in realrank. Handles stay usable."))

(define-condition cancelled-error (realrank-error) ()
  (:documentation "The call's :CANCELLATION stopped it."))

(define-condition timed-out-error (realrank-error) ()
  (:documentation "The call's :TIME-LIMIT passed."))

(define-condition closed-error (realrank-error) ()
  (:documentation "A handle was used after CLOSE-HANDLE."))

(defun status-condition-type (status)
  (case status
    (1 'argument-error)
    (2 'io-error)
    (3 'syntax-error)
    (4 'bad-file-error)
    (5 'mismatch-error)
    (6 'limit-error)
    (7 'internal-error)
    (8 'cancelled-error)
    (9 'timed-out-error)
    (t 'realrank-error)))

(defun blame-item (index cause)
  (flet ((blame (type text &rest more)
           (apply #'error type :item index
                               :message (format nil "the item at index ~D: ~A" index text) more)))
    (if (typep cause 'realrank-error)
        (blame (type-of cause) (error-message cause)
               :candidate (error-candidate cause) :offset (error-offset cause))
        (blame 'argument-error cause))))

(defmacro blaming-item ((index) &body body)
  "An error in BODY becomes a REALRANK-ERROR that names the item at INDEX."
  `(handler-case (progn ,@body)
     (error (cause) (blame-item ,index cause))))
