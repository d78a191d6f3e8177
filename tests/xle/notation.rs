//! A short notation for XLE terms.
//!
//! An f-structure is facts with `;` between them: `0 SUBJ 1`, `1 NUM sg`, `0 PRED see<1,2>`,
//! `4 in 3` and `1 = 5`. A tree is `(S:0 (NP:1 Kim) (V sleeps))`, where `:1` maps a node, and
//! those below it that name no variable, to `var(1)`.
#![allow(dead_code, reason = "unit tests and integration tests use different parts")]

/// Gives nodes and variables their numbers, and facts their order.
pub struct Writer {
    numbers: Vec<usize>,
    random: Option<fastrand::Rng>,
    facts: Vec<String>,
    nodes: usize,
}

pub fn term(f_structure: &str, tree: &str) -> String {
    Writer::new(None).term(f_structure, tree)
}

impl Writer {
    /// With a seed, numbers and facts are shuffled.
    pub fn new(seed: Option<u64>) -> Self {
        let (mut numbers, mut random) =
            (Vec::from_iter(0..500), seed.map(fastrand::Rng::with_seed));
        random.iter_mut().for_each(|random| random.shuffle(&mut numbers));
        Self { numbers, random, facts: Vec::new(), nodes: 0 }
    }

    pub fn term(mut self, f_structure: &str, tree: &str) -> String {
        for fact in f_structure.split(';').filter(|fact| !fact.trim().is_empty()) {
            self.constraint(fact);
        }
        let constraints = self.take_facts();
        let spaced = tree.replace(')', " )");
        let mut tokens = spaced.split_whitespace();
        if let Some(first) = tokens.next() {
            self.node(first, "0", &mut tokens);
        }
        format!("fstructure('a sentence',[],[],[],\n[{constraints}],\n[{}]).\n", self.take_facts())
    }

    fn take_facts(&mut self) -> String {
        self.random.iter_mut().for_each(|random| random.shuffle(&mut self.facts));
        self.facts.drain(..).map(|fact| format!("cf(1,{fact})")).collect::<Vec<_>>().join(",\n")
    }

    fn number(&self, number: usize) -> usize {
        self.numbers.get(number).copied().unwrap_or(number)
    }

    fn value(&self, text: &str) -> String {
        if let Some((lemma, arguments)) = text.split_once('<') {
            let arguments = arguments.split([',', '>']).filter(|it| !it.is_empty());
            let arguments: Vec<_> = arguments.map(|it| self.value(it)).collect();
            return format!(
                "semform('{}',1,[{}],[])",
                lemma.replace('~', " "),
                arguments.join(",")
            );
        }
        text.parse().map_or(format!("'{text}'"), |number| format!("var({})", self.number(number)))
    }

    fn constraint(&mut self, fact: &str) {
        let [left, relation, right] = fact.split_whitespace().collect::<Vec<_>>()[..] else {
            panic!("{fact:?} is not three words");
        };
        let (left, right) = (self.value(left), self.value(right));
        self.facts.push(match relation {
            "in" => format!("in_set({left},{right})"),
            "=" => format!("eq({left},{right})"),
            _ => format!("eq(attr({left},'{relation}'),{right})"),
        });
    }

    fn mapped_node(&mut self, variable: &str) -> usize {
        self.nodes += 1;
        let id = self.number(self.nodes);
        self.facts.push(format!("phi({id},{})", self.value(variable)));
        id
    }

    fn node<'a>(
        &mut self,
        first: &str,
        variable: &str,
        rest: &mut impl Iterator<Item = &'a str>,
    ) -> usize {
        let Some(head) = first.strip_prefix('(') else {
            let id = self.mapped_node(variable);
            self.facts.push(format!("terminal({id},'{first}',[{id}])"));
            self.facts.push(format!("surfaceform({id},'{first}',1,2)"));
            return id;
        };
        let (label, variable) = head.split_once(':').unwrap_or((head, variable));
        let mut partial = "-".to_owned();
        while let Some(token) = rest.next().filter(|&token| token != ")") {
            let (daughter, id) = (self.node(token, variable, rest), self.mapped_node(variable));
            self.facts.push(format!("subtree({id},'{label}',{partial},{daughter})"));
            partial = id.to_string();
        }
        partial.parse().unwrap()
    }
}
