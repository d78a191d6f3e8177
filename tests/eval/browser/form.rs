//! The judges' form.

use serde_json::{Value, json};

use super::launch::Colours;
use super::tab::Tab;
use crate::common::run;
use crate::fixtures::{Contest, run_json};

/// A form of twelve questions, open in a tab.
struct Form {
    tab: Tab,
    page: String,
    key: String,
    _contest: Contest,
}

impl Form {
    fn open() -> Self {
        Self::open_in(Colours::Usual)
    }

    fn open_in(colours: Colours) -> Self {
        let contest = Contest::new(&[[0, 1]; 12], "item");
        let [page, key] = ["form.html", "form.key.json"].map(|name| contest.scratch.path(name));
        run(&contest.args(&["judge", "prepare", "-o", &page], &[]));
        Self { tab: Tab::open_in(colours, &page), page, key, _contest: contest }
    }

    fn start_as(&mut self, name: &str) {
        self.tab.type_text(name);
        self.tab.press(&["Enter"]);
    }

    /// Types 1 for gold and 2 for the rest, and passes over the questions in `skipped`.
    fn rank(&mut self, skipped: &[usize]) {
        let script =
            "all('.question').map((it) => [...it.querySelectorAll('p')].map((p) => p.innerText))";
        let questions: Vec<Vec<String>> =
            serde_json::from_value(self.tab.evaluate(script)).unwrap();
        for (number, sentences) in (1..).zip(questions) {
            for sentence in sentences {
                let digit = if sentence.ends_with("says 0") { "1" } else { "2" };
                self.tab.press(&[if skipped.contains(&number) { "Enter" } else { digit }]);
            }
        }
    }

    /// Ranks everything, and saves by keyboard.
    fn finish(&mut self) -> Vec<String> {
        self.rank(&[]);
        self.tab.press(&["Enter"]);
        self.tab.wait_for_download()
    }

    fn chosen_ranks(&mut self) -> Value {
        self.tab.evaluate("all(':checked').map((it) => it.name + '=' + it.value)")
    }

    fn focused(&mut self) -> Value {
        self.tab.evaluate("document.activeElement.name || document.activeElement.id")
    }
}

#[test]
#[ignore = "needs a browser"]
fn only_a_complete_form_is_saved() {
    let mut form = Form::open();
    form.tab.resize(360);
    for blank in [" ", "\u{200b}."] {
        form.start_as(blank);
        assert_eq!(form.tab.texts(".problem"), ["Type your name first."]);
        assert!(form.tab.texts(".question, #save").is_empty());
    }
    form.start_as(" प्रिया  ../शर्मा ");
    form.rank(&[4, 7, 11]);
    assert_eq!(form.focused(), "save");
    form.tab.press(&["Enter"]);
    assert_eq!(form.tab.texts("#open-questions button"), ["4", "7", "11"]);
    let marked = [4, 7, 11].map(|number| format!("Question {number} of 12"));
    assert_eq!(form.tab.texts(".unfinished h2"), marked);
    assert!(form.tab.texts("#saved").is_empty());
    assert_eq!(form.focused(), "q4s1");
    let is_uncovered = "document.activeElement.getBoundingClientRect().bottom \
                        < all('footer')[0].getBoundingClientRect().top";
    assert_eq!(form.tab.evaluate(is_uncovered), true);

    form.tab.click("#open-questions button:last-child");
    assert_eq!(form.focused(), "q11s1");
    form.tab.click("#save");
    for number in [4, 7, 11] {
        assert_eq!(form.focused(), format!("q{number}s1"));
        for sentence in form.tab.texts(".question:focus-within p") {
            form.tab.press(&[if sentence.ends_with("says 0") { "1" } else { "2" }]);
        }
    }
    assert!(form.tab.texts(".problem, .unfinished").is_empty());
    assert_eq!(form.focused(), "save");
    form.tab.press(&["Enter"]);
    let name = "answers-प्रिया-शर्मा.json";
    assert_eq!(form.tab.wait_for_download(), [name]);
    assert!(form.tab.texts("#saved")[0].contains(name));
    let found = run_json(&["judge", "score", &form.key, &form.tab.downloaded(name)]);
    assert_eq!(found["judges"][0]["name"], "प्रिया ../शर्मा");
    assert_eq!([0, 1].map(|at| &found["systems"][at]["first_place"]), [100.0, 0.0]);
}

#[test]
#[ignore = "needs a browser"]
fn a_change_after_saving_is_remembered_until_the_next_save() {
    let mut form = Form::open();
    form.start_as("Bo");
    form.finish();
    form.tab.visit(&form.page);
    form.start_as("Bo");
    assert!(form.tab.texts("#saved")[0].contains("answers-Bo.json"));

    form.tab.click(".ranks input:not(:checked)");
    assert_eq!(form.tab.texts("#changed").len(), 1);
    assert!(!form.tab.asks_before_leaving());
    assert_eq!(form.tab.texts("#returning button"), ["Continue as Bo (changed since saved)"]);
    form.start_as("Åse");
    assert!(form.tab.texts("footer p").is_empty());
    form.tab.click(".leave");
    form.start_as("Bo");
    assert!(form.tab.texts("footer p")[0].starts_with("You have changed an answer"));

    form.tab.click("#save");
    form.tab.wait_for_download();
    assert_eq!(form.tab.evaluate("all('footer p').map((it) => it.id)"), json!(["saved"]));
    form.tab.click_and_answer("#clear", true);
    form.start_as("Bo");
    assert!(form.tab.texts("footer p").is_empty());
}

