;;;; A flag by which one thread stops the calls of others.

(in-package #:realrank)

(defstruct (cancellation (:include handle) (:constructor wrap-cancellation (resource)) (:copier nil))
  ;; The library's own flag does not survive a saved image.
  (cancelled-p nil))

(defun make-cancellation ()
  "A handle to pass as :CANCELLATION to any number of calls, which CANCEL then stops."
  (open-handle #'wrap-cancellation #'%cancellation-new #'%cancellation-free))

(defun cancel (cancellation)
  "Makes the calls that have CANCELLATION signal a CANCELLED-ERROR, now and later. It does not wait."
  (with-pointer (pointer cancellation cancellation)
    (setf (cancellation-cancelled-p cancellation) t)
    (%cancellation-cancel pointer))
  nil)

(defun new-cancellable-ranker (ranker-pointer cancellation)
  (with-pointer (pointer cancellation cancellation)
    (when (cancellation-cancelled-p cancellation)
      (%cancellation-cancel pointer))
    (checked (%ranker-with-cancellation ranker-pointer pointer) :pointer)))
