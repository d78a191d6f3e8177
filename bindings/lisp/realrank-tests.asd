(defsystem "realrank-tests"
  :description "The binding's checks, for SBCL. The script `test' runs them."
  :depends-on ("realrank")
  :pathname "tests"
  :serial t
  :components ((:file "harness")
               (:file "items")
               (:file "scores")
               (:file "interface")
               (:file "warnings")
               (:file "lifetime")
               (:file "lkb-stand-in")))

(defsystem "realrank-tests/lkb"
  :depends-on ("realrank-tests" "realrank-lkb")
  :pathname "tests"
  :components ((:file "lkb")))

(defsystem "realrank-tests/bench"
  :depends-on ("realrank")
  :pathname "tests"
  :serial t
  :components ((:file "harness") (:file "items") (:file "bench")))
