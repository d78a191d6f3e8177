;;;; Prints the two times that benches/bindings/README.md describes.

(in-package #:realrank-tests)

(defun microseconds-a-candidate (items work)
  (/ (loop repeat 30
           minimize (let ((start (get-internal-run-time)))
                      (mapc work items)
                      (- (get-internal-run-time) start)))
     (* 1d-6 internal-time-units-per-second (reduce #'+ items :key #'length))))

(defun encode-item (item)
  (loop for candidate in item
        collect (sb-ext:string-to-octets (candidate-string candidate) :external-format :utf-8)
        collect (sb-ext:string-to-octets (candidate-derivation candidate) :external-format :utf-8)))

(defun bench (model items-file)
  (with-ranker (ranker :model model)
    (let ((items (read-items items-file)))
      (format t "~,4F ~,4F~%"
              (microseconds-a-candidate items (lambda (item) (rank ranker item)))
              (microseconds-a-candidate items #'encode-item)))))
