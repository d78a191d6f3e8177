;;;; Ranks three realisations of one meaning, and says why the best beat the runner-up.
;;;;
;;;;     sbcl --script example.lisp [MODEL [LM ...]]
;;;;
;;;; Without a model it uses the built-in starter.
;;;; The rules and types are those of the English Resource Grammar of July 2007.

(require "asdf")
(let ((*compile-verbose* nil))
  (asdf:load-system "realrank"))

(defpackage #:realrank-example (:use #:common-lisp))
(in-package #:realrank-example)

(defun word (entry form) (list 0 entry 0 -1 -1 (list form)))

(defun rule (name &rest daughters) (list* 0 name 0 -1 -1 daughters))

(defun realisation (string verb-phrase)
  (let ((subject (rule 'hspec
                       (word 'the_1@d_-_the_le "the")
                       (rule 'sing_noun_irule (word 'dog_n1@n_-_c_le "dog")))))
    (realrank:make-candidate :string string :derivation (rule 'subjh subject verb-phrase))))

(defun generate ()
  (let* ((barks (rule 'third_sg_fin_verb_orule (word 'bark_v1@v_-_le "BARKS")))
         (loudly (word 'loudly_adv1@av_-_i-vp_le "loudly"))
         (loudly. (rule 'punct_period_orule (word 'loudly_adv1@av_-_i-vp_le "LOUDLY.")))
         (at (word 'at_temp@p_np_i-tmp_le "at"))
         (at-night (rule 'hcomp at (word 'night_time@n_-_pn-mealtm_le "night")))
         (at-night. (rule 'hcomp at (rule 'punct_period_orule
                                          (word 'night_time@n_-_pn-mealtm_le "NIGHT.")))))
    (list (realisation "The dog loudly barks at night."
                       (rule 'adjh_i loudly (rule 'hadj_i_uns barks at-night.)))
          (realisation "The dog barks loudly at night."
                       (rule 'hadj_i_uns (rule 'hadj_i_uns barks loudly) at-night.))
          (realisation "The dog barks at night loudly."
                       (rule 'hadj_i_uns (rule 'hadj_i_uns barks at-night) loudly.)))))

(destructuring-bind (&optional model &rest lms) (uiop:command-line-arguments)
  (realrank:with-ranker (ranker :starter (null model) :model model :lm lms)
    (let* ((candidates (generate))
           (ranking (realrank:rank ranker candidates)))
      (dolist (ranked ranking)
        (format t "~5,1F% ~11,6F  ~A~%"
                (* 100 (realrank:ranked-probability ranked))
                (realrank:ranked-score ranked)
                (realrank:candidate-string (realrank:ranked-candidate ranked))))
      (format t "~%What most separates the winner from the runner-up:~%")
      (loop for feature in (realrank:explain-difference ranker candidates
                                                        (realrank:ranked-index (first ranking))
                                                        (realrank:ranked-index (second ranking)))
            repeat 3
            do (format t "~8,3@F  ~A~%"
                       (realrank:feature-contribution feature) (realrank:feature-name feature))))))
