(defsystem "realrank-lkb"
  :description "Ranks the results of the LKB's generator and parser. Load it into the LKB."
  :version "0.2.0"
  :license "MIT"
  :depends-on ("realrank")
  :pathname "lkb"
  :serial t
  :components ((:file "mend-unpacking")
               (:file "package")
               (:file "slots")
               (:file "edges")
               (:file "nodes")
               (:file "chart")
               (:file "spelling")
               (:file "building")
               (:file "n-best")
               (:file "ranking")
               (:file "generator")
               (:file "parser")
               (:file "why")
               (:file "marking")
               (:file "items")))
