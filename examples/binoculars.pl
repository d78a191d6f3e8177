% Written for realrank in XLE's export format; this is not XLE output.
% In reading A1 the birds have the binoculars, and in A2, which is selected, Kim has them.
fstructure('Kim watched birds with binoculars.',
	% Properties:
	[
	'rootcategory'('ROOT')
	],
	% Choices:
	[
	choice([A1,A2], 1)
	],
	% Equivalences:
	[
	select(A2, 1)
	],
	% Constraints:
	[
	cf(1,eq(attr(var(0),'PRED'),semform('watch',2,[var(1),var(2)],[]))),
	cf(1,eq(attr(var(0),'SUBJ'),var(1))),
	cf(1,eq(attr(var(0),'OBJ'),var(2))),
	cf(1,eq(attr(var(0),'VTYPE'),'main')),
	cf(A2,eq(attr(var(0),'ADJUNCT'),var(3))),
	cf(1,eq(attr(var(1),'PRED'),semform('Kim',1,[],[]))),
	cf(1,eq(attr(var(1),'NTYPE'),var(6))),
	cf(1,eq(attr(var(6),'NSYN'),'proper')),
	cf(1,eq(attr(var(2),'PRED'),semform('bird',3,[],[]))),
	cf(1,eq(attr(var(2),'NTYPE'),var(7))),
	cf(1,eq(attr(var(7),'NSYN'),'common')),
	cf(A1,eq(attr(var(2),'ADJUNCT'),var(3))),
	cf(1,in_set(var(4),var(3))),
	cf(1,eq(attr(var(4),'PRED'),semform('with',4,[var(5)],[]))),
	cf(1,eq(attr(var(4),'OBJ'),var(5))),
	cf(1,eq(attr(var(4),'PTYPE'),'sem')),
	cf(1,eq(attr(var(5),'PRED'),semform('binoculars',5,[],[]))),
	cf(1,eq(attr(var(5),'NTYPE'),var(8))),
	cf(1,eq(attr(var(8),'NSYN'),'common'))
	],
	% C-Structure:
	[
	cf(1,subtree(30,'ROOT',29,16)), cf(1,phi(30,var(0))),
	cf(1,subtree(29,'ROOT',-,28)), cf(1,phi(29,var(0))),
	cf(1,subtree(28,'S',27,26)), cf(1,phi(28,var(0))),
	cf(1,subtree(27,'S',-,17)), cf(1,phi(27,var(0))),
	cf(A1,subtree(26,'VP',24,23)), cf(A2,subtree(26,'VP',25,20)), cf(1,phi(26,var(0))),
	cf(A2,subtree(25,'VP',24,22)), cf(A2,phi(25,var(0))),
	cf(1,subtree(24,'VP',-,12)), cf(1,phi(24,var(0))),
	cf(A1,subtree(23,'NP',22,20)), cf(A1,phi(23,var(2))),
	cf(1,subtree(22,'NP',-,13)), cf(1,phi(22,var(2))),
	cf(1,subtree(20,'PP',19,18)), cf(1,phi(20,var(4))),
	cf(1,subtree(19,'PP',-,14)), cf(1,phi(19,var(4))),
	cf(1,subtree(18,'NP',-,15)), cf(1,phi(18,var(5))),
	cf(1,subtree(17,'NP',-,11)), cf(1,phi(17,var(1))),
	cf(1,subtree(16,'PERIOD',-,6)), cf(1,phi(16,var(0))),
	cf(1,subtree(15,'N',-,5)), cf(1,phi(15,var(5))),
	cf(1,subtree(14,'P',-,4)), cf(1,phi(14,var(4))),
	cf(1,subtree(13,'N',-,3)), cf(1,phi(13,var(2))),
	cf(1,subtree(12,'V',-,2)), cf(1,phi(12,var(0))),
	cf(1,subtree(11,'N',-,1)), cf(1,phi(11,var(1))),
	cf(1,terminal(1,'Kim',[1])), cf(1,phi(1,var(1))),
	cf(1,terminal(2,'watched',[2])), cf(1,phi(2,var(0))),
	cf(1,terminal(3,'birds',[3])), cf(1,phi(3,var(2))),
	cf(1,terminal(4,'with',[4])), cf(1,phi(4,var(4))),
	cf(1,terminal(5,'binoculars',[5])), cf(1,phi(5,var(5))),
	cf(1,terminal(6,'.',[6])), cf(1,phi(6,var(0))),
	cf(1,surfaceform(1,'Kim',1,4)),
	cf(1,surfaceform(2,'watched',5,12)),
	cf(1,surfaceform(3,'birds',13,18)),
	cf(1,surfaceform(4,'with',19,23)),
	cf(1,surfaceform(5,'binoculars',24,34)),
	cf(1,surfaceform(6,'.',34,35))
	]).
