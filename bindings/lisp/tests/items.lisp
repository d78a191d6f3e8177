;;;; The tables that tests/bindings/README.md describes.

(in-package #:realrank-tests)

(defun read-groups (file parse)
  "A list for each run of lines with one id, of what PARSE makes of their other columns."
  (let ((groups '())
        (last-id nil))
    (dolist (line (uiop:read-file-lines file :external-format :utf-8))
      (destructuring-bind (id . columns) (uiop:split-string line :separator '(#\Tab))
        (unless (equal id (shiftf last-id id))
          (push '() groups))
        (push (apply parse columns) (first groups))))
    (nreverse (mapcar #'reverse groups))))

(defun parse-number (text)
  (let ((*read-default-float-format* 'double-float))
    (values (read-from-string text))))

(defun parse-candidate (string derivation base features)
  (make-candidate :string string
                  :derivation derivation
                  :base (and (string/= base "-") (parse-number base))
                  :features (loop for pair in (and (string/= features "-")
                                                   (uiop:split-string features))
                                  for (name value) = (uiop:split-string pair :separator "=")
                                  collect (cons name (parse-number value)))))

(defun read-items (&optional (file (fixture "items.tsv")))
  (read-groups file #'parse-candidate))

(defun read-expected ()
  "For each candidate, its score's bits and its place."
  (read-groups (fixture "expected.tsv")
               (lambda (bits place) (list (parse-integer bits :radix 16) (parse-integer place)))))

(defun with-last-cut (item)
  "ITEM with half of its last derivation."
  (let* ((whole (candidate-derivation (first (last item))))
         (half (subseq whole 0 (floor (length whole) 2))))
    (append (butlast item) (list (make-candidate :string "cut" :derivation half)))))
