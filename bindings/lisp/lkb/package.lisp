(defpackage #:realrank-lkb
  (:use #:common-lisp)
  ;; With slots.lisp, all that is used of the LKB.
  (:import-from #:lkb
                #:*gen-record* #:*gen-maximal-number-of-realizations* #:*unpacking-scoring-hook*
                #:chart-generate #:selectively-unpack-edges #:extract-string-from-g-edge
                #:get-lex-entry-from-id #:indef-type-of-tdfs)
  (:export #:start-ranking #:stop-ranking #:*ranker*
           #:edge-candidate #:edge-derivation #:write-item))
