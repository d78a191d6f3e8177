;;;; Loads the shared library at its first use in each process.
;;;;
;;;; No address survives a saved image, so each is kept with the session in which it was valid.

(in-package #:realrank)

(defvar *library* nil
  "The shared library's file. If NIL it is the one in the environment variable REALRANK_LIBRARY,
or else the one that CFFI finds.")

(defvar *session* nil
  "An object that stands for this process, once it has loaded the library.")

(defvar *session-lock* (make-lock))

(defparameter *installed-library*
  '(:or #+(or windows win32 mswindows) "realrank.dll"
        #-(or windows win32 mswindows) (:default "librealrank")
        #+linux "librealrank.so.0")
  "Its names for CFFI. A Linux without the development files has it under its SONAME alone.")

(defun load-library ()
  (let ((file (or *library* (uiop:getenv-pathname "REALRANK_LIBRARY"))))
    (keep-out-of-saved-images
     (cffi:load-foreign-library (or file *installed-library*)))))

(defun session ()
  (or *session*
      (with-lock (*session-lock*)
        (or *session*
            (progn (load-library)
                   (setf *session* (list :session)))))))

(defun end-session ()
  (setf *session* nil))

(call-before-saving 'end-session)

(defun function-address (c-name cache)
  "CACHE is a cons whose car keeps the session and the address together, for other threads."
  (let ((session (session))
        (known (car cache)))
    (if (eq (car known) session)
        (cdr known)
        (let ((address (or (cffi:foreign-symbol-pointer c-name)
                           (error 'mismatch-error
                                  :message (format nil "the library lacks ~A; is it an older one?"
                                                   c-name)))))
          (setf (car cache) (cons session address))
          address))))

(defmacro define-c-function (name result &rest parameters)
  "Defines %SOME-NAME to call realrank_some_name. A parameter is (NAME TYPE) or a pointer's name."
  (let ((c-name (format nil "realrank_~(~A~)" (substitute #\_ #\- (subseq (string name) 1))))
        (parameters (loop for parameter in parameters
                          collect (if (consp parameter) parameter (list parameter :pointer)))))
    `(defun ,name ,(mapcar #'first parameters)
       (cffi:foreign-funcall-pointer (function-address ,c-name (load-time-value (list nil))) ()
                                     ,@(loop for (name type) in parameters append (list type name))
                                     ,result))))
