;;;; The life of a foreign object: freed once, after its last call, and reopened in a saved image.

(in-package #:realrank)

(defstruct (resource (:constructor make-resource (open free)))
  "Apart from its handle, so that the finalizer can hold it."
  (open nil :type function :read-only t)
  (free nil :type function :read-only t)
  (lock (make-lock) :read-only t)
  (pointer nil)
  (session nil)
  (calls 0 :type fixnum)
  (closed-p nil))

(defstruct (handle (:constructor nil) (:copier nil))
  "A model, LM, ranker or cancellation. Threads may share it."
  (resource nil :type resource :read-only t))

(defmethod print-object ((handle handle) stream)
  (print-unreadable-object (handle stream :type t :identity t)
    (when (resource-closed-p (handle-resource handle))
      (write-string "closed" stream))))

(defun open-in-this-session (resource)
  (let ((session (session)))
    (unless (eq (resource-session resource) session)
      (setf (resource-pointer resource) (funcall (resource-open resource))
            (resource-session resource) session))))

(defun free-if-finished (resource)
  (when (and (resource-closed-p resource) (zerop (resource-calls resource)))
    (let ((session (shiftf (resource-session resource) nil)))
      (when (and session (eq session *session*))
        (funcall (resource-free resource) (resource-pointer resource))))))

(defun close-resource (resource)
  (with-lock ((resource-lock resource))
    (setf (resource-closed-p resource) t)
    (free-if-finished resource)))

(defun open-handle (constructor open free)
  "OPEN returns a new pointer. It is called now, and again after a saved image restarts."
  (let ((resource (make-resource open free)))
    (open-in-this-session resource)
    (let ((handle (funcall constructor resource)))
      (call-when-collected handle (lambda () (close-resource resource)))
      handle)))

(defun close-handle (handle)
  "Frees HANDLE as soon as no thread is calling it. Closing it again does nothing."
  (close-resource (handle-resource handle))
  nil)

(defun call-with-handle (handle function)
  (unwind-protect (funcall function handle)
    (close-handle handle)))

(defun check-open (handle)
  (when (resource-closed-p (handle-resource handle))
    (error 'closed-error :message (format nil "this ~(~A~) is closed" (type-of handle)))))

(defun begin-call (handle)
  (let ((resource (handle-resource handle)))
    ;; Signalled outside the lock, so that a thread in the debugger stops no other.
    (handler-case (with-lock ((resource-lock resource))
                    (check-open handle)
                    (open-in-this-session resource)
                    (incf (resource-calls resource))
                    (resource-pointer resource))
      (error (condition) (error condition)))))

(defun end-call (handle)
  (let ((resource (handle-resource handle)))
    (with-lock ((resource-lock resource))
      (decf (resource-calls resource))
      (free-if-finished resource))))

(defmacro with-pointer ((pointer handle type) &body body)
  "HANDLE is a variable. Its POINTER stays valid in BODY, even if another thread closes it."
  `(let ((,pointer (progn (check-type ,handle ,type) (begin-call ,handle))))
     (unwind-protect (progn ,@body)
       (end-call ,handle))))
