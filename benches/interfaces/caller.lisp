;;;; The Lisp caller of interfaces.py, which describes it.

(require "asdf")
(let ((*standard-output* *error-output*))
  (asdf:load-system "realrank"))

(defun seconds ()
  (multiple-value-bind (seconds microseconds) (sb-ext:get-time-of-day)
    (+ seconds (/ microseconds 1d6))))

(defun best (ranker line)
  (if (find #\Tab line)
      (realrank:ranked-candidate
       (first (realrank:rank ranker (uiop:split-string line :separator '(#\Tab)))))
      (realrank:best-string ranker line)))

(let ((ranker (apply #'realrank:open-ranker
                     (loop for (name value) on (rest sb-ext:*posix-argv*) by #'cddr
                           collect (intern (string-upcase name) :keyword)
                           collect value))))
  (loop for line = (read-line *standard-input* nil)
        while line
        do (let* ((start (seconds))
                  (best (best ranker line)))
             (format t "~,9F ~A~%" (- (seconds) start) best))))
