(in-package #:realrank)

(defstruct candidate
  "One realisation, reading or translation. Give what you have and the ranker needs.
DERIVATION is as for DERIVATION-TEXT, and XLE is a term with one reading.
Or else STRUCTURE is an analysis of any kind, as text or a list, and STRUCTURE-KIND is a keyword or
string with that kind's key in JSON Lines.
FEATURES is an association list from names to numbers, which the model weights.
BASE is a natural-log score that is added as it is; all candidates of a list have one, or none.
CHOICES names the reading after EXPAND-PACKED-XLE, and plays no part in ranking."
  (string nil :type (or null string))
  (derivation nil :type (or list string))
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

(defun encode-candidate (arena candidate address)
  (cffi:with-foreign-slots ((string string-length derivation derivation-length xle xle-length
                             features feature-count base has-base
                             structure-kind structure structure-length)
                            address (:struct c-candidate))
    (let ((tree (candidate-derivation candidate))
          (analysis (candidate-structure candidate))
          (kind (candidate-structure-kind candidate)))
      (setf (values string string-length) (encode arena (candidate-string candidate))
            (values derivation derivation-length) (encode arena (and tree (derivation-text tree)))
            (values xle xle-length) (encode arena (candidate-xle candidate))
            features (encode-features arena (candidate-features candidate))
            feature-count (length (candidate-features candidate))
            base (to-double (or (candidate-base candidate) 0))
            has-base (if (candidate-base candidate) 1 0)
            structure-kind (if kind
                               (encode-terminated arena (string-downcase kind))
                               (cffi:null-pointer))
            (values structure structure-length)
            (encode arena (and analysis (derivation-text analysis)))))))

(defun encode-candidates (arena vector key)
  "A C array of the candidates or strings that KEY gives for VECTOR's elements."
  (let ((array (allocate arena '(:struct c-candidate) (length vector))))
    (dotimes (index (length vector) array)
      (encode-candidate arena
                        (to-candidate (funcall (or key #'identity) (aref vector index)))
                        (cffi:mem-aptr array '(:struct c-candidate) index)))))
