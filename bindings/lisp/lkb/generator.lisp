;;;; Reranks what the generator finds.
;;;;
;;;; The LKB has no hook for finished lists, so CHART-GENERATE is wrapped.

(in-package #:realrank-lkb)

(defvar *ranker* nil
  "The ranker that START-RANKING opened, or NIL.")

(defvar *undo* '()
  "Functions that put the LKB back as it was, and close what was opened.")

(defmacro set-until-stopped (place value)
  "Sets PLACE. STOP-RANKING restores it, unless something else has changed it since."
  `(let ((old ,place)
         (new ,value))
     (push (lambda () (when (eql ,place new) (setf ,place old))) *undo*)
     (setf ,place new)))

(defun rerank-record ()
  (let ((ranking (realrank:rank *ranker* *gen-record* :key #'edge-candidate)))
    (setf *gen-record*
          (loop for ranked in ranking
                for edge = (realrank:ranked-candidate ranked)
                do (setf (edge-score edge) (for-the-lkb (realrank:ranked-score ranked)))
                collect edge))))

(defun keep-best (count)
  "Cuts *GEN-RECORD* to COUNT edges. As in the LKB, anything but a positive number means all."
  (when (and (realp count) (< 0 count (length *gen-record*)))
    (setf *gen-record* (subseq *gen-record* 0 (ceiling count)))))

(defun print-and-muffle (warning)
  (format *error-output* "~&WARNING: ~A~%" warning)
  (muffle-warning warning))

(defun reranking (generate scoring-hook)
  "GENERATE, but with its first value, the strings, best first.
SCORING-HOOK chooses the trees to unpack. Without one the LKB unpacks all, whatever :NANALYSES."
  (lambda (&rest arguments)
    ;; Bound, not set: the parser shares the variable, and may have a model of its own.
    (let* ((*unpacking-scoring-hook* scoring-hook)
           (statistics (rest (multiple-value-list (apply generate arguments)))))
      ;; GENERATE-FROM-MRS returns nothing if any condition reaches it, even a warning.
      (handler-bind ((warning #'print-and-muffle))
        (rerank-record))
      (keep-best (second (member :nanalyses arguments)))
      (values-list (cons (mapcar #'extract-string-from-g-edge *gen-record*) statistics)))))

(defun stop-ranking ()
  "Gives the generator back its own order and settings, and closes the ranker."
  (loop while *undo* do (funcall (pop *undo*))))

(defun install (ranker model n-best)
  "MODEL chooses the N-BEST trees; both may be NIL."
  (stop-ranking)
  (push (lambda () (mapc #'realrank:close-handle (remove nil (list ranker model)))) *undo*)
  (set-until-stopped *ranker* ranker)
  (set-until-stopped (fdefinition 'chart-generate)
                     (reranking (fdefinition 'chart-generate) (and model (local-scorer model))))
  (set-until-stopped (fdefinition 'selectively-unpack-edges)
                     (realrank-unpacking:mended (fdefinition 'selectively-unpack-edges)))
  (when n-best
    (set-until-stopped *gen-maximal-number-of-realizations* n-best))
  ranker)

(defun start-ranking (&rest arguments &key model starter n-best &allow-other-keys)
  "Makes the generator return its sentences, and leave *GEN-RECORD*, best first. MODEL is a file.
It ranks all trees, and :NANALYSES keeps the best of them. With N-BEST it unpacks only that many,
chosen by MODEL's local trees, and reranks those, which can miss the best.
Other ARGUMENTS are those of REALRANK:OPEN-RANKER. A second call replaces the first."
  (check-type n-best (or null (integer 1)))
  (when (and n-best (not model) (not starter))
    (error 'realrank:argument-error :message ":n-best needs a :model or the :starter"))
  (let ((ranker (apply #'realrank:open-ranker (uiop:remove-plist-key :n-best arguments))))
    (install ranker (and n-best (realrank:open-model-of ranker)) n-best)))
