(defsystem "realrank"
  :description "Ranks the sentences that a grammar-based generator produces."
  :version "0.2.0"
  :license "MIT"
  :depends-on ("cffi" "uiop")
  :pathname "src"
  :serial t
  :components ((:file "package")
               (:file "implementation")
               (:file "conditions")
               (:file "library")
               (:file "abi")
               (:file "marshal")
               (:file "handle")
               (:file "models")
               (:file "derivation")
               (:file "tree")
               (:file "candidate")
               (:file "options")
               (:file "warnings")
               (:file "cancellation")
               (:file "ranker")
               (:file "explain")
               (:file "packed")
               (:file "forest")
               (:file "search")
               (:file "ranking")
               (:file "job")
               (:file "items")
               (:file "train")))
