;;;; What ranking the generator's and the parser's results have in common.
;;;;
;;;; The LKB has no hooks for this, so some of its functions are wrapped.

(in-package #:realrank-lkb)

(defvar *ranker* nil
  "The ranker that START-RANKING opened, or NIL.")

(defvar *parse-ranker* nil
  "The ranker that START-RANKING-PARSES opened, or NIL.")

(defvar *context* nil
  "NIL, or the text before the sentence that is generated. Only a neural model reads it.")

(defvar *undo* (list :generator '() :parser '())
  "For each side, functions that put the LKB back as it was, and close what was opened.")

(defmacro set-until-stopped (side place value)
  "Sets PLACE. Stopping SIDE restores it, unless something else has changed it since."
  `(let ((old ,place)
         (new ,value))
     (push (lambda () (when (eql ,place new) (setf ,place old))) (getf *undo* ,side))
     (setf ,place new)))

(defun wrap (side name wrapper)
  "Until SIDE is stopped, the function NAME is what WRAPPER makes of it."
  (set-until-stopped side (fdefinition name) (funcall wrapper (fdefinition name))))

(defun stop (side)
  (loop while (getf *undo* side) do (funcall (pop (getf *undo* side)))))

(defun stop-ranking ()
  "Gives the generator and the parser back their own order and settings, and closes the rankers."
  (stop :generator)
  (stop :parser))

(defun replace-ranker (side arguments)
  "Stops SIDE, once the ranker of ARGUMENTS is open. Returns that, and stopping SIDE will close it."
  (destructuring-bind (&key n-best ranker &allow-other-keys) arguments
    (check-type n-best (or null (integer 1)))
    (let ((options (uiop:remove-plist-keys '(:n-best :ranker) arguments)))
      (when (and ranker options)
        (error 'realrank:argument-error
               :message (format nil "a :ranker is complete, so it takes no ~(~S~)" (first options))))
      (let ((own (if ranker (realrank:copy-ranker ranker) (apply #'realrank:open-ranker options))))
        (stop side)
        (push (lambda () (realrank:close-handle own)) (getf *undo* side))
        own))))

(defmacro printing-warnings (() &body body)
  "GENERATE-FROM-MRS returns nothing if any condition reaches it, even a warning."
  `(handler-bind ((realrank:realrank-warning
                    (lambda (warning)
                      (format *error-output* "~&WARNING: ~A~%" warning)
                      (muffle-warning warning))))
     ,@body))

(defun tie-key (edge)
  "EDGE's sentence, and then the names in its tree."
  (with-output-to-string (stream)
    (write-line (edge-sentence edge) stream)
    (labels ((write-names (edge)
               (format stream "(~A" (if (or (lexical-edge-p edge) (root-edge-p edge))
                                        (entry-name edge)
                                        (edge-label edge)))
               (mapc #'write-names (edge-children edge))
               (write-char #\) stream)))
      (write-names edge))))

(defun break-ties (ranking)
  "RANKING with equal scores in the order of their text, which the way of unpacking does not change."
  (loop while ranking
        nconc (let* ((score (realrank:ranked-score (first ranking)))
                     (tied (loop while (and ranking (= (realrank:ranked-score (first ranking)) score))
                                 collect (pop ranking))))
                (if (rest tied)
                    (mapcar #'cdr
                            (stable-sort (loop for ranked in tied
                                               for edge = (realrank:ranked-candidate ranked)
                                               collect (cons (tie-key edge) ranked))
                                         #'string< :key #'car))
                    tied))))

(defun best-first (ranker edges count)
  "The COUNT best of EDGES, or all if that is NIL, with their scores set."
  (loop for ranked in (break-ties (realrank:rank ranker edges :key #'edge-candidate
                                                              :context *context* :top count))
        for edge = (realrank:ranked-candidate ranked)
        repeat (or count (length edges))
        ;; The LKB prints scores into derivations, where other programs cannot read 1.5d0.
        do (setf (edge-score edge) (coerce (realrank:ranked-score ranked) 'single-float))
        collect edge))
