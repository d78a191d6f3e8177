;;;; Bracketed trees as lists, written out whatever the printer's settings and the current package.

(in-package #:realrank)

(defun tree-atom-text (atom)
  (etypecase atom
    (string atom)
    (symbol (symbol-name atom))
    (real (with-standard-io-syntax (princ-to-string atom)))))

(defun write-tree (tree stream)
  (cond ((atom tree) (write-escaped (tree-atom-text tree) "()" stream))
        (t (write-char #\( stream)
           (write-tree (if (atom (first tree))
                           (substitute #\_ #\Space (tree-atom-text (first tree)))
                           (first tree))
                       stream)
           (dolist (daughter (rest tree))
             (write-char #\Space stream)
             (write-tree daughter stream))
           ;; After a space, so that a word's final backslash escapes nothing.
           (write-string " )" stream))))

(defun tree-text (tree)
  "TREE in brackets. It is a string already, or a list of a label and its daughters, which are
lists or words: (s (n \"Dogs\") (v \"bark\")). A symbol stands for its name, in its own case."
  (etypecase tree
    (string tree)
    (cons (with-output-to-string (stream) (write-tree tree stream)))))
