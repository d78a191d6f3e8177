;;;; Memory, text, outputs and failures across the C boundary.

(in-package #:realrank)

(defmacro with-freed ((variable form free) &body body)
  `(let ((,variable ,form))
     (unwind-protect (progn ,@body)
       (funcall ,free ,variable))))

(defmacro with-arena ((arena) &body body)
  "Whatever BODY allocates in ARENA is freed when it ends."
  `(with-freed (,arena (list :arena) #'free-arena) ,@body))

(defun free-arena (arena)
  (dolist (entry (rest arena))
    (if (functionp entry) (funcall entry) (cffi:foreign-free entry))))

(defun adopt (arena pointer free)
  "Returns POINTER, and calls FREE with it when ARENA ends."
  (push (lambda () (funcall free pointer)) (rest arena))
  pointer)

(defmacro allocate (arena type count)
  "A macro, so that CFFI works out TYPE's size when it compiles."
  `(first (push (cffi:foreign-alloc ,type :count (max ,count 1)) (rest ,arena))))

(defun copy-if-ascii (text address)
  "Whether TEXT, all ASCII, is now at ADDRESS. Several times faster than CFFI's encoder."
  (declare (type (simple-array character (*)) text)
           (type cffi:foreign-pointer address)
           (optimize (speed 2)))
  (let ((all-bits 0))
    (declare (type fixnum all-bits))
    (dotimes (index (length text) (< all-bits 128))
      (let ((code (char-code (schar text index))))
        (setf all-bits (logior all-bits code)
              (cffi:mem-aref address :uint8 index) (logand code 127))))))

(defun check-no-nul (text)
  (when (find (code-char 0) text)
    (error 'argument-error :message "a name or an option's value holds a NUL"))
  text)

(defun encode (arena text)
  "The address and length of TEXT in UTF-8; for NIL, those of absent text."
  (let ((copy (and (typep text '(simple-array character (*)))
                   (allocate arena :uint8 (length text)))))
    (cond ((null text) (values (cffi:null-pointer) 0))
          ((and copy (copy-if-ascii text copy)) (values copy (length text)))
          (t (multiple-value-bind (address size) (cffi:foreign-string-alloc text :encoding :utf-8)
               (push address (rest arena))
               (values address (1- size)))))))

(defmacro with-encoded ((address length text) &body body)
  (let ((arena (gensym "ARENA")))
    `(with-arena (,arena)
       (multiple-value-bind (,address ,length) (encode ,arena ,text)
         ,@body))))

(defun encode-terminated (arena text)
  "The address of TEXT in UTF-8, with a NUL after it."
  (first (push (cffi:foreign-string-alloc (check-no-nul text) :encoding :utf-8) (rest arena))))

(defun decode (address length)
  "The text at ADDRESS, or NIL for a null pointer."
  (values (cffi:foreign-string-to-lisp address :count length :encoding :utf-8)))

(defun to-double (number)
  (coerce number 'double-float))

(defun take-failure (status failure)
  "Makes a condition of FAILURE and frees it."
  (%error-spell-options-like failure ":option-name")
  (flet ((known (index) (and (>= index 0) index)))
    (unwind-protect (make-condition (status-condition-type status)
                                    :message (%error-message failure)
                                    :item (known (%error-item failure))
                                    :candidate (known (%error-candidate failure))
                                    :offset (known (%error-offset failure)))
      (%error-free failure))))

(defmacro checked ((function &rest arguments) &rest output-types)
  "Calls a C function that can fail, with a place for each output after ARGUMENTS. Returns the
outputs, or signals the failure."
  (let ((outputs (loop for type in output-types collect (list (gensym "OUTPUT") type)))
        (failure (gensym "FAILURE"))
        (status (gensym "STATUS")))
    `(cffi:with-foreign-objects (,@outputs (,failure :pointer))
       (let ((,status (,function ,@arguments ,@(mapcar #'first outputs) ,failure)))
         (unless (zerop ,status)
           (error (take-failure ,status (cffi:mem-ref ,failure :pointer))))
         (values ,@(loop for output in outputs collect `(cffi:mem-ref ,@output)))))))

(defun native-path (file)
  "FILE's absolute name. A string is taken as the system spells it, so `*' and `[' are letters."
  (check-no-nul
   (uiop:native-namestring
    (merge-pathnames (if (stringp file) (uiop:parse-native-namestring file) file)
                     (uiop:pathname-directory-pathname (uiop:get-pathname-defaults))))))
