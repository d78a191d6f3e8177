(defsystem "realrank-lkb"
  :description "Makes the LKB's generator return its sentences best first. Load it into the LKB."
  :license "MIT"
  :depends-on ("realrank")
  :pathname "lkb"
  :serial t
  :components ((:file "mend-unpacking")
               (:file "package")
               (:file "slots")
               (:file "edges")
               (:file "local-trees")
               (:file "generator")
               (:file "why")
               (:file "items")))
