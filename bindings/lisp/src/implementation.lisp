;;;; All that goes beyond the standard and CFFI. Only SBCL gets locks and finalizers.

(in-package #:realrank)

(defun make-lock ()
  #+sbcl (sb-thread:make-mutex :name "realrank"))

(defmacro with-lock ((lock) &body body)
  #+sbcl `(sb-thread:with-mutex (,lock) ,@body)
  #-sbcl `(progn ,lock ,@body))

(defun call-when-collected (object function)
  (declare (ignorable object function))
  #+sbcl (sb-ext:finalize object function))

(defun call-before-saving (symbol)
  #+sbcl (pushnew symbol sb-ext:*save-hooks*)
  #-sbcl (uiop:register-image-dump-hook symbol))

(defun keep-out-of-saved-images (library)
  "Lets an image start on a machine that has LIBRARY elsewhere, or not at all."
  (declare (ignorable library))
  #+sbcl (sb-alien:load-shared-object (cffi:foreign-library-pathname library) :dont-save t))
