;;;; XLE's packed output, expanded into candidates.

(in-package #:realrank)

(defun decode-reading (list array index)
  (cffi:with-foreign-slots ((string string-length xle xle-length)
                            (cffi:mem-aptr array '(:struct c-candidate) index)
                            (:struct c-candidate))
    (make-candidate :string (decode string string-length)
                    :xle (decode xle xle-length)
                    :choices (%list-choices list index (cffi:null-pointer)))))

(defun expand (expander text)
  (with-freed (list (with-encoded (address length text)
                      (checked (funcall expander address length) :pointer))
                    #'%list-free)
    (with-arena (arena)
      (let* ((count (%list-count list))
             (array (allocate arena '(:struct c-candidate) count)))
        (checked (%list-candidates list array +candidate-size+))
        (loop for index below count collect (decode-reading list array index))))))

(defun expand-packed-xle (term)
  "A CANDIDATE for each reading of TERM, `fstructure(...).'"
  (expand #'%list-from-packed-xle term))

(defun expand-packed-string (text)
  "The distinct sentences of TEXT, such as \"Kim { gave Lee a book | gave a book to Lee }.\""
  (mapcar #'candidate-string (expand #'%list-from-packed-string text)))
