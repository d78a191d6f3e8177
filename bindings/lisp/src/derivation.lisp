;;;; Derivations as lists, written out whatever the printer's settings and the current package.

(in-package #:realrank)

(defun write-escaped (text specials stream)
  (loop for character across text
        when (find character specials) do (write-char #\\ stream)
        do (write-char character stream)))

(defun write-derivation (tree stream)
  (etypecase tree
    (cons (write-char #\( stream)
          (loop for (part . more) on tree
                do (write-derivation part stream)
                when more do (write-char #\Space stream))
          (write-char #\) stream))
    (string (write-char #\" stream)
            (write-escaped tree "\"\\" stream)
            (write-char #\" stream))
    (symbol (write-escaped (symbol-name tree) " ()[]|\"\\" stream))
    (integer (format stream "~D" tree))
    (real (format stream "~F" tree))))

(defun derivation-text (derivation)
  "DERIVATION as UDF text. It is a string already, or a list such as the LKB's
COMPUTE-DERIVATION-TREE returns: (1 dog_n1 0 0 1 (\"dog\"))."
  (etypecase derivation
    (string derivation)
    (cons (with-output-to-string (stream) (write-derivation derivation stream)))))
