;;;; Items to train on.

(in-package #:realrank)

(defstruct item
  "The CANDIDATES for one input: a sequence of candidates or strings. GOLD lists the indices of the
right ones. REFERENCE is the original sentence; without GOLD, those that reproduce it are right.
ID and GROUP are strings or integers; training keeps the items of a group in one fold.
CONTEXT is as for RANK."
  (candidates '() :type sequence)
  (gold '() :type list)
  (id nil :type (or null string integer))
  (group nil :type (or null string integer))
  (context nil :type (or null string))
  (reference nil :type (or null string)))

(defmethod print-object ((item item) stream)
  (print-unreadable-object (item stream :type t)
    (format stream "~@[~A, ~]~D candidate~:P, ~D gold"
            (item-id item) (length (item-candidates item)) (length (item-gold item)))))

(defun encode-gold (arena item)
  (let* ((count (length (item-candidates item)))
         (marks (allocate arena :uint8 count)))
    (dolist (index (item-gold item))
      (unless (typep index `(integer 0 (,count)))
        (error "the gold index ~S is not that of one of its ~D candidates" index count)))
    (dotimes (index count marks)
      (setf (cffi:mem-aref marks :uint8 index) (if (member index (item-gold item)) 1 0)))))

(defun add-item (pointer item index)
  (with-arena (arena)
    (multiple-value-bind (candidates gold)
        (blaming-item (index)
          (values (encode-candidates arena (coerce (item-candidates item) 'vector) nil)
                  (if (and (item-reference item) (null (item-gold item)))
                      (cffi:null-pointer)
                      (encode-gold arena item))))
      (checked (%items-add pointer candidates (length (item-candidates item)) +candidate-size+ gold)))
    (loop for (key value) on (list "id" (item-id item) "group" (item-group item)
                                   "context" (item-context item) "reference" (item-reference item))
            by #'cddr
          when value
            do (multiple-value-bind (address length) (encode arena (format nil "~D" value))
                 (checked (%items-set pointer key address length))))))

(defun call-with-files-read (files function)
  "Calls FUNCTION with the items of the foreign FILES in memory, where others can join them."
  (let ((in-memory (cffi:null-pointer)))
    (unwind-protect
         (progn (with-freed (job (%job-new) #'%job-free)
                  (run-job job (lambda () (setf in-memory (checked (%job-read job files) :pointer)))
                           nil))
                (funcall function in-memory))
      (%items-free in-memory))))

(defun call-with-items (items function &key reading in-memory)
  "Calls FUNCTION with ITEMS, which are as for TRAIN, as a foreign object. READING has the names and
texts of options for files."
  (let* ((sources (if (typep items '(or string pathname item)) (list items) (coerce items 'list)))
         (files (remove-if-not #'file-name-p sources))
         (own (remove-if #'file-name-p sources)))
    (with-freed (pointer (%items-new) #'%items-free)
      ;; The library refuses them without files, but they may be for a lexicon or the other items.
      (loop for (name . text) in (and files reading)
            do (checked (%items-set-option pointer name text)))
      (dolist (file files)
        (checked (%items-add-path pointer (native-path file))))
      (flet ((add-and-call (pointer)
               (dolist (item own)
                 (add-item pointer item (%items-count pointer)))
               (funcall function pointer)))
        (if (and files (or own in-memory))
            (call-with-files-read pointer #'add-and-call)
            (add-and-call pointer))))))

(defun save-items (items file)
  "Writes ITEMS, which are as for TRAIN, as JSON Lines. FILE is replaced, and may be among ITEMS."
  (call-with-items items (lambda (pointer) (checked (%items-save pointer (native-path file))))
                   :in-memory t)
  file)
