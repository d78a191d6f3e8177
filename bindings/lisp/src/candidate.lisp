(in-package #:realrank)

(defstruct candidate
  "One realisation, reading or translation. Give what you have and the ranker needs.
DERIVATION is as for DERIVATION-TEXT, and XLE is a term with one reading.
Or else STRUCTURE is an analysis of any kind, as text or a list, and STRUCTURE-KIND is a keyword or
string with that kind's key in JSON Lines.
TREE is as for TREE-TEXT, and is used if there is no other analysis. Its words stand for a missing
STRING.
FEATURES is an association list from names to numbers, which the model weights.
BASE is a natural-log score that is added as it is; all candidates of a list have one, or none.
CHOICES names the reading after EXPAND-PACKED-XLE, and plays no part in ranking."
  (string nil :type (or null string))
  (derivation nil :type (or list string))
  (tree nil :type (or list string))
  (xle nil :type (or null string))
  (structure nil :type (or list string))
  (structure-kind nil :type (or symbol string))
  (features nil :type list)
  (base nil :type (or null real))
  (choices nil :type (or null string)))

(defun to-candidate (designator)
  (etypecase designator
    (candidate designator)
    (string (make-candidate :string designator))))

(defun encode-features (arena features)
  (if features
      (let ((array (allocate arena '(:struct c-feature) (length features))))
        (loop for (text . number) in features
              for index from 0
              for address = (cffi:mem-aptr array '(:struct c-feature) index)
              do (cffi:with-foreign-slots ((name name-length value) address (:struct c-feature))
                   (setf (values name name-length) (encode arena (the string text))
                         value (to-double number))))
        array)
      (cffi:null-pointer)))

(defun named-structure (candidate)
  "The kind's name and the text of the analysis that has no field of its own in C."
  (let ((kind (and (candidate-structure-kind candidate)
                   (string-downcase (candidate-structure-kind candidate))))
        (analysis (candidate-structure candidate))
        (tree (candidate-tree candidate)))
    (cond (analysis
           (values kind (if (equal kind "tree") (tree-text analysis) (derivation-text analysis))))
          ((and tree (not (candidate-derivation candidate)) (not (candidate-xle candidate)))
           (values "tree" (tree-text tree)))
          (t (values kind nil)))))

(defun encode-candidate (arena candidate address)
  (cffi:with-foreign-slots ((string string-length derivation derivation-length xle xle-length
                             features feature-count base has-base
                             structure-kind structure structure-length)
                            address (:struct c-candidate))
    (multiple-value-bind (kind analysis) (named-structure candidate)
      (setf (values string string-length) (encode arena (candidate-string candidate))
            (values derivation derivation-length)
            (encode arena (and (candidate-derivation candidate)
                               (derivation-text (candidate-derivation candidate))))
            (values xle xle-length) (encode arena (candidate-xle candidate))
            features (encode-features arena (candidate-features candidate))
            feature-count (length (candidate-features candidate))
            base (to-double (or (candidate-base candidate) 0))
            has-base (if (candidate-base candidate) 1 0)
            structure-kind (if kind (encode-terminated arena kind) (cffi:null-pointer))
            (values structure structure-length) (encode arena analysis)))))

(defun encode-candidates (arena vector key)
  "A C array of the candidates or strings that KEY gives for VECTOR's elements."
  (let ((array (allocate arena '(:struct c-candidate) (length vector))))
    (dotimes (index (length vector) array)
      (encode-candidate arena
                        (to-candidate (funcall (or key #'identity) (aref vector index)))
                        (cffi:mem-aptr array '(:struct c-candidate) index)))))
