(defpackage #:realrank-lkb
  (:use #:common-lisp)
  ;; All that is used of the LKB.
  (:import-from #:lkb
                #:*gen-record* #:*gen-maximal-number-of-realizations* #:*unpacking-scoring-hook*
                #:chart-generate #:extract-string-from-g-edge
                #:edge-id #:edge-rule #:edge-children #:edge-lex-ids #:edge-score #:rule-id
                #:get-lex-entry-from-id #:lex-entry-full-fs #:indef-type-of-tdfs)
  (:export #:start-ranking #:stop-ranking #:*ranker*
           #:edge-candidate #:edge-derivation #:write-item))
