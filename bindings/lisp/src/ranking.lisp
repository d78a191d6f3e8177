;;;; Ranks lists and forests, one or many in a call.

(in-package #:realrank)

(defstruct input
  "A sequence of CANDIDATES as for RANK, or a FOREST as for MAP-TREES, with settings as for RANK and
RANK-FOREST. A forest gives its TOP best trees, by default ten."
  (candidates '() :type sequence)
  (key nil :type (or symbol function))
  (forest nil :type (or sequence template))
  (context nil :type (or null string))
  (tokenized nil)
  (top nil :type (or null (and fixnum (integer 1))))
  (distinct-strings nil))

(defstruct (ranked (:constructor make-ranked (candidate index score probability exactness)))
  "An element of a list or one of a forest's best trees, its index there, its score and the softmax
of that score. EXACTNESS is :EXACT, unless a neural model took a shortcut: :ESTIMATED if the string
had lost before its end,
:BELOW-CUT if the model did not see it, or :BEAM if the score is exact, but a beam search may have
missed a better string. A newer library may give :OTHER."
  (candidate nil :read-only t)
  (index 0 :type fixnum :read-only t)
  (score 0d0 :type double-float :read-only t)
  (probability 0d0 :type double-float :read-only t)
  (exactness :exact :type keyword :read-only t))

(defun encode-input (arena input address)
  "Returns INPUT's candidates as a vector."
  (let ((vector (coerce (input-candidates input) 'simple-vector)))
    (cffi:with-foreign-slots ((candidates count forest context context-length tokenized top
                               distinct-strings)
                              address (:struct c-input))
      (setf candidates (encode-candidates arena vector (input-key input))
            count (length vector)
            forest (if (input-forest input)
                       (adopt arena (new-forest (input-forest input)) #'%forest-free)
                       (cffi:null-pointer))
            (values context context-length) (encode arena (input-context input))
            tokenized (if (input-tokenized input) 1 0)
            top (or (input-top input) 0)
            distinct-strings (if (input-distinct-strings input) 1 0)))
    vector))

(defun encode-inputs (arena inputs)
  "A C array of the list INPUTS, and a list of their candidates as vectors."
  (let ((array (allocate arena '(:struct c-input) (length inputs))))
    (flet ((encode-at (index input)
             (encode-input arena input (cffi:mem-aptr array '(:struct c-input) index))))
      (values array
              (loop for input in inputs
                    for index from 0
                    ;; Like the library, which names an input only among several.
                    collect (if (rest inputs)
                                (blaming-item (index) (encode-at index input))
                                (encode-at index input)))))))

(defun decode-ranking (ranking vector)
  "VECTOR has the elements of a list, and is empty for a forest."
  (with-arena (arena)
    (let* ((count (%ranking-count ranking))
           (scores (allocate arena :double count))
           (probabilities (allocate arena :double count))
           (order (allocate arena :size count))
           (exactness (allocate arena :uint8 count)))
      (%ranking-values ranking scores probabilities order exactness)
      (loop for place below count
            for index = (cffi:mem-aref order :size place)
            collect (make-ranked (if (plusp (length vector))
                                     (svref vector index)
                                     (take-tree (%ranking-tree ranking index)))
                                 index
                                 (cffi:mem-aref scores :double index)
                                 (cffi:mem-aref probabilities :double index)
                                 (case (cffi:mem-aref exactness :uint8 index)
                                   (0 :exact) (1 :estimated) (2 :below-cut) (3 :beam) (t :other)))))))

(defun rank-many (ranker inputs &key time-limit cancellation)
  "For each INPUT in the sequence INPUTS, the list of RANKED that it gets alone. They share a neural
model's passes, which is faster. If one of several fails, so does the call, and ERROR-ITEM tells which.
TIME-LIMIT and CANCELLATION are as for RANK."
  (with-ranker-call (arena pointer ranker :time-limit time-limit :cancellation cancellation)
    (multiple-value-bind (array vectors) (encode-inputs arena (coerce inputs 'list))
      (let* ((count (length vectors))
             (rankings (allocate arena :pointer count)))
        (checked (%ranker-rank-many pointer array count +input-size+ +candidate-size+ rankings))
        (mapcar #'decode-ranking
                (loop for index below count
                      collect (adopt arena (cffi:mem-aref rankings :pointer index) #'%ranking-free))
                vectors)))))

(defun rank-one (ranker time-limit cancellation &rest input)
  (first (rank-many ranker (list (apply #'make-input input))
                    :time-limit time-limit :cancellation cancellation)))

(defun rank (ranker candidates &key key context tokenized top time-limit cancellation)
  "A list of RANKED for the sequence CANDIDATES, best first; ties keep their order.
Each element, or what KEY returns for it, is a CANDIDATE or a string.
CONTEXT is text that comes before each candidate, which only a neural model reads.
TOKENIZED says that the strings are already split into tokens by white space.
A neural model estimates none of the TOP best; by default only the winner is sure to be exact.
TIME-LIMIT is in seconds from the start of this call, after which it signals a TIMED-OUT-ERROR.
CANCELLATION is from MAKE-CANCELLATION."
  (rank-one ranker time-limit cancellation
            :candidates candidates :key key :context context :tokenized tokenized :top top))

(defun rank-forest (ranker forest count
                    &key distinct-strings context tokenized time-limit cancellation)
  "A list of RANKED for the COUNT best SCORED-TREEs of FOREST by the full score, a neural model's too.
Their probabilities are among them alone. FOREST and DISTINCT-STRINGS are as for MAP-TREES, but under a
neural model each string always comes once. The other arguments are as for RANK."
  (check-type count (integer 1))
  ;; To an INPUT, NIL is no forest rather than one without nodes.
  (rank-one ranker time-limit cancellation
            :forest (or forest #()) :top count :distinct-strings distinct-strings
            :context context :tokenized tokenized))

(defun best-string (ranker text &rest slots)
  "The best string of the template TEXT with SLOTS, which are as for TEMPLATE."
  (scored-tree-string
   (ranked-candidate (first (rank-forest ranker (apply #'template text slots) 1)))))
