;;;; Packed forests, which Lisp holds as plain data.

(in-package #:realrank)

(defun encode-name (arena name)
  (encode arena (and name (string name))))

(defun encode-indices (arena indices)
  (let ((array (allocate arena :size (length indices)))
        (place -1))
    (map nil (lambda (index)
               (check-type index (and fixnum unsigned-byte) "the index of a node")
               (setf (cffi:mem-aref array :size (incf place)) index))
         indices)
    (values array (length indices))))

(defun encode-alternative (arena address &key rule daughters entry type form surface initial
                                           no-space-before no-space-after)
  (macrolet ((field (name)
               `(cffi:foreign-slot-value address '(:struct c-alternative) ',name)))
    (setf (values (field rule) (field rule-length)) (encode-name arena rule)
          (values (field daughters) (field daughter-count)) (encode-indices arena daughters)
          (values (field entry) (field entry-length)) (encode-name arena entry)
          (values (field lexical-type) (field lexical-type-length)) (encode-name arena type)
          (values (field form) (field form-length)) (encode arena form)
          (values (field surface) (field surface-length)) (encode arena surface)
          (values (field initial) (field initial-length)) (encode arena initial)
          (field no-space-before) (if no-space-before 1 0)
          (field no-space-after) (if no-space-after 1 0))))

(defun encode-node (arena node node-index array start)
  "Writes NODE's alternatives into ARRAY from START."
  (loop for alternative across (coerce node 'simple-vector)
        for index from 0
        for address = (cffi:mem-aptr array '(:struct c-alternative) (+ start index))
        do (handler-case (apply #'encode-alternative arena address
                                (if (stringp alternative) (list :surface alternative) alternative))
             ((or program-error type-error) (cause)
               (error 'argument-error
                      :message (format nil "node ~D, alternative ~D: ~A" node-index index cause))))))

(defun new-forest-of-nodes (nodes)
  (with-arena (arena)
    (let* ((nodes (coerce nodes 'list))
           (counts (mapcar #'length nodes))
           (array (allocate arena '(:struct c-alternative) (reduce #'+ counts))))
      (loop with start = 0
            for node in nodes
            for index from 0
            do (encode-node arena node index array start)
               (incf start (length node)))
      (checked (%forest-new (encode-indices arena counts) (length nodes) array +alternative-size+)
               :pointer))))

(defstruct (template (:constructor template (text &rest slots)))
  "A forest of the strings of TEXT, such as \"{Hello|Hi} {name}!\". SLOTS are names and values in turn.
A name that is a symbol counts in lower case, and a value is what PRINC prints."
  (text "" :type string :read-only t)
  (slots '() :type list :read-only t))

(defun new-forest-of-template (template)
  (unless (evenp (length (template-slots template)))
    (error 'argument-error :message "the template's last slot has no value"))
  (with-arena (arena)
    (let* ((count (/ (length (template-slots template)) 2))
           (array (allocate arena '(:struct c-slot) count)))
      (loop for (key datum) on (template-slots template) by #'cddr
            for index from 0
            do (cffi:with-foreign-slots ((name name-length value value-length)
                                         (cffi:mem-aptr array '(:struct c-slot) index)
                                         (:struct c-slot))
                 (setf (values name name-length)
                       (encode arena (if (symbolp key) (string-downcase key) key))
                       (values value value-length) (encode arena (princ-to-string datum)))))
      (with-encoded (address length (template-text template))
        (checked (%forest-from-template address length array count) :pointer)))))

(defun new-forest (forest)
  (etypecase forest
    (template (new-forest-of-template forest))
    (string (with-encoded (address length forest)
              (checked (%forest-from-packed-string address length) :pointer)))
    (sequence (new-forest-of-nodes forest))))

(defun count-trees (forest)
  "How many trees FOREST stands for, as a float. FOREST is as for MAP-TREES."
  (with-freed (pointer (new-forest forest) #'%forest-free)
    (%forest-tree-count pointer)))
