//! Drives Chromium through its DevTools protocol, so that keys, clicks and downloads are real.

use std::collections::VecDeque;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::common::Scratch;

/// The protocol runs on descriptors 3 and 4. The time limit ends a wait for an event that never comes.
const LAUNCH: &str = r#"exec timeout 300 chromium "$@" 3<&0 4>&1 >&2"#;
const FLAGS: &[&str] = &[
    "--headless",
    "--remote-debugging-pipe",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-smooth-scrolling",
    "--disable-sync",
    "--no-first-run",
];

/// A browser with one tab and a profile of its own.
pub struct Chromium {
    process: Child,
    messages: BufReader<ChildStdout>,
    events: VecDeque<Value>,
    session: Option<Value>,
    last_id: u64,
    scratch: Scratch,
}

impl Chromium {
    pub fn open(page: &str) -> Self {
        let scratch = Scratch::new();
        let log = fs::File::create(scratch.path("log")).unwrap();
        let is_root = log.metadata().unwrap().uid() == 0;
        let mut process = Command::new("sh")
            .args(["-c", LAUNCH, "sh"])
            .args(FLAGS)
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", scratch.path("profile")))
            .env("LC_ALL", "C.UTF-8")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(log)
            .spawn()
            .unwrap();
        let messages = BufReader::new(process.stdout.take().unwrap());
        let events = VecDeque::new();
        let mut browser = Self { process, messages, events, session: None, last_id: 0, scratch };

        let folder = browser.scratch.path("downloads");
        fs::create_dir(&folder).unwrap();
        let downloads = json!({"behavior": "allow", "downloadPath": folder, "eventsEnabled": true});
        browser.call("Browser.setDownloadBehavior", downloads);
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": tab["targetId"], "flatten": true});
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        browser.call("Page.enable", json!({}));
        browser.call("Runtime.enable", json!({}));
        browser.resize(1200);
        browser.visit(page);
        browser
    }

    pub fn visit(&mut self, page: &str) {
        self.events.retain(|event| event["method"] != "Page.loadEventFired");
        self.call("Page.navigate", json!({"url": format!("file://{page}")}));
        self.wait_for("Page.loadEventFired");
    }

    pub fn resize(&mut self, width: u32) {
        let screen =
            json!({"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    /// The value of a JavaScript `expression`, once the page has drawn what is pending. In it,
    /// `all(selector)` gives the visible elements that match.
    pub fn evaluate(&mut self, expression: &str) -> Value {
        let script = format!(
            "(async () => {{
               const all = (selector) =>
                 [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility());
               for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
               return {expression};
             }})()"
        );
        let options = json!({"expression": script, "awaitPromise": true, "returnByValue": true});
        let mut reply = self.call("Runtime.evaluate", options);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        reply["result"]["value"].take()
    }

    /// The text of each visible element that matches `selector`, with white space collapsed.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let text = r"(it.innerText ?? it.textContent).trim().replace(/\s+/g, ' ')";
        serde_json::from_value(self.evaluate(&format!("all({selector:?}).map((it) => {text})")))
            .unwrap()
    }

    /// Clicks with the mouse on the first visible element that matches `selector`.
    pub fn click(&mut self, selector: &str) {
        let place = self.press_mouse(selector);
        self.call("Input.dispatchMouseEvent", mouse_event("mouseReleased", &place));
    }

    /// The same, where the page then asks for confirmation.
    pub fn click_and_answer(&mut self, selector: &str, accept: bool) {
        let place = self.press_mouse(selector);
        self.send("Input.dispatchMouseEvent", mouse_event("mouseReleased", &place));
        self.wait_for("Page.javascriptDialogOpening");
        self.call("Page.handleJavaScriptDialog", json!({"accept": accept}));
    }

    /// Presses keys that are named as in `KeyboardEvent.key`: digits, and those listed here.
    pub fn press(&mut self, keys: &[&str]) {
        for &key in keys {
            let (code, text) = match key {
                "Tab" => (9, ""),
                "Enter" => (13, "\r"),
                "ArrowUp" => (38, ""),
                "ArrowRight" => (39, ""),
                "ArrowDown" => (40, ""),
                digit => (digit.as_bytes()[0], digit),
            };
            for kind in ["keyDown", "keyUp"] {
                let event =
                    json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text});
                self.call("Input.dispatchKeyEvent", event);
            }
        }
    }

    /// Types `text` in place of what the focused field holds.
    pub fn type_text(&mut self, text: &str) {
        self.evaluate("document.activeElement.select()");
        self.call("Input.insertText", json!({"text": text}));
    }

    /// Waits for a download, and returns the names of all files that were downloaded so far.
    pub fn wait_for_download(&mut self) -> Vec<String> {
        while self.wait_for("Browser.downloadProgress")["state"] != "completed" {}
        let files = fs::read_dir(self.scratch.path("downloads")).unwrap();
        let mut names: Vec<_> =
            files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn downloaded(&self, name: &str) -> String {
        self.scratch.path(&format!("downloads/{name}"))
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params);
        loop {
            let mut message = self.receive();
            if message["id"] == self.last_id {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            self.events.push_back(message);
        }
    }

    fn press_mouse(&mut self, selector: &str) -> Value {
        let element = format!("all({selector:?})[0]");
        self.evaluate(&format!("{element}.scrollIntoView({{ block: 'center' }})"));
        let place = self.evaluate(&format!("{element}.getBoundingClientRect().toJSON()"));
        self.call("Input.dispatchMouseEvent", mouse_event("mousePressed", &place));
        place
    }

    fn wait_for(&mut self, event: &str) -> Value {
        loop {
            if let Some(index) = self.events.iter().position(|it| it["method"] == event) {
                return self.events.remove(index).unwrap()["params"].take();
            }
            let message = self.receive();
            self.events.push_back(message);
        }
    }

    fn send(&mut self, method: &str, params: Value) {
        self.last_id += 1;
        let mut message = json!({"id": self.last_id, "method": method, "params": params});
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        // A browser that has died is reported by `receive`, with its log.
        let _ = self.process.stdin.as_ref().unwrap().write_all(format!("{message}\0").as_bytes());
    }

    fn receive(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.messages.read_until(0, &mut bytes).unwrap();
        if bytes.pop() != Some(0) {
            panic!("Chromium ended: {}", fs::read_to_string(self.scratch.path("log")).unwrap());
        }
        let message: Value = serde_json::from_slice(&bytes).unwrap();
        assert!(message["method"] != "Runtime.exceptionThrown", "the page failed: {message}");
        message
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        self.session = None;
        self.send("Browser.close", json!({}));
        let _ = self.process.wait();
    }
}

fn mouse_event(kind: &str, place: &Value) -> Value {
    let [x, y] = [["x", "width"], ["y", "height"]]
        .map(|[start, size]| place[start].as_f64().unwrap() + place[size].as_f64().unwrap() / 2.0);
    json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1})
}
