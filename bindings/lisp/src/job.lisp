;;;; Long work in the library, which Lisp can watch, interrupt and leave.
;;;;
;;;; Lisp must never unwind through the library's frames. So the call runs on a thread of its own,
;;;; where no code of the user's does, and the calling thread waits as Lisp code like any other.

(in-package #:realrank)

(defstruct watch
  (progress nil)
  (cancelled-p nil))

(defvar *watch*)

(cffi:defcallback note-progress :int32 ((data :pointer) (unit utf-8) (done :uint64) (total :uint64))
  (declare (ignore data))
  (unless (string= unit "")
    (setf (watch-progress *watch*)
          (list (intern (string-upcase (substitute #\- #\Space unit)) '#:keyword)
                done
                (and (plusp total) total))))
  (if (watch-cancelled-p *watch*) 1 0))

(defun job-notes (job)
  (remove "" (uiop:split-string (or (%job-notes job (cffi:null-pointer)) "") :separator '(#\Newline))
          :test #'string=))

(defun run-job (job work progress)
  "Calls WORK, which does JOB's work and returns one value. Returns that, and the job's notes.
PROGRESS is NIL, or as for TRAIN."
  (let ((watch (make-watch))
        (reported nil)
        (result nil)
        (failure nil))
    (%job-on-progress job (cffi:callback note-progress) (cffi:null-pointer))
    (call-on-another-thread (lambda ()
                              (let ((*watch* watch))
                                (handler-case (setf result (funcall work))
                                  (serious-condition (condition) (setf failure condition)))))
                            :meanwhile (lambda ()
                                         (let ((latest (watch-progress watch)))
                                           (when (and progress (not (equal latest reported)))
                                             (apply progress (setf reported latest)))))
                            :cancel (lambda () (setf (watch-cancelled-p watch) t)))
    (mapc #'warn (take-warnings #'%job-next-warning job))
    (when failure
      (error failure))
    (values result (job-notes job))))
