;;;; The slots of the LKB's structures, by name.
;;;;
;;;; An accessor compiled in would use the wrong position in another version of the LKB, and ASDF
;;;; shares compiled files between them.

(in-package #:realrank-lkb)

(macrolet ((define-accessors (&rest names)
             `(progn
                ,@(loop for name in names
                        for theirs = (find-symbol (string name) '#:lkb)
                        collect `(defun ,name (object)
                                   (declare (notinline ,theirs))
                                   (,theirs object))
                        collect `(defun (setf ,name) (value object)
                                   (declare (notinline (setf ,theirs)))
                                   (setf (,theirs object) value))))))
  (define-accessors edge-id edge-rule edge-children edge-lex-ids edge-score
                    rule-id lex-entry-full-fs))
