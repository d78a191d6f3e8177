//! The judges' form.

use serde_json::{Value, json};

use super::chromium::Chromium;
use crate::common::run;
use crate::fixtures::{Contest, run_json};

/// A form of twelve questions, open in a browser.
struct Form {
    browser: Chromium,
    page: String,
    key: String,
    _contest: Contest,
}

impl Form {
    fn open() -> Self {
        let contest = Contest::new(&[[0, 1]; 12], "item");
        let [page, key] = ["form.html", "form.key.json"].map(|name| contest.scratch.path(name));
        run(&contest.args(&["judge", "prepare", "-o", &page], &[]));
        Self { browser: Chromium::open(&page), page, key, _contest: contest }
    }

    fn start_as(&mut self, name: &str) {
        self.browser.type_text(name);
        self.browser.press(&["Enter"]);
    }

    /// Types 1 for gold and 2 for the rest, and passes over the questions in `skipped`.
    fn rank(&mut self, skipped: &[usize]) {
        let script =
            "all('.question').map((it) => [...it.querySelectorAll('p')].map((p) => p.innerText))";
        let questions: Vec<Vec<String>> =
            serde_json::from_value(self.browser.evaluate(script)).unwrap();
        for (number, sentences) in (1..).zip(questions) {
            for sentence in sentences {
                let digit = if sentence.ends_with("says 0") { "1" } else { "2" };
                self.browser.press(&[if skipped.contains(&number) { "Enter" } else { digit }]);
            }
        }
    }

    fn chosen_ranks(&mut self) -> Value {
        self.browser.evaluate("all(':checked').map((it) => it.name + '=' + it.value)")
    }

    fn focused(&mut self) -> Value {
        self.browser.evaluate("document.activeElement.name || document.activeElement.id")
    }
}

#[test]
#[ignore = "needs Chromium"]
fn only_a_complete_form_is_saved() {
    let mut form = Form::open();
    form.browser.resize(360);
    for blank in [" ", "\u{200b}."] {
        form.start_as(blank);
        assert_eq!(form.browser.texts(".problem"), ["Type your name first."]);
        assert!(form.browser.texts(".question, #save").is_empty());
    }
    form.start_as(" प्रिया  ../शर्मा ");
    form.rank(&[4, 7, 11]);
    form.browser.click("#save");
    assert_eq!(form.browser.texts("#open-questions button"), ["4", "7", "11"]);
    let marked = [4, 7, 11].map(|number| format!("Question {number} of 12"));
    assert_eq!(form.browser.texts(".unfinished h2"), marked);
    assert!(form.browser.texts("#saved").is_empty());
    assert_eq!(form.focused(), "q4s1");
    let is_uncovered = "document.activeElement.getBoundingClientRect().bottom \
                        < all('footer')[0].getBoundingClientRect().top";
    assert_eq!(form.browser.evaluate(is_uncovered), true);

    for number in [4, 7, 11] {
        form.browser.click("#open-questions button");
        assert_eq!(form.focused(), format!("q{number}s1"));
        for sentence in form.browser.texts(".question:focus-within p") {
            form.browser.press(&[if sentence.ends_with("says 0") { "1" } else { "2" }]);
        }
    }
    assert!(form.browser.texts(".problem, .unfinished").is_empty());
    form.browser.click("#save");
    let name = "answers-प्रिया-शर्मा.json";
    assert_eq!(form.browser.wait_for_download(), [name]);
    assert!(form.browser.texts("#saved")[0].contains(name));
    let found = run_json(&["judge", "score", &form.key, &form.browser.downloaded(name)]);
    assert_eq!(found["judges"][0]["name"], "प्रिया ../शर्मा");
    assert_eq!([0, 1].map(|at| &found["systems"][at]["first_place"]), [100.0, 0.0]);

    form.browser.click(".ranks input:not(:checked)");
    assert!(form.browser.texts("footer p")[0].starts_with("You have changed an answer"));
}

#[test]
#[ignore = "needs Chromium"]
fn keys_rank_and_scroll_and_change_nothing_by_accident() {
    let mut form = Form::open();
    form.start_as("Åse");
    form.browser.press(&["9", "0", "2", "1"]);
    let ranks = json!(["q1s1=2", "q1s2=1"]);
    assert_eq!(form.chosen_ranks(), ranks);

    form.browser.click(":checked");
    let top = form.browser.evaluate("scrollY").as_f64().unwrap();
    form.browser.press(&["ArrowDown"; 30]);
    form.browser.press(&["ArrowUp"]);
    assert!(form.browser.evaluate("scrollY").as_f64().unwrap() > top + 700.0);
    // The selected sentence is out of sight, so this only brings it back.
    form.browser.press(&["1"]);
    assert_eq!(form.chosen_ranks(), ranks);
    form.browser.press(&["Enter"]);
    assert_eq!(form.focused(), "q1s2");
    assert!(form.browser.texts("footer p").is_empty());
    form.browser.press(&["ArrowRight"]);
    assert_eq!(form.chosen_ranks(), json!(["q1s1=2", "q1s2=2"]));

    let contrast = json!({"features": [{"name": "forced-colors", "value": "active"}]});
    form.browser.call("Emulation.setEmulatedMedia", contrast);
    let is_inverted = "getComputedStyle(all('label:has(:checked)')[0]).backgroundColor \
                       == getComputedStyle(all('.sentence p')[0]).color";
    assert_eq!(form.browser.evaluate(is_inverted), true);
}

#[test]
#[ignore = "needs Chromium"]
fn each_judge_has_answers_of_their_own_which_outlast_the_page() {
    let mut form = Form::open();
    form.start_as("Åse");
    form.rank(&[]);
    form.browser.press(&["Enter"]);
    assert_eq!(form.browser.wait_for_download(), ["answers-Åse.json"]);
    let first_ranks = form.chosen_ranks();

    form.browser.click("#saved .leave");
    form.start_as("Bo");
    assert_eq!(form.chosen_ranks(), json!([]));
    assert!(form.browser.texts("footer p").is_empty());
    form.browser.press(&["2"]);

    form.browser.visit(&form.page);
    assert_eq!(form.browser.texts("#returning button"), ["Continue as Bo", "Continue as Åse"]);
    form.start_as("a\u{30a}se");
    assert_eq!(form.chosen_ranks(), first_ranks);
    form.browser.click_and_answer("#clear", false);
    assert_eq!(form.chosen_ranks(), first_ranks);
    form.browser.click_and_answer("#clear", true);
    form.browser.visit(&form.page);
    assert_eq!(form.browser.texts("#returning button"), ["Continue as Bo"]);
    form.browser.click("#returning button");
    assert_eq!(form.chosen_ranks(), json!(["q1s1=2"]));
    assert_eq!(form.focused(), "q1s2");
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_without_storage_says_so_and_still_saves() {
    let mut form = Form::open();
    let refuse = "Object.defineProperty(window, 'localStorage', { get() { throw new Error(); } })";
    form.browser.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": refuse}));
    form.browser.visit(&form.page);
    form.start_as("Bo");
    form.rank(&[]);
    assert!(form.browser.texts(".problem")[0].starts_with("This browser cannot keep"));
    form.browser.press(&["Enter"]);
    assert_eq!(form.browser.wait_for_download(), ["answers-Bo.json"]);
}
