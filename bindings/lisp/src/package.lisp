(defpackage #:realrank
  (:use #:common-lisp)
  (:export
   #:*library* #:library-version
   ;; Handles
   #:handle #:close-handle #:verify
   #:model #:open-model #:with-model #:weight
   #:lm #:open-lm #:with-lm #:log10-prob
   #:ranker #:open-ranker #:with-ranker #:open-model-of #:knows-feature-p
   ;; Input
   #:candidate #:make-candidate #:candidate-string #:candidate-derivation #:candidate-xle
   #:candidate-tree #:candidate-structure #:candidate-structure-kind
   #:candidate-features #:candidate-base #:candidate-choices
   #:derivation-text #:tree-text #:expand-packed-string #:expand-packed-xle
   ;; Results
   #:rank #:score #:explain #:explain-difference
   #:ranked #:ranked-candidate #:ranked-index #:ranked-score #:ranked-probability
   #:feature #:feature-name #:feature-value #:feature-weight #:feature-contribution
   ;; Conditions
   #:realrank-error #:error-message #:error-candidate #:error-offset
   #:argument-error #:io-error #:syntax-error #:bad-file-error #:mismatch-error #:limit-error
   #:internal-error #:closed-error
   #:realrank-warning #:warning-message #:unknown-feature-warning #:unknown-feature-name
   #:unknown-entries-warning #:unknown-words-warning #:unknown-structures-warning
   #:empty-strings-warning #:mended-file-warning))
