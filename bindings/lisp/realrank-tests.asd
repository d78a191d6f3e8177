(defsystem "realrank-tests"
  :description "The binding's checks, for SBCL. The script `test' runs them."
  :depends-on ("realrank" (:require "sb-posix"))
  :pathname "tests"
  :serial t
  :components ((:file "harness")
               (:file "items")
               (:file "scores")
               (:file "interface")
               (:file "warnings")
               (:file "training")
               (:file "lifetime")
               (:file "forests")
               (:file "rankings")
               (:file "stopping")
               (:file "lkb-stand-in")))

(defsystem "realrank-tests/lkb"
  :depends-on ("realrank-tests" "realrank-lkb")
  :pathname "tests"
  :serial t
  :components ((:file "lkb-charts") (:file "lkb") (:file "lkb-n-best")))

(defsystem "realrank-tests/bench"
  :depends-on ("realrank")
  :pathname "tests"
  :serial t
  :components ((:file "harness") (:file "items") (:file "bench")))
