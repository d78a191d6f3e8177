;;;; Warns of the caller's features that the model lacks, so that a misspelling is noticed.

(in-package #:realrank)

(defconstant +most-warnings+ 100)

(defstruct (feature-names (:copier nil))
  "The names that one ranker has met: at most the model's own and those it warned of."
  (lock (make-lock) :read-only t)
  (seen (make-hash-table :test #'equal) :read-only t)
  (warnings 0 :type fixnum))

(defun new-name-p (names name)
  (and (< (feature-names-warnings names) +most-warnings+)
       (not (gethash name (feature-names-seen names)))))

(defun note-name (names name known)
  "The warning that is due for NAME, or NIL. Another thread may have noted it meanwhile."
  (with-lock ((feature-names-lock names))
    (when (new-name-p names name)
      ;; The caller may change its string later.
      (setf (gethash (copy-seq name) (feature-names-seen names)) t)
      (unless known
        (make-condition 'unknown-feature-warning
                        :name name
                        :last-p (= (incf (feature-names-warnings names)) +most-warnings+))))))

(defun check-feature-names (names features known-p)
  "Signals outside the lock, so that a handler may rank, and stops no other thread."
  (loop for (name) in features
        for warning = (and (with-lock ((feature-names-lock names)) (new-name-p names name))
                           (note-name names name (funcall known-p name)))
        when warning do (warn warning)))
