(defpackage #:realrank-lkb
  (:use #:common-lisp)
  ;; With slots.lisp and mend-unpacking.lisp, all that is used of the LKB.
  (:import-from #:lkb
                #:*gen-record* #:*gen-maximal-number-of-realizations* #:*unpacking-scoring-hook*
                #:chart-generate #:selectively-unpack-edges #:extract-string-from-g-edge
                #:get-lex-entry-from-id #:indef-type-of-tdfs)
  (:export #:start-ranking #:stop-ranking #:*ranker* #:why
           #:edge-candidate #:edge-derivation #:write-item))
