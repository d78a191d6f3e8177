//! What a user does with a page. Keys, clicks, prompts, downloads and printing are real.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use super::launch::{Colours, launch};
use super::session::Session;
use crate::common::Scratch;

const PROMPT: &str = "browsingContext.userPromptOpened";

/// The one tab of a browser of its own.
pub struct Tab {
    session: Session,
    context: Value,
    scratch: Scratch,
}

impl Tab {
    pub fn open(page: &str) -> Self {
        Self::open_in(Colours::Usual, page)
    }

    pub fn open_in(colours: Colours, page: &str) -> Self {
        let scratch = Scratch::new();
        let mut session = Session::start(launch(&scratch, colours));
        let folder = scratch.path("downloads");
        fs::create_dir(&folder).unwrap();
        let downloads = json!({"type": "allowed", "destinationFolder": folder});
        session.call("browser.setDownloadBehavior", json!({"downloadBehavior": downloads}));
        let context =
            session.call("browsingContext.create", json!({"type": "tab"}))["context"].take();
        let mut tab = Self { session, context, scratch };
        tab.resize(1200);
        tab.visit(page);
        tab
    }

    pub fn visit(&mut self, page: &str) {
        let visit = json!({"url": format!("file://{page}"), "wait": "complete"});
        self.call("browsingContext.navigate", visit);
    }

    /// Reloads the page, unless it asks whether to leave. Returns whether it did ask.
    pub fn asks_before_leaving(&mut self) -> bool {
        let reload = json!({"context": self.context, "wait": "complete"});
        let id = self.session.send("browsingContext.reload", reload);
        let outcome = self.session.wait_for(|it| it["id"] == id || it["method"] == PROMPT);
        let asks = outcome["method"] == PROMPT;
        if asks {
            self.call("browsingContext.handleUserPrompt", json!({"accept": false}));
        }
        asks
    }

    pub fn resize(&mut self, width: u32) {
        let window = json!({"viewport": {"width": width, "height": 700}});
        self.call("browsingContext.setViewport", window);
    }

    /// Denies storage to the pages that are visited from now on.
    pub fn block_storage(&mut self) {
        let block =
            "() => Object.defineProperty(window, 'localStorage', { get() { throw new Error(); } })";
        self.session.call("script.addPreloadScript", json!({"functionDeclaration": block}));
    }

    /// The value of a JavaScript `expression`, once the page has drawn what is pending. In it,
    /// `all(selector)` gives the visible elements that match.
    pub fn evaluate(&mut self, expression: &str) -> Value {
        let script = format!(
            "(async () => {{
               const all = (selector) =>
                 [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility());
               for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
               return JSON.stringify(({expression}) ?? null);
             }})()"
        );
        let target = json!({"context": self.context});
        let options = json!({"expression": script, "target": target, "awaitPromise": true});
        let reply = self.session.call("script.evaluate", options);
        let json = reply["result"]["value"].as_str();
        serde_json::from_str(json.unwrap_or_else(|| panic!("{expression}: {reply}"))).unwrap()
    }

    /// The text of each visible element that matches `selector`, with white space collapsed.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let text = r"(it.innerText ?? it.textContent).trim().replace(/\s+/g, ' ')";
        serde_json::from_value(self.evaluate(&format!("all({selector:?}).map((it) => {text})")))
            .unwrap()
    }

    /// Clicks with the mouse on the first visible element that matches `selector`.
    pub fn click(&mut self, selector: &str) {
        let click = self.click_on(selector);
        self.session.call("input.performActions", click);
    }

    /// The same, where the page then asks for confirmation.
    pub fn click_and_answer(&mut self, selector: &str, accept: bool) {
        let click = self.click_on(selector);
        let id = self.session.send("input.performActions", click);
        self.session.wait_for(|it| it["method"] == PROMPT);
        self.call("browsingContext.handleUserPrompt", json!({"accept": accept}));
        self.session.wait_for(|it| it["id"] == id);
    }

    /// Presses keys that are named as in `KeyboardEvent.key`: characters, and those listed here.
    pub fn press(&mut self, keys: &[&str]) {
        let down_and_up = |&key: &&str| {
            let value = match key {
                "Tab" => "\u{e004}",
                "Enter" => "\u{e006}",
                "Escape" => "\u{e00c}",
                "ArrowUp" => "\u{e013}",
                "ArrowRight" => "\u{e014}",
                "ArrowDown" => "\u{e015}",
                character => character,
            };
            ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": value}))
        };
        let actions: Vec<_> = keys.iter().flat_map(down_and_up).collect();
        let keyboard = json!({"type": "key", "id": "keyboard", "actions": actions});
        self.call("input.performActions", json!({"actions": [keyboard]}));
    }

    /// Types `text` in place of what the focused field holds.
    pub fn type_text(&mut self, text: &str) {
        self.evaluate("document.activeElement.select()");
        self.press(&text.split_inclusive(|_| true).collect::<Vec<_>>());
    }

    /// Waits for a download, and returns the names of all files that were downloaded so far.
    pub fn wait_for_download(&mut self) -> Vec<String> {
        self.session.wait_for(|it| it["method"] == "browsingContext.downloadEnd");
        let files = fs::read_dir(self.scratch.path("downloads")).unwrap();
        let mut names: Vec<_> =
            files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn downloaded(&self, name: &str) -> String {
        self.scratch.path(&format!("downloads/{name}"))
    }

    /// Prints the page on A4, and returns the words that reach the paper.
    pub fn printed_words(&mut self) -> Vec<String> {
        let paper = json!({"page": {"width": 21.0, "height": 29.7}, "shrinkToFit": false});
        let printed = self.call("browsingContext.print", paper);
        let pdf = data_encoding::BASE64.decode(printed["data"].as_str().unwrap().as_bytes());
        let pdf = self.scratch.write("printed.pdf", pdf.unwrap());
        let text = Command::new("pdftotext").args(["-raw", &pdf, "-"]).output().unwrap().stdout;
        String::from_utf8(text).unwrap().split_whitespace().map(str::to_owned).collect()
    }

    fn call(&mut self, method: &str, mut params: Value) -> Value {
        params["context"] = self.context.clone();
        self.session.call(method, params)
    }

    /// Scrolls to the element, and returns the actions that click its centre.
    fn click_on(&mut self, selector: &str) -> Value {
        let element = format!("all({selector:?})[0]");
        self.evaluate(&format!("{element}.scrollIntoView({{ block: 'center' }})"));
        let place = self.evaluate(&format!("{element}.getBoundingClientRect()"));
        let [x, y] = [["left", "right"], ["top", "bottom"]].map(|edges| {
            (edges.map(|edge| place[edge].as_f64().unwrap()).iter().sum::<f64>() / 2.0) as i64
        });
        let actions = json!([
            {"type": "pointerMove", "x": x, "y": y},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]);
        let mouse = json!({"type": "pointer", "id": "mouse", "actions": actions});
        json!({"context": self.context, "actions": [mouse]})
    }
}