#[test]
#[ignore = "needs a browser"]
fn keys_rank_and_scroll_and_change_nothing_by_accident() {
    let mut form = Form::open_in(Colours::HighContrast);
    form.start_as("Åse");
    let count = form.tab.texts(".question:focus-within p").len();
    for digit in ["0", "9"] {
        form.tab.press(&[digit]);
        let notice = format!("Question 1: there is no rank {digit}, only 1 to {count}.");
        assert_eq!(form.tab.texts("[role=alert] #refusal"), [notice]);
        assert_eq!(form.focused(), "q1s1");
    }
    form.tab.press(&["2", "1"]);
    let ranks = json!(["q1s1=2", "q1s2=1"]);
    assert_eq!(form.chosen_ranks(), ranks);
    // A judge who did not look up must still learn of it.
    assert_eq!(form.tab.texts("#refusal").len(), 1);
    let gap = form.focused();
    form.tab.click("#dismiss");
    assert!(form.tab.texts("footer p").is_empty());
    assert_eq!(form.focused(), gap);

    form.tab.click(":checked");
    let top = form.tab.evaluate("scrollY").as_f64().unwrap();
    form.tab.press(&["ArrowDown"; 30]);
    form.tab.press(&["ArrowUp"]);
    assert!(form.tab.evaluate("scrollY").as_f64().unwrap() > top + 700.0);
    // The selected sentence is out of sight, so this only brings it back.
    form.tab.press(&["1"]);
    assert_eq!(form.chosen_ranks(), ranks);
    assert!(form.tab.texts("#refusal")[0].contains("out of sight"));
    form.tab.press(&["Escape", "2"]);
    assert_eq!(form.focused(), "q1s2");
    assert!(form.tab.texts("footer p").is_empty());
    form.tab.press(&["ArrowRight"]);
    assert_eq!(form.chosen_ranks(), json!(["q1s1=2", "q1s2=2"]));
    form.tab.click(":checked");
    form.tab.press(&["Enter"]);
    assert_eq!(form.focused(), gap);

    let is_inverted = "getComputedStyle(all('label:has(:checked)')[0]).backgroundColor \
                       == getComputedStyle(all('.sentence p')[0]).color";
    assert_eq!(form.tab.evaluate(is_inverted), true);
}

#[test]
#[ignore = "needs a browser"]
fn each_judge_has_answers_of_their_own_which_outlast_the_page() {
    let mut form = Form::open();
    form.start_as("Åse");
    assert_eq!(form.finish(), ["answers-Åse.json"]);
    let first_ranks = form.chosen_ranks();

    form.tab.click("#saved .leave");
    form.start_as("Bo");
    assert_eq!(form.chosen_ranks(), json!([]));
    assert!(form.tab.texts("footer p").is_empty());
    form.tab.press(&["2"]);

    form.tab.visit(&form.page);
    assert_eq!(form.tab.texts("#returning button"), ["Continue as Bo", "Continue as Åse"]);
    form.start_as("a\u{30a}se");
    assert_eq!(form.chosen_ranks(), first_ranks);
    form.tab.click_and_answer("#clear", false);
    assert_eq!(form.chosen_ranks(), first_ranks);
    form.tab.click_and_answer("#clear", true);
    form.tab.visit(&form.page);
    assert_eq!(form.tab.texts("#returning button"), ["Continue as Bo"]);
    form.tab.click("#returning button");
    assert_eq!(form.chosen_ranks(), json!(["q1s1=2"]));
    assert_eq!(form.focused(), "q1s2");
}

#[test]
#[ignore = "needs a browser"]
fn a_browser_without_storage_says_so_and_guards_every_judges_unsaved_ranks() {
    let mut form = Form::open();
    form.tab.block_storage();
    form.tab.visit(&form.page);
    form.start_as("Åse");
    assert!(form.tab.texts(".problem")[0].starts_with("This browser cannot keep"));
    form.tab.press(&["1"]);
    assert!(form.tab.asks_before_leaving());
    form.tab.click(".leave");
    assert!(form.tab.asks_before_leaving());

    form.tab.click("#name");
    form.start_as("Bo");
    assert_eq!(form.finish(), ["answers-Bo.json"]);
    assert!(form.tab.asks_before_leaving());
    form.tab.click(".leave");
    form.tab.click("#returning button");
    form.tab.click_and_answer("#clear", true);
    assert!(!form.tab.asks_before_leaving());
}
