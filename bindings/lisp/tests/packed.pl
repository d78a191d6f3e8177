fstructure('', [], [choice([A1,A2],1)], [],
  [cf(A1,eq(attr(var(0),'TENSE'),'past')), cf(A2,eq(attr(var(0),'TENSE'),'pres'))],
  [cf(A1,subtree(1,'S',-,2)), cf(A2,subtree(1,'S',-,3)), cf(1,phi(1,var(0))),
   cf(A1,terminal(2,'schlief',[4])), cf(A2,terminal(3,'schläft',[5])),
   cf(A1,surfaceform(4,'schlief',1,2)), cf(A2,surfaceform(5,'schläft',1,2))]).
