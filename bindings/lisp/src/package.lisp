(defpackage #:realrank
  (:use #:common-lisp)
  (:export
   #:*library* #:library-version
   ;; Handles
   #:handle #:close-handle #:verify
   #:model #:open-model #:with-model #:weight
   #:lm #:open-lm #:with-lm #:log10-prob
   #:ranker #:open-ranker #:with-ranker #:copy-ranker #:open-model-of #:knows-feature-p
   #:cancellation #:make-cancellation #:cancel
   ;; Input
   #:candidate #:make-candidate #:candidate-string #:candidate-derivation #:candidate-xle
   #:candidate-tree #:candidate-structure #:candidate-structure-kind
   #:candidate-features #:candidate-base #:candidate-choices
   #:derivation-text #:tree-text #:expand-packed-string #:expand-packed-xle
   #:input #:make-input
   ;; Results
   #:rank #:rank-many #:score #:explain #:explain-difference
   #:ranked #:ranked-candidate #:ranked-index #:ranked-score #:ranked-probability #:ranked-exactness
   #:feature #:feature-name #:feature-value #:feature-weight #:feature-contribution
   ;; Forests
   #:count-trees #:map-trees #:do-trees #:best-trees #:rank-forest #:template #:best-string
   #:scored-tree #:scored-tree-score #:scored-tree-string #:scored-tree-derivation
   #:scored-tree-subtrees #:subtree #:subtree-id #:subtree-node #:subtree-alternative
   ;; Training
   #:item #:make-item #:item-candidates #:item-gold #:item-id #:item-group #:item-context
   #:item-reference #:save-items #:train #:save-model
   ;; Conditions
   #:realrank-error #:error-message #:error-item #:error-candidate #:error-offset
   #:argument-error #:io-error #:syntax-error #:bad-file-error #:mismatch-error #:limit-error
   #:internal-error #:cancelled-error #:timed-out-error #:closed-error
   #:realrank-warning #:warning-message #:unknown-feature-warning #:unknown-feature-name
   #:unknown-entries-warning #:unknown-words-warning #:unknown-structures-warning
   #:empty-strings-warning #:mended-file-warning #:part-of-forest-warning #:job-warning))
